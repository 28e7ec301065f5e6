import type { Config } from '../../domain/launch';
import type { Span } from '../../source/source';
import { inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';
import { indexTerm } from '../../ir/device/terms';
import { AXES, blockClause } from '../wording';
import { groupBy } from '../../common/collections';
import { formatPlural, formatCount } from '../../gpu/format';
import { type KernelFacts, sitesOf, nodesBehind, touches } from '../../kernel/facts';
import { lastThread } from '../../kernel/outermost';
import { threadsIn, WARP, type Dimensions } from '../../kernel/thread';
import { asOne } from '../faults';
import { droppedByHalving, unfilledEntry } from '../fit/reductions';
import { type Scenario, findFailure, withInputs, knownLaunch } from '../fit/scenarios';
import { witnessedProduct } from '../witness';
import { strideBeyondBlock } from '../fit/strides';
import { namesChosenShape } from '../../library/names';
import { inputsOf } from '../formulas';
import { isGivenWhole } from '../threshold';

const FULL_MASK = 0xffffffff;

const example = (threads: number) => `__global__ void total(const float *values, float *sums) {
  __shared__ float partial[128];
  partial[threadIdx.x] = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

void run(const float *values, float *sums) {
  total<<<8, ${threads}>>>(values, sums);
}`;

interface Mismatch {
  readonly message: string;
  readonly span: Span;
  readonly note: string;
}

const WHOLE_BLOCK = AXES.map((axis) => indexTerm('threads', axis));

function collectives(config: Config, facts: KernelFacts): Mismatch[] {
  const inputs = inputsOf(config.block.axes.map(({ formula }) => formula));
  if (isGivenWhole(config.block) || inputs.some(({ name }) => namesChosenShape(name))) return [];
  return sitesOf(facts, 'collective').flatMap((site) => {
    const { name, threads: expected, allowsFewer, span } = site.effect;
    const trial = (scenario: Scenario) => {
      const threads = threadsIn(scenario.block);
      if (lastThread(scenario).reaches(site) !== 1) return 'idle';
      return threads > expected || (threads < expected && !allowsFewer) ? { threads } : 'holds';
    };
    // A block that follows the data is meant to vary.
    const question = { nodes: new Set([...nodesBehind(site), ...WHOLE_BLOCK]), room: [], isRelation: () => true };
    const failing = findFailure(config, question, trial, 'round');
    if (!failing) return [];
    const sentence = `the block has ${formatPlural(failing.failure.threads, 'thread')}, but the \`${name}\` of \`${config.kernel?.name}\` is built for ${formatCount(expected)}.`;
    return {
      message: withInputs(failing.scenario, sentence),
      span,
      note: `This needs ${formatCount(expected)} threads`,
    };
  });
}

function partialWarps({ block, kernel }: Config, facts: KernelFacts, launch: Dimensions): Mismatch[] {
  const threads = threadsIn(launch.block);
  const lanes = threads % WARP;
  return (lanes > 0 ? sitesOf(facts, 'shuffle') : []).flatMap((site) => {
    const { mask, distance, width, span } = site.effect;
    const last = lastThread(launch).set('block', 0, 0).set('block', 1, 0).set('block', 2, 0);
    let missing: number | undefined;
    last.visit(site, 'ends', (isCertain) => {
      const lane = last.valueOf(distance);
      if (isCertain && last.valueOf(mask) === FULL_MASK && lane >= lanes && lane < last.valueOf(width))
        missing ??= lane;
    });
    if (missing === undefined) return [];
    const message = `${blockClause(block, threads)}, so its last warp has ${formatPlural(lanes, 'lane')}. \`${kernel?.name}\` shuffles under the full mask, and there reads lane ${missing}.`;
    return { message, span, note: 'This needs whole warps' };
  });
}

function sharedArrays(config: Config, facts: KernelFacts, launch: Dimensions): Mismatch[] {
  const { block, kernel } = config;
  const threads = threadsIn(launch.block);
  const shared = sitesOf(facts, 'access').filter(
    ({ effect }) => effect.address.buffer && effect.address.buffer.space !== 'argument',
  );
  return [...groupBy(shared, ({ effect }) => effect.address.buffer!)].flatMap(([{ name }, sites]) => {
    if (!facts.isWhole || !sites.every(touches)) return [];
    const isPowerOfTwo = launch.block.every((axis) => (axis & (axis - 1)) === 0);
    const dropped = isPowerOfTwo ? undefined : droppedByHalving(sites, launch);
    if (dropped) {
      const message = `${blockClause(block, threads)}, which is no power of two. \`${kernel?.name}\` halves it in a reduction, and leaves entry ${formatCount(dropped.entry)} of \`${name}\` out.`;
      return { message, span: dropped.site.effect.span, note: 'This needs a power of two' };
    }
    const length = sites[0]!.effect.subscripts[0]?.length;
    const unfilled = length === undefined ? undefined : unfilledEntry(sites, length, launch);
    if (!unfilled) return [];
    const message = `${blockClause(block, threads)}, and each fills one of the ${formatCount(length!)} entries of \`${name}\`. \`${kernel?.name}\` then reads entry ${formatCount(unfilled.entry)}, which no thread has filled.`;
    return { message, span: unfilled.site.effect.span, note: `\`${name}\` is read here` };
  });
}

function strides({ block, kernel }: Config, facts: KernelFacts, launch: Dimensions): Mismatch[] {
  const stride = facts.isWhole && threadsIn(launch.block) > 1 ? strideBeyondBlock(facts, launch) : undefined;
  if (!stride) return [];
  const [step, { span, address }] = [formatCount(stride.step), stride.site.effect];
  const message = `${blockClause(block, threadsIn(launch.block))}, but \`${kernel?.name}\` steps through \`${address.buffer?.name}\` by ${step}, so elements ${formatCount(launch.block[0]!)} to ${formatCount(stride.step - 1)} of each step are left out.`;
  return [{ message, span, note: `This needs ${step} threads` }];
}

const PYTHON_SUM = `sums = cuda.shared.array(128, float32)
t = cuda.threadIdx.x
sums[t] = values[cuda.grid(1)]
step = cuda.blockDim.x // 2
while step > 0:
    cuda.syncthreads()
    if t < step:
        sums[t] += sums[t + step]
    step //= 2
if t == 0:
    values[cuda.grid(1)] = sums[0]`;

export const blockMismatch: Rule = {
  code: 'block-mismatch',
  defaultLevel: 'warning',
  kind: 'running',
  docs: {
    summary: 'The kernel assumes a block that the launch does not give.',
    why: "A reduction that halves its stride needs a power of two. A shuffle under the full mask needs whole warps. A shared table in which each thread fills one entry needs as many threads as entries, and a loop with a fixed step as many as that step. CUB's block algorithms need the very size that they were instantiated for.",
    atRunTime: 'No error. The results are wrong, and may differ from run to run.',
    gpu: 'any',
    bad: example(100),
    good: example(128),
    python: pair((block) => inNumba(`scale[64, ${block}](values)`, PYTHON_SUM), 96, 128),
    turnOff: 'Suppress it where the entries or lanes that are left out cannot change the result.',
  },
  check({ config }) {
    const facts = config.kernel?.facts;
    if (!facts) return [];
    const launch = witnessedProduct(config.block) === undefined ? undefined : knownLaunch(config);
    const mismatches = [
      ...collectives(config, facts),
      ...(launch ? [partialWarps, sharedArrays, strides].flatMap((find) => find(config, facts, launch)) : []),
    ];
    const { span, axes: sizes } = config.block;
    return asOne(
      mismatches.map((one): Fault => ({
        span,
        message: one.message,
        sizes,
        related: [{ span: one.span, message: one.note }],
        cause: one.span,
      })),
    );
  },
};
