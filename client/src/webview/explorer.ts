import './page.css';
import {
  blockSizeCurve,
  OCCUPANCY_CAVEAT,
  type Point,
  registerCurve,
  sharedCurve,
} from '../../../server/src/gpu/advice';
import { formatBytes, formatCount, formatPercent, formatPlural } from '../../../server/src/gpu/format';
import { Curve } from './curve';
import { connect, element } from './dom';
import type { ExplorerAction, ExplorerState } from './messages';
import { gpuTable, limitTable } from './tables';
import {
  adviceOf,
  assumptionsOf,
  obstacleOf,
  occupancyText,
  type Overrides,
  sharedBytes,
  type Trial,
  trialOf,
  verdictOf,
} from './trial';

const KIB = 1024;
const LARGEST_INPUT = 2 ** 31 - 1;

let state: ExplorerState;
let variant = 0;
let overrides: Overrides = {};

const send = connect<ExplorerState, ExplorerAction>((next) => {
  if (next.session !== state?.session || variant >= next.variants.length) [variant, overrides] = [0, {}];
  state = next;
  drawLaunch();
  draw();
});

function override(values: Overrides): void {
  overrides = { ...overrides, ...values };
  draw();
}

/** An input that leaves the figures as they were while it holds no whole number. Only registers may be left empty. */
function numberInput(key: keyof Overrides, label: string, least: number) {
  const optional = key === 'registers';
  const input = element('input', { type: 'number', min: `${least}`, max: `${LARGEST_INPUT}`, required: !optional });
  if (optional) input.placeholder = 'unknown';
  input.oninput = () => {
    input.ariaInvalid = String(!input.validity.valid);
    if (input.validity.valid) override({ [key]: input.value === '' ? undefined : input.valueAsNumber });
  };
  input.onblur = draw;
  return { key, input, field: element('label', {}, label, input) };
}

const inputs = [
  numberInput('threads', 'Threads per block', 1),
  numberInput('registers', 'Registers per thread', 1),
  numberInput('staticShared', 'Static shared bytes', 0),
  numberInput('dynamicShared', 'Dynamic shared bytes', 0),
];

const curves = {
  threads: new Curve({
    title: 'Block size',
    tickSteps: [32, 64, 128, 256, 512],
    tickText: formatCount,
    onPick: (threads) => override({ threads }),
  }),
  registers: new Curve({
    title: 'Registers',
    tickSteps: [8, 16, 32, 64, 128],
    tickText: formatCount,
    onPick: (registers) => override({ registers }),
  }),
  shared: new Curve({
    title: 'Shared memory',
    tickSteps: [4, 8, 16, 32, 64, 128].map((size) => size * KIB),
    tickText: (bytes) => `${bytes / KIB} KiB`,
    onPick: (bytes) => {
      const staticShared = Math.min(bytes, currentTrial().query.staticShared ?? 0);
      override({ staticShared, dynamicShared: bytes - staticShared });
    },
  }),
};

function reset(): void {
  overrides = {};
  send({ kind: 'resetGpu' });
}

const heading = element('h1');
const sizes = element('span', { className: 'quiet' });
const place = element('button', { className: 'link', onclick: () => send({ kind: 'goTo', variant }) });
const variants = element('select', { ariaLabel: 'Configuration' });
variants.onchange = () => {
  [variant, overrides] = [variants.selectedIndex, {}];
  drawLaunch();
  draw();
};
const gpuButton = element('button', { title: 'Try another GPU', onclick: () => send({ kind: 'chooseGpu' }) });
const verdict = element('p', { id: 'verdict', role: 'status' });
const advice = element('ul', { id: 'advice' });
const assumptions = element('p', { className: 'quiet' });
const limits = element('table', { id: 'limits' });
const gpus = element('table', { id: 'gpus' });

const page = element(
  'main',
  { hidden: true },
  heading,
  element('p', {}, place, ' ', sizes),
  variants,
  element('div', { className: 'inputs' }, ...inputs.map(({ field }) => field)),
  element('p', { className: 'buttons' }, gpuButton, element('button', { onclick: reset }, 'Reset')),
  verdict,
  advice,
  assumptions,
  element('div', { className: 'curves' }, ...Object.values(curves).map((curve) => curve.element)),
  element('h2', {}, 'Limits of one multiprocessor'),
  element('div', { className: 'scrolls' }, limits),
  element(
    'div',
    { className: 'spread' },
    element('h2', {}, 'The same launch on other GPUs'),
    element('button', { onclick: () => send({ kind: 'addGpu' }) }, 'Add GPU…'),
  ),
  element('div', { className: 'scrolls' }, gpus),
  element(
    'p',
    { className: 'quiet' },
    'Every row uses the same register count; the compiler may choose another for each GPU.',
  ),
);
document.body.append(page);

function currentTrial(): Trial {
  const launch = state.variants[variant];
  return trialOf(launch, overrides, state.chosenGpu ?? launch?.gpu ?? state.target);
}

function drawLaunch(): void {
  const launch = state.variants[variant];
  page.hidden = false;
  heading.replaceChildren(launch ? element('code', {}, launch.kernel) : 'Occupancy calculator');
  place.textContent = launch?.place ?? '';
  place.hidden = !launch;
  sizes.textContent = launch ? `· block ${launch.block} · grid ${launch.grid}` : '';
  variants.hidden = state.variants.length < 2;
  variants.replaceChildren(
    ...state.variants.map(({ kernel, block, gpu, place }, index) =>
      element('option', { selected: index === variant }, [kernel, `block ${block}`, gpu.name, place].join(' · ')),
    ),
  );
}

function drawCurves(trial: Trial): void {
  const { gpu, query } = trial;
  const gives = (amount: string, { result }: Point) => `${amount}: ${occupancyText(trial, result)}`;
  curves.threads.show({
    points: blockSizeCurve(gpu.architecture, query),
    current: query.threads,
    describe: (point) => gives(formatPlural(point.value, 'thread'), point),
  });
  curves.registers.show({
    points: registerCurve(gpu.architecture, query),
    current: query.registers,
    describe: ({ value, result }) => `${formatPlural(value, 'register')}: ${formatPercent(result.occupancy)}`,
  });
  curves.shared.show({
    points: sharedCurve(gpu.architecture, query),
    current: sharedBytes(query),
    describe: (point) => gives(formatBytes(point.value), point),
  });
}

function draw(): void {
  const trial = currentTrial();
  for (const { key, input } of inputs.filter(({ input }) => !input.matches(':focus'))) {
    input.value = String(trial.query[key] ?? '');
    input.ariaInvalid = null;
  }
  gpuButton.textContent = `GPU: ${trial.gpu.name}`;

  const { headline, detail } = verdictOf(trial);
  verdict.replaceChildren(element('strong', { className: obstacleOf(trial) ? 'error' : '' }, headline), ` · ${detail}`);
  advice.replaceChildren(...adviceOf(trial).map((line) => element('li', {}, line)));
  assumptions.textContent = [...assumptionsOf(trial, overrides), OCCUPANCY_CAVEAT].join(' ');
  drawCurves(trial);

  limits.replaceChildren(...limitTable(trial));
  const distinct = new Map([trial.gpu, ...state.otherGpus].map((gpu) => [gpu.name, gpu]));
  gpus.replaceChildren(...gpuTable([...distinct.values()].map((gpu) => trialOf(trial.launch, overrides, gpu))));
}
