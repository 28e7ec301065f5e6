import './page.css';
import { OCCUPANCY_CAVEAT } from '../../../server/src/gpu/advice';
import { formatCount } from '../../../server/src/gpu/format';
import { Curve } from './curve';
import { type CurvePoint, curvesOf } from './curve-points';
import { connect, element } from './dom';
import { measuredSection } from './measured';
import type { ExplorerAction, ExplorerState } from './messages';
import { obstacleOf } from './obstacle';
import { gpuTable, limitTable } from './tables';
import { type Overrides, successorOf, type Trial, trialOf } from './trial';
import { adviceOf, assumptionsOf, sourceValueNote, verdictOf } from './wording';

const KIB = 1024;
const LARGEST_INPUT = 2 ** 31 - 1;

const LOST_NOTES = {
  gone: 'This launch is no longer found in the source. These are its last figures.',
  closed: 'The file of this launch is closed. These are its last figures.',
};

let state: ExplorerState;
let variant = 0;
let overrides: Overrides = {};

/** What the user has chosen and typed. */
interface Choices {
  readonly session: string;
  readonly variant: number;
  readonly overrides: Overrides;
}

const { send, keep, kept } = connect<ExplorerState, ExplorerAction, Choices>((next) => {
  if (next.session === state?.session) keepVariant(next);
  else if (next.session === kept?.session) ({ variant, overrides } = kept);
  else [variant, overrides] = [0, {}];
  state = next;
  drawLaunch();
  draw();
});

/** Typed values belong to one kernel, and go when it does. */
function keepVariant(next: ExplorerState): void {
  const shown = state.variants[variant];
  if (!shown) return;
  variant = successorOf(shown, next.variants);
  if (variant < 0) [variant, overrides] = [0, {}];
}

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
  const note = element('small', { id: `${key}-note` });
  input.setAttribute('aria-describedby', note.id);
  return { key, input, note, field: element('div', {}, element('label', {}, label, input), note) };
}

const inputs = [
  numberInput('threads', 'Threads per block', 1),
  numberInput('registers', 'Registers per thread', 1),
  numberInput('staticShared', 'Static shared bytes', 0),
  numberInput('dynamicShared', 'Dynamic shared bytes', 0),
];

const onPick = (point: CurvePoint): void => override(point.overrides);

const curves = {
  threads: new Curve({
    title: 'Block size',
    tickSteps: [32, 64, 128, 256, 512],
    tickText: formatCount,
    onPick,
  }),
  registers: new Curve({
    title: 'Registers',
    tickSteps: [8, 16, 32, 64, 128],
    tickText: formatCount,
    onPick,
  }),
  shared: new Curve({
    title: 'Shared memory',
    tickSteps: [4, 8, 16, 32, 64, 128].map((size) => size * KIB),
    tickText: (bytes) => `${bytes / KIB} KiB`,
    onPick,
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
const lost = element('p', { id: 'lost', role: 'alert' });
const verdict = element('p', { id: 'verdict', role: 'status' });
const advice = element('ul', { id: 'advice' });
const assumptions = element('p', { className: 'quiet' });
const measured = element('section', { id: 'measured' });
const limits = element('table', { id: 'limits' });
const gpus = element('table', { id: 'gpus' });

const page = element(
  'main',
  { hidden: true },
  heading,
  element('p', {}, place, ' ', sizes),
  lost,
  variants,
  element('div', { className: 'inputs' }, ...inputs.map(({ field }) => field)),
  element('p', { className: 'buttons' }, gpuButton, element('button', { onclick: reset }, 'Reset')),
  verdict,
  advice,
  assumptions,
  measured,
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
  place.disabled = state.lost === 'gone';
  lost.hidden = !state.lost;
  lost.textContent = state.lost ? LOST_NOTES[state.lost] : '';
  sizes.textContent = launch
    ? ['', launch.library, `block ${launch.block}`, `grid ${launch.grid}`]
        .filter((part) => part !== undefined)
        .join(' · ')
        .trim()
    : '';
  measured.replaceChildren(...(launch ? measuredSection(launch.measured) : []));
  variants.hidden = state.variants.length < 2;
  variants.replaceChildren(
    ...state.variants.map(({ kernel, block, gpu, place }, index) =>
      element('option', { selected: index === variant }, [kernel, `block ${block}`, gpu.name, place].join(' · ')),
    ),
  );
}

/** Says whether any value is not the source's own. */
function drawInputs(trial: Trial): boolean {
  for (const { key, input, note, field } of inputs) {
    note.textContent = sourceValueNote(trial, key) ?? '';
    field.classList.toggle('tried', note.textContent !== '');
    if (input.matches(':focus')) continue;
    input.value = String(trial.query[key] ?? '');
    input.ariaInvalid = null;
  }
  const isOtherGpu = trial.launch !== undefined && trial.gpu.name !== trial.launch.gpu.name;
  gpuButton.textContent = `GPU: ${trial.gpu.name}`;
  gpuButton.classList.toggle('tried', isOtherGpu);
  return isOtherGpu || inputs.some(({ note }) => note.textContent !== '');
}

function draw(): void {
  keep({ session: state.session, variant, overrides });
  const trial = currentTrial();
  const isTrial = drawInputs(trial);
  const { headline, detail } = verdictOf(trial);
  verdict.replaceChildren(
    ...(isTrial ? [element('span', { className: 'badge' }, 'Trial'), ' '] : []),
    element('strong', { className: obstacleOf(trial) ? 'error' : '' }, headline),
    ` · ${detail}`,
  );
  advice.replaceChildren(...adviceOf(trial).map((line) => element('li', {}, line)));
  assumptions.textContent = [...assumptionsOf(trial), OCCUPANCY_CAVEAT].join(' ');
  const data = curvesOf(trial);
  for (const key of ['threads', 'registers', 'shared'] as const) curves[key].show(data[key]);

  limits.replaceChildren(...limitTable(trial));
  const distinct = new Map([trial.gpu, ...state.otherGpus].map((gpu) => [gpu.name, gpu]));
  gpus.replaceChildren(...gpuTable([...distinct.values()].map((gpu) => trialOf(trial.launch, overrides, gpu))));
}
