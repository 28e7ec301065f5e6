import { formatCount } from '../../gpu/format';
import type { Formula, Input } from '../../domain/formula';
import type { Size } from '../../domain/launch';
import { formulaText } from '../formula-text';
import { inputsOf, nodesOf } from '../formulas';
import { INVALID_CONFIGURATION } from '../page-phrases';
import { inTriton, pair } from '../python-examples';
import type { Fault, Rule, Subject } from '../rule';
import { mostGenerousBudget, sharedBudgets, sharedSpanOf } from '../shared-budget';
import { freeInputsOf, isGivenWhole, nameOf, restingValue, thresholdOf } from '../threshold';
import { mostGenerous, witnessed } from '../witness';
import { allowsClause, AXES, axisClause, boundsText, gpusText, shapeText } from '../wording';
import { registerFault } from './registers';
import { namesChosenShape, namesSmallCount } from '../../library/names';
import { divisionRoundedUp } from '../division';

const example = (guard: string) => `#include <cassert>

__global__ void normalise(float *images) {}

void run(float *images, int batch) {${guard}
  normalise<<<dim3(64, batch), 256>>>(images);
}`;

const followsData = ({ name }: Input): boolean => !namesChosenShape(name);

/** "The launch fails once `batch` passes 65,535.", if an input can carry the product of the sizes over the limit. */
function failsOnce(
  sizes: readonly Size[],
  limit: number,
  counts: (input: Input) => boolean = followsData,
  reach = Infinity,
) {
  const most = sizes.reduce((product, size) => product * size.max, 1);
  if (most <= limit || sizes.some((size) => size.doubt !== undefined)) return undefined;
  const factors = sizes.map((size) => size.formula);
  const [first] = freeInputsOf(factors)
    .filter(counts)
    .flatMap((input) => thresholdOf(factors, input, restingValue(input), (size) => !(size > limit)) ?? [])
    .filter((threshold) => !threshold.holdsThroughout && threshold.last < reach)
    .sort((a, b) => a.last - b.last);
  return first && `The launch fails once \`${first.name}\` passes ${formatCount(first.last)}${first.others}.`;
}

function blockRisks({ config: { block, kernel }, gpus }: Subject): Fault[] {
  if (isGivenWhole(block) || block.doubt !== undefined || inputsOf(block.axes.map((axis) => axis.formula)).length === 0)
    return [];
  const deviceLimit = mostGenerous(gpus, (architecture) => architecture.maxThreadsPerBlock);
  const limit = Math.min(deviceLimit, kernel?.launchBounds?.maxThreads ?? Infinity);
  const allowed =
    limit < deviceLimit ? `the kernel's ${boundsText(kernel)} allow ${formatCount(limit)}` : allowsClause(gpus, limit);

  // The z axis has a limit of its own that is far lower, so it gives way first.
  const z = block.axes[2];
  const zLimit = mostGenerous(gpus, (architecture) => architecture.maxBlockDim[2]);
  const rest = (block.axes[0].value ?? 1) * (block.axes[1].value ?? 1);
  const byZ = rest * zLimit < limit ? failsOnce([z], zLimit) : undefined;
  if (byZ) {
    const message = `${axisClause('Block', 2, z)}; ${allowsClause(gpus, zLimit)}. ${byZ}`;
    return [{ span: block.span, message, sizes: [z] }];
  }

  const byThreads = failsOnce(block.axes, limit);
  if (!byThreads) return [];
  const message = `The block has \`${shapeText(block)}\` threads; ${allowed}. ${byThreads}`;
  return [{ span: block.span, message, sizes: block.axes }];
}

/** Rows of a matrix or items of a batch get this far. The side of an image, divided by its tile, would have to go beyond. */
const REACHABLE_COUNT = 2 ** 18;
const PRODUCT_REACH = 16;

const isProduct = (formula: Formula): boolean =>
  nodesOf([formula]).some(
    (node) => node.kind === 'operation' && node.operator === '*' && node.operands.every(({ value }) => value === null),
  );

/** The threshold would hold for a tile of 1, which no caller passes. */
function isCutIntoRunTimeTiles(formula: Formula): boolean {
  const tile = divisionRoundedUp(formula)?.divisor;
  return tile !== undefined && freeInputsOf([tile]).some(({ max }) => max > 4096);
}

function gridRisks({ config: { grid }, gpus }: Subject): Fault[] {
  if (isGivenWhole(grid)) return [];
  return AXES.slice(1).flatMap((axis) => {
    const size = grid.axes[axis];
    const limit = mostGenerous(gpus, (architecture) => architecture.maxGridDim[axis]);
    if (isCutIntoRunTimeTiles(size.formula)) return [];
    const grows = (input: Input): boolean =>
      followsData(input) && !namesSmallCount(input.name) && !namesSmallCount(nameOf(input, [size.formula]));
    const reach =
      REACHABLE_COUNT * (freeInputsOf([size.formula]).length > 1 && isProduct(size.formula) ? PRODUCT_REACH : 1);
    const fails = failsOnce([size], limit, grows, reach);
    if (!fails) return [];
    const message = `${axisClause('Grid', axis, size)}; ${allowsClause(gpus, limit)}. ${fails}`;
    return [{ span: grid.span, message, sizes: [size], about: `grid ${axis}` }];
  });
}

const besideStatic = (bytes: number): string => (bytes > 0 ? ` beside the ${formatCount(bytes)} static bytes` : '');

function sharedRisks(subject: Subject): Fault[] {
  const { config, gpus } = subject;
  if (config.shared.value !== null) return [];
  const { dynamicLimit, setBy, staticBytes } = mostGenerousBudget(sharedBudgets(subject));
  const fails = failsOnce([config.shared], dynamicLimit);
  if (!fails) return [];

  const allowed =
    setBy === 'opt-in'
      ? `the kernel opted in to ${formatCount(dynamicLimit)}`
      : `${allowsClause(gpus, dynamicLimit)}${besideStatic(staticBytes)}${setBy === 'default' ? ' without an opt-in' : ''}`;
  const message = `The dynamic shared size is \`${formulaText(config.shared.formula)}\` bytes; ${allowed}. ${fails}`;
  return [{ span: sharedSpanOf(subject), message, sizes: [config.shared], about: 'shared' }];
}

/** `if (bytes >= 48 * 1024)` before an opt-in forgets that the static bytes count too. */
function skippedOptIn(subject: Subject): Fault[] {
  const { config, gpus } = subject;
  const { optIn, shared } = config;
  if (optIn.kind !== 'unknown' || !optIn.onlyFrom || shared.value !== null) return [];
  const { staticBytes, dynamicLimit } = mostGenerousBudget(
    sharedBudgets({ ...subject, config: { ...config, optIn: { kind: 'none' } } }),
  );
  const { bytes, argument } = optIn.onlyFrom;
  const fails = bytes - 1 > dynamicLimit && failsOnce([shared], dynamicLimit);
  if (!fails) return [];
  const message = `The kernel opts in only from ${formatCount(bytes)} dynamic bytes, but ${allowsClause(gpus, dynamicLimit)}${besideStatic(staticBytes)} without that. ${fails.replace(/\.$/, ', until the opt-in is reached.')}`;
  const related = [{ span: argument.span, message: 'The opt-in is set here' }];
  return [{ span: sharedSpanOf(subject), message, sizes: [shared], related, about: 'opt-in' }];
}

/** A refused opt-in leaves the limit at 48 KiB, unless the program then sets a smaller one. */
function refusedOptIn(subject: Subject): Fault[] {
  const { config, gpus } = subject;
  const { optIn } = config;
  if (optIn.kind !== 'set') return [];
  const bytes = witnessed(config.shared) ?? 0;
  const refused = sharedBudgets(subject).every(
    ({ setBy, staticBytes, gpu }) => setBy === 'gpu' && staticBytes + bytes > gpu.architecture.sharedPerBlockDefault,
  );
  if (!refused) return [];
  const message = `The opt-in of ${formatCount(optIn.bytes)} bytes is more than ${gpusText(gpus)} accepts, so it has no effect. The launch, with ${formatCount(bytes)} bytes, fails unless a smaller opt-in is set.`;
  const related = [{ span: optIn.argument.span, message: 'The opt-in is set here' }];
  return [{ span: sharedSpanOf(subject), message, sizes: [config.shared], related }];
}

/** Register counts differ between architectures, so one measurement proves nothing of the target's other GPUs. */
function registersOnOneGpu(subject: Subject): Fault[] {
  const fault = subject.gpus.map((gpu) => registerFault(subject, gpu)).find((each) => each !== undefined);
  return fault ? [{ ...fault, message: `${fault.message} Other GPUs may differ: select yours to be sure.` }] : [];
}

export const mayExceed: Rule = {
  code: 'may-exceed',
  defaultLevel: 'info',
  kind: 'running',
  docs: {
    summary: 'A run-time size with no guard can carry the launch over a limit.',
    why: "The launch works for the inputs that were tested, and fails from the value that the message gives. The rule watches the block, the dynamic shared size, and counts that reach grid y or z whole or divided by at most 4. A count that its name shows to be small (heads, groups, layers, ranks) gets no note on a grid axis, nor does one that is divided by a run-time tile. A parameter that is named as a block size is the caller's choice, and gets none either. A condition, an assertion, `min` or `%` that bounds the size silences it.\n\nIt also stands in for an error that cannot be proved: a fault of only some GPUs behind a test of the capability that the linter cannot follow, one that rests on a guessed `#if` branch, header or launcher, an opt-in that the GPU refuses where another may stand in, and too many registers on one of several possible GPUs or by a count that may not be the build's.",
    atRunTime: `For a large input, ${INVALID_CONFIGURATION}`,
    gpu: 'any',
    bad: example(''),
    good: example('\n  assert(batch <= 65535);'),
    python: pair((grid) => inTriton(`rows = out.shape[0]\nclear[(${grid})](out)`), '4, rows', 'rows, 4'),
    turnOff: 'Turn it off where sizes are vetted far from the launches, for example when a model is loaded.',
  },

  check: (subject) =>
    [blockRisks, gridRisks, sharedRisks, skippedOptIn, refusedOptIn, registersOnOneGpu].flatMap((risksOf) =>
      risksOf(subject),
    ),
};
