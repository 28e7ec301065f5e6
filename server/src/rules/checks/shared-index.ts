import { usesIndex, type Buffer } from '../../ir/device/terms';
import { nodesBehind, type Site } from '../../kernel/facts';
import { inNumba, pair } from '../python-examples';
import { AXES, axesText } from '../wording';
import { formatCount, formatPlural } from '../../gpu/format';
import type { Fault, Rule, Subject } from '../rule';
import type { Config } from '../../domain/launch';
import { type Access, termsOf } from '../../ir/device/statements';
import { type Overrun, firstOverrun } from '../fit/overruns';
import { type Failing, withInputs } from '../fit/scenarios';
import { accessesIn } from '../fit/uses';
import { sharedSpanOf } from '../shared-budget';
import { asOne } from '../faults';
import { inputsOf } from '../formulas';

const example = (threads: number) => `__global__ void mirror(int *votes) {
  __shared__ int tally[256];
  tally[threadIdx.x] = votes[threadIdx.x];
  __syncthreads();
  votes[threadIdx.x] = tally[255 - threadIdx.x % 256];
}

void run(int *votes) {
  mirror<<<1, ${threads}>>>(votes);
}`;

/** The first overrun of each array. */
function overrunsIn(
  config: Config,
  space: Buffer['space'],
  matters: (site: Site<Access>) => boolean,
): Failing<Overrun>[] {
  return [...accessesIn(config, space)].flatMap(([buffer, sites]) => {
    const room = { bytes: space === 'dynamic shared' ? config.shared : buffer.bytes, offset: 0 };
    return firstOverrun(config, sites.filter(matters), room, 'round') ?? [];
  });
}

function describe(
  { kernel }: Config,
  { scenario, failure: { site, index, length } }: Failing<Overrun>,
  ending: string,
) {
  const { address, span } = site.effect;
  const { name, span: declaration } = address.buffer!;
  const sentence = `\`${kernel?.name}\` reaches index ${formatCount(index)} of the shared array \`${name}\`, which holds ${formatCount(length)}${ending}.`;
  return {
    message: withInputs(scenario, sentence, `a block of ${axesText(scenario.block.map(formatCount))}`),
    cause: span,
    related: [
      { span, message: `The index reaches ${formatCount(index)}` },
      { span: declaration, message: `\`${name}\` holds ${formatCount(length)}` },
    ],
  };
}

const USES_BLOCK = AXES.reduce<number>((all, axis) => all | usesIndex('thread', axis) | usesIndex('threads', axis), 0);

/** An index that is the same for every block is no matter of the launch. */
function staticOverruns({ config }: Subject): Fault[] {
  const overruns = overrunsIn(config, 'static shared', ({ effect }) =>
    termsOf(effect).some(({ uses }) => uses & USES_BLOCK),
  );
  return overruns.map((failing) => ({
    span: config.block.span,
    sizes: config.block.axes,
    ...describe(config, failing, ''),
  }));
}

function dynamicOverruns(subject: Subject): Fault[] {
  const { config } = subject;
  const { shared } = config;
  if (shared.value === 0) return [];
  const overruns = overrunsIn(config, 'dynamic shared', () => true).map((failing) => {
    const bytes = shared.value ?? failing.scenario.valueOf(shared.formula);
    return describe(config, failing, ` in the launch's ${formatPlural(bytes, 'byte')}`);
  });
  return overruns.map((overrun) => ({
    span: sharedSpanOf(subject),
    sizes: [shared, ...config.block.axes],
    ...overrun,
  }));
}

/** `static size_t bytes = width * sizeof(float);` is right only until a call with a larger width. */
function sizedOnce(subject: Subject): Fault[] {
  const { config } = subject;
  const { kernel, shared } = config;
  const kept = inputsOf([shared.formula]).find(({ source }) => source === 'first call');
  const site =
    kept &&
    [...accessesIn(config, 'dynamic shared').values()]
      .flat()
      .find((one) =>
        [...nodesBehind(one)].some(
          (node) => node.kind === 'parameter' && kernel?.arguments[node.path]?.kind === 'number',
        ),
      );
  if (!site) return [];
  const message = `\`${kept.name}\` is static, so it keeps the size of the first call. How far \`${kernel?.name}\` indexes \`${site.effect.address.buffer?.name}\` depends on each call's arguments, so a later and larger call overruns it.`;
  return [
    {
      span: sharedSpanOf(subject),
      message,
      sizes: [shared],
      related: [{ span: site.effect.span, message: 'The array is indexed here' }],
    },
  ];
}

export const sharedIndex: Rule = {
  code: 'shared-index',
  defaultLevel: 'warning',
  kind: 'running',
  replacedBy: 'missing-shared-size',
  docs: {
    summary: 'A thread of this block indexes past the end of a shared array.',
    why: 'The array was sized for a smaller block, a smaller count or a narrower type, and no condition in the kernel or its helpers keeps the threads inside it. They overwrite the next shared array, or memory that the block does not own.',
    atRunTime:
      "The launch starts. The results are wrong, or a later call fails with `cudaErrorIllegalAddress`. `compute-sanitizer` reports an invalid `__shared__` access if it leaves the block's memory.",
    gpu: 'any',
    bad: example(512),
    good: example(256),
    python: pair(
      (block) =>
        inNumba(
          `scale[64, ${block}](values)`,
          'tile = cuda.shared.array(256, float32)\ntile[cuda.threadIdx.x] = values[cuda.grid(1)]\ncuda.syncthreads()\nvalues[cuda.grid(1)] = tile[0]',
        ),
      512,
      256,
    ),
    turnOff: 'Suppress it where the kernel runs from one row of an array into the next on purpose.',
  },

  check(subject) {
    return asOne([...staticOverruns(subject), ...dynamicOverruns(subject), ...sizedOnce(subject)]);
  },
};
