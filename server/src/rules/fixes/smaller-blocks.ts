// The legal blocks that an illegal one could become, nearest first.
import { distinctBy } from '../../common/collections';
import type { Formula } from '../../domain/formula';
import { WARP } from '../../kernel/thread';
import { blockFitsRegisters } from '../occupancy-query';
import type { Subject } from '../rule';
import { isInUserFile, spanKey } from '../spans';
import { formulaWith, type Setting, type WrittenNumber } from './numbers';

export interface SmallerBlock {
  readonly axes: readonly number[];
  /** The numbers that give it; empty where the launch divides its block instead. */
  readonly setting: Setting;
}

/** A written number that the block grows with. */
interface Knob extends WrittenNumber {
  /** It is a whole axis or a constant's whole value, unlike the 32 of `32 * WARPS`. */
  readonly whole: boolean;
}

function knobsOf(formula: Formula, whole: boolean): Knob[] {
  if (formula.kind === 'named') return knobsOf(formula.inner, true);
  if (formula.kind === 'literal') {
    const { span, value } = formula;
    return span && isInUserFile(span) && Number.isInteger(value) && value > 1 ? [{ span, value, whole }] : [];
  }
  // What a block is divided out of is the size of the problem, which is not ours to change.
  if (formula.kind === 'input' || !['*', '<<', 'min', 'max'].includes(formula.operator)) return [];
  return formula.operands.flatMap((operand) => knobsOf(operand, false));
}

const threadsOf = (axes: readonly number[]) => axes.reduce((product, axis) => product * axis);

export const axesOf = ({ config }: Subject): number[] => config.block.axes.map(({ value }) => value ?? NaN);

function isLegal(subject: Subject, axes: readonly number[]): boolean {
  const threads = threadsOf(axes);
  const bound = subject.config.kernel?.launchBounds?.maxThreads ?? Infinity;
  if (!(threads >= Math.min(WARP, bound)) || threads > bound) return false;
  return subject.gpus.every(
    (gpu) =>
      threads <= gpu.architecture.maxThreadsPerBlock &&
      gpu.architecture.maxBlockDim.every((limit, axis) => (axes[axis] ?? 1) <= limit) &&
      blockFitsRegisters(subject, gpu, threads),
  );
}

/** Whole warps count for much. A tie keeps x, along which memory is read. */
function nearestFirst(subject: Subject, blocks: readonly SmallerBlock[]): SmallerBlock[] {
  const before = axesOf(subject);
  const distance = ({ axes }: SmallerBlock): number => {
    const change = axes.reduce((sum, axis, index) => sum + Math.log(axis / before[index]!) ** 2, 0);
    return change + (threadsOf(axes) % WARP === 0 ? 0 : 1) + (axes[0] === before[0] ? 0 : 1e-9);
  };
  const legal = blocks.filter(({ axes }) => isLegal(subject, axes)).map((block) => ({ block, away: distance(block) }));
  return legal.sort((a, b) => a.away - b.away).map(({ block }) => block);
}

const upTo = (most: number): number[] => Array.from({ length: most }, (_, index) => index + 1);

const mostThreads = ({ gpus }: Subject): number => gpus[0]?.architecture.maxThreadsPerBlock ?? 0;

/** Halves the largest knob again and again, which keeps a square block square. */
function halvings(knobs: readonly Knob[]): Setting[] {
  const settings: Setting[] = [];
  for (let now: Setting = knobs; now.some(({ value }) => value > 1);) {
    const largest = Math.max(...now.map(({ value }) => value));
    const index = now.findLastIndex(({ value }) => value === largest);
    now = now.with(index, { span: now[index]!.span, value: Math.floor(largest / 2) });
    settings.push(now.filter((number, at) => number !== knobs[at]));
  }
  return settings;
}

/** Those that come of lowering the written numbers which `mayEdit` allows. */
export function blocksByNumbers(subject: Subject, mayEdit: (number: WrittenNumber) => boolean): SmallerBlock[] {
  const formulas = subject.config.block.axes.map(({ formula }) => formula);
  const all = distinctBy(
    formulas.flatMap((formula) => knobsOf(formula, true)),
    ({ span }) => spanKey(span),
  );
  // The 32 of `32 * WARPS` is the size of a warp, even where `WARPS` cannot be edited.
  const knobs = (all.some(({ whole }) => whole) ? all.filter(({ whole }) => whole) : all).filter(mayEdit);
  const alone = knobs.flatMap(({ span, value }) =>
    upTo(Math.min(value - 1, mostThreads(subject))).map((lower): Setting => [{ span, value: lower }]),
  );
  const blocks = [...alone, ...halvings(knobs)].map((setting) => ({
    setting,
    axes: formulas.map((formula) => formulaWith(formula, setting).value ?? NaN),
  }));
  return nearestFirst(subject, blocks);
}

/** Those of which a whole number make up the block. */
export function blocksByDivision(subject: Subject): SmallerBlock[] {
  const [xs = [], ys = [], zs = []] = axesOf(subject).map((size) =>
    upTo(Math.min(size, mostThreads(subject))).filter((part) => size % part === 0),
  );
  const blocks = xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => ({ axes: [x, y, z], setting: [] }))));
  return nearestFirst(subject, blocks);
}
