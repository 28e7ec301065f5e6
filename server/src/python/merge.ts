// One value for a variable that two ways have left differently.
import { NO_FACTS } from '../domain/facts';
import { hull, rangeOf } from '../domain/ranges';
import type { Term } from '../domain/terms';
import { lost, Unknowns } from './unknowns';
import { type Choice, type Int, stringOf, tuple, UNBOUND, type Value } from './values';

const MAX_LEAVES = 12;

const leavesIn = (value: Value): number => (value.kind === 'choice' ? value.leaves : 1);

export const leavesOf = (value: Value): Value[] =>
  value.kind === 'choice' ? [...leavesOf(value.then), ...leavesOf(value.otherwise)] : [value];

function areAlike(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (a.kind === 'int' && b.kind === 'int') return a.operand === b.operand && a.type === b.type;
  if (a.kind === 'opaque' && b.kind === 'opaque') return a.term === b.term;
  return a.kind === 'text' && a.holes === 'none' && stringOf(a) === stringOf(b);
}

function oneOfMany(unknowns: Unknowns, leaves: readonly Value[], name: string): Value {
  const origin = lost(name, `\`${name}\` is set in too many ways`);
  if (!leaves.every((leaf) => leaf.kind === 'int' && leaf.type !== 'any')) return unknowns.opaque(origin);
  const ranges = (leaves as Int[]).map(({ operand }) => rangeOf(operand, NO_FACTS));
  return unknowns.int(origin, ranges.reduce(hull), 'number');
}

export function merged(unknowns: Unknowns, test: Term, ifSo: Value, ifNot: Value, name: string): Value {
  const then = ifSo.kind === 'choice' && ifSo.test === test ? ifSo.then : ifSo;
  const otherwise = ifNot.kind === 'choice' && ifNot.test === test ? ifNot.otherwise : ifNot;
  if (areAlike(then, otherwise)) return then;
  if (then.kind === 'tuple' && otherwise.kind === 'tuple' && then.items.length === otherwise.items.length)
    return tuple(then.items.map((item, i) => merged(unknowns, test, item, otherwise.items[i]!, name)));
  const choice: Choice = { kind: 'choice', test, then, otherwise, leaves: leavesIn(then) + leavesIn(otherwise) };
  return choice.leaves <= MAX_LEAVES ? choice : oneOfMany(unknowns, leavesOf(choice), name);
}

/** A way on which a variable has no value raises where that is read, so only the others go on. */
export function whereBound(value: Value): Value {
  if (value.kind !== 'choice') return value;
  const [then, otherwise] = [whereBound(value.then), whereBound(value.otherwise)];
  if (then === UNBOUND || otherwise === UNBOUND) return then === UNBOUND ? otherwise : then;
  return then === value.then && otherwise === value.otherwise ? value : { ...value, then, otherwise };
}
