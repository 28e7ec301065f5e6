// Keeps every thread that has work when the block shrinks.
import type { Formula } from '../../domain/formula';
import type { Config } from '../../domain/launch';
import { divisionRoundedDown, divisionRoundedUp } from '../division';
import { elementGuardsOf } from '../fit/element-guards';
import { namesAlong, sameNumber, unnamed } from '../formulas';
import { formulaWith, numberAt, type Setting, writtenNumbersOf } from './numbers';

/** Whether, with these numbers, the threads along an axis do the work that they were meant to. */
export function keepsThreads({ grid, block, kernel }: Config, axis: number, setting: Setting): boolean {
  const [blocks, threads] = [grid.axes[axis]!, block.axes[axis]!];
  const [newBlocks, newThreads] = [formulaWith(blocks.formula, setting), formulaWith(threads.formula, setting)];
  const [before, after] = [threads.value, newThreads.value];
  if (before === after) return newBlocks === blocks.formula;
  const freedom = kernel?.freedom?.[axis];
  if (!freedom?.regroups || before === null || after === null) return false;

  // A Python kernel's bound is not worked out. If it has one, that is taken for the count which the grid covers.
  const isGuarded =
    kernel?.isPython && kernel.facts && elementGuardsOf(kernel.facts).some((guard) => guard.axis === axis);
  const bound = isGuarded ? divisionRoundedUp(blocks.formula)?.count : freedom.bound;
  const coversBound = (formula: Formula, size: number): boolean => {
    const division = divisionRoundedUp(formula);
    return !!bound && division?.divisor.value === size && sameNumber(division.count, bound);
  };
  if (coversBound(blocks.formula, before) && coversBound(newBlocks, after)) return true;
  if (blocks.value === null || newBlocks.value === null) return false;
  const [was, is] = [blocks.value * before, newBlocks.value * after];
  return is === was || (is > was && was >= (bound?.value ?? Infinity));
}

/** The numbers of a grid that spells the block's size again, as `(n + 2047) / 2048` does. */
function respelled({ grid, block }: Config, axis: number, before: number, after: number): Setting {
  const { formula } = grid.axes[axis]!;
  const division = divisionRoundedUp(formula) ?? divisionRoundedDown(formula);
  if (division?.divisor.value !== before) return [];
  const kept = writtenNumbersOf([division.count, ...block.axes.map((size) => size.formula)]);
  return writtenNumbersOf([formula])
    .filter(({ span, value }) => value > 1 && (value === before || value === before - 1) && !numberAt(kept, span))
    .map(({ span, value }) => ({ span, value: value - before + after }));
}

/** A grid that is a bare number, raised. A macro may be the size of the data, so that is left as it is. */
function raised({ grid }: Config, axis: number, before: number, after: number): Setting {
  const { formula } = grid.axes[axis]!;
  const number = unnamed(formula);
  if (number.kind !== 'literal' || !number.span || namesAlong(formula).some(({ role }) => role === 'macro')) return [];
  return [{ span: number.span, value: Math.ceil((number.value * before) / after) }];
}

/** The ways in which the grid's own numbers might make up for a smaller axis of the block, the least change first. */
export const gridSettings = (config: Config, axis: number, before: number, after: number): Setting[] => [
  [],
  respelled(config, axis, before, after),
  raised(config, axis, before, after),
];
