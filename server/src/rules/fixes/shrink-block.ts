import { distinctBy } from '../../common/collections';
import type { Formula, Literal } from '../../evaluate/formula';
import { formatCount } from '../../gpu/format';
import type { Span } from '../../syntax/source';
import { valueWithLiterals } from '../formulas';
import { blockFitsRegisters } from '../occupancy-query';
import type { Fix, Subject } from '../rule';
import { isInUserFile, spanKey, textOf } from '../spans';
import { axesText } from '../wording';
import { gridEditsFor, numberEdit } from './resize-grid';

const WARP = 32;

/** A written number that the block grows with. */
interface Knob {
  readonly span: Span;
  readonly value: number;
  /** It is a whole axis or a constant's whole value, unlike the 32 of `32 * WARPS`. */
  readonly whole: boolean;
}

/** New values, by the key of the knob's span. */
type Setting = ReadonlyMap<string, number>;

const isWrittenInteger = (span: Span): boolean => isInUserFile(span) && /^(0[xb])?[\da-f']+[ul]*$/i.test(textOf(span));

function knobsOf(formula: Formula, whole: boolean): Knob[] {
  if (formula.kind === 'named') return knobsOf(formula.inner, true);
  if (formula.kind === 'literal') {
    const { span, value } = formula;
    return span && isWrittenInteger(span) && Number.isInteger(value) && value > 1 ? [{ span, value, whole }] : [];
  }
  // What a block is divided out of is the size of the problem, which is not ours to change.
  if (formula.kind === 'input' || !['*', '<<', 'min', 'max'].includes(formula.operator)) return [];
  return formula.operands.flatMap((operand) => knobsOf(operand, false));
}

const keyOf = ({ span }: Knob): string => spanKey(span);

/** A number that is written once and counts twice is a step, as in `while (p < n) p *= 2`, and does not set the size. */
function comeOfLoop(knobs: readonly Knob[]): boolean {
  const factors = knobs.filter(({ whole }) => !whole);
  return distinctBy(factors, keyOf).length < factors.length;
}

function axesWith({ config }: Subject, setting: Setting): number[] {
  const valueOf = ({ span, value }: Literal) => (span && setting.get(spanKey(span))) ?? value;
  return config.block.axes.map((axis) => valueWithLiterals(axis.formula, valueOf));
}

const threadsOf = (axes: readonly number[]) => axes.reduce((product, axis) => product * axis);

function isLegal(subject: Subject, axes: readonly number[]): boolean {
  const threads = threadsOf(axes);
  if (!(threads >= 1) || threads > (subject.config.kernel?.launchBounds?.maxThreads ?? Infinity)) return false;
  return subject.gpus.every(
    (gpu) =>
      threads <= gpu.architecture.maxThreadsPerBlock &&
      gpu.architecture.maxBlockDim.every((limit, axis) => (axes[axis] ?? 1) <= limit) &&
      blockFitsRegisters(subject, gpu, threads),
  );
}

/** The largest value of this knob alone that gives a legal block, of whole warps if one does. */
function lowerOne(subject: Subject, knob: Knob): Setting | undefined {
  let largest: Setting | undefined;
  const most = subject.gpus[0]?.architecture.maxThreadsPerBlock ?? 0;
  for (let value = Math.min(knob.value - 1, most); value >= 1; value--) {
    const setting = new Map([[keyOf(knob), value]]);
    const axes = axesWith(subject, setting);
    if (!isLegal(subject, axes)) continue;
    if (threadsOf(axes) % WARP === 0) return setting;
    largest ??= setting;
  }
  return largest;
}

/** Halves the largest knob until the block is legal, which keeps a square block square. */
function halveLargest(subject: Subject, knobs: readonly Knob[]): Setting | undefined {
  const setting = new Map(knobs.map((knob) => [keyOf(knob), knob.value]));
  while (!isLegal(subject, axesWith(subject, setting))) {
    const largest = Math.max(...setting.values());
    const key = [...setting].findLast(([, value]) => value === largest)?.[0];
    if (key === undefined || largest <= 1) return undefined;
    setting.set(key, Math.floor(largest / 2));
  }
  return setting;
}

function nearestLegal(subject: Subject, knobs: readonly Knob[]): Setting | undefined {
  const before = axesWith(subject, new Map());
  const distance = (setting: Setting) => {
    const axes = axesWith(subject, setting);
    const change = axes.reduce((sum, axis, index) => sum + Math.log(axis / (before[index] ?? 1)) ** 2, 0);
    return change + (threadsOf(axes) % WARP === 0 ? 0 : 1);
  };
  // Later axes come first, so that a tie keeps x, along which memory is read.
  const settings = [...knobs.toReversed().map((knob) => lowerOne(subject, knob)), halveLargest(subject, knobs)];
  return settings.filter((setting) => setting !== undefined).sort((a, b) => distance(a) - distance(b))[0];
}

/** Shrinks the block to the nearest legal shape, where its numbers are written. */
export function shrinkBlockFixes(subject: Subject): Fix[] {
  const { axes } = subject.config.block;
  if (axesWith(subject, new Map()).some((value, index) => value !== axes[index]?.value)) return [];

  const knobsByAxis = axes.map((axis) => knobsOf(axis.formula, true));
  if (knobsByAxis.some(comeOfLoop)) return [];
  const knobs = distinctBy(knobsByAxis.flat(), keyOf);
  const wholeKnobs = knobs.filter((knob) => knob.whole);
  const setting = nearestLegal(subject, wholeKnobs) ?? nearestLegal(subject, knobs);
  if (!setting) return [];

  const shrunk = axesWith(subject, setting);
  const edits = knobs.flatMap(({ span, value }) => {
    const lowered = setting.get(spanKey(span)) ?? value;
    return lowered === value ? [] : [numberEdit(span, lowered)];
  });
  const title = `Shrink the block to ${axesText(shrunk.map(formatCount))}`;
  return [{ title, safe: false, edits: [...edits, ...gridEditsFor(subject.config, shrunk)] }];
}
