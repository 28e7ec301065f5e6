import { BOOL } from '../../domain/integers';
import type { BinaryOperator, Expression, Fold } from '../../frontend/cpp/ast';
import { textOf } from '../../frontend/cpp/locate';
import { expandPacks, resolveName } from '../../frontend/cpp/semantics/lookup';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { lastName, unexpandedIn } from '../../frontend/cpp/semantics/syntax-queries';
import { UNKNOWN } from '../../frontend/cpp/semantics/types';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import type { Machine } from '../machine';
import { clobber } from '../memory/forgetting';
import { passedPlace, read } from '../memory/memory';
import { EVERYTHING, mergeStates } from '../memory/merge';
import { Widening } from '../memory/widening';
import type { State } from '../paths/state';
import { lost, NOTHING, passed, type Passed, reference, truthValue, type Value } from '../values/values';
import { test } from './conditions';
import { pass } from './expressions';
import { applyBinary } from './operators';
import { applyOverloaded } from './overloaded-operators';

/** An operand of a fold, and the scope in which the packs stand for one element each. */
type Operand = readonly [Expression, Scope];

const resultOf = ({ value, place }: Passed): Value => (place ? reference(place) : value);

const isStandardForward = (callee: Expression): boolean =>
  callee.kind === 'name' &&
  callee.parts.length === 2 &&
  callee.parts[0]!.name === 'std' &&
  lastName(callee) === 'forward';

/** One scope for each element; undefined unless the pattern names a pack whose length is known. */
function scopesFor(m: Machine, pattern: Expression, scope: Scope): Scope[] | undefined {
  const names = unexpandedIn(pattern);
  let scopes = expandPacks(names, scope);
  for (const name of names) {
    const local = lookUp(name, scope);
    const pack = local?.kind === 'local' ? m.state.cells[local.slot]?.value : undefined;
    if (local?.kind !== 'local' || pack?.kind !== 'list') continue;
    scopes ??= pack.items.map(() => scope.child());
    for (const [i, { value }] of pack.items.entries()) scopes[i]?.names.set(name, m.push(name, value));
    // The pattern works on copies, so the pack would miss what it writes.
    if (pack.items.some(({ value }) => value.kind !== 'reference') && m.survey.writesOf(pattern).has(name))
      clobber(m, { root: local, path: [], constant: false }, 'is written while it is expanded');
  }
  return scopes;
}

/** The elements of `std::forward<Args>(args)...`, or of `args...` if they are references. A kernel's wrapper hands on dozens. */
function forwarded(m: Machine, pattern: Expression, scope: Scope): Passed[] | undefined {
  const isForward = pattern.kind === 'call' && pattern.args.length === 1 && isStandardForward(pattern.callee);
  const named = isForward ? pattern.args[0]! : pattern;
  const local = named.kind === 'name' ? resolveName(named, scope) : undefined;
  const pack = local?.kind === 'local' ? m.state.cells[local.slot]?.value : undefined;
  if (pack?.kind !== 'list' || (!isForward && pack.items.some(({ value }) => value.kind !== 'reference')))
    return undefined;
  m.step(pack.items.length);
  return pack.items.map(({ value }) =>
    value.kind === 'reference' ? passedPlace(m, value.place, pattern) : passed(value, pattern),
  );
}

export function expandPack(m: Machine, pattern: Expression, scope: Scope): Passed[] {
  const elements = forwarded(m, pattern, scope);
  if (elements) return elements;
  const scopes = scopesFor(m, pattern, scope);
  return scopes?.map((one) => pass(m, pattern, one)) ?? [{ ...pass(m, pattern, scope), open: true }];
}

export function evaluateFold(m: Machine, fold: Fold, scope: Scope): Value {
  const { operator, left, right } = fold;
  const leftScopes = left && scopesFor(m, left, scope);
  const rightScopes = right && !leftScopes ? scopesFor(m, right, scope) : undefined;
  if (!leftScopes && !rightScopes) return foldUnknownPack(m, fold, scope);
  const operandsOf = (side: Expression | undefined, scopes = [scope]): Operand[] =>
    side ? scopes.map((one) => [side, one]) : [];
  const operands = [...operandsOf(left, leftScopes), ...operandsOf(right, rightScopes)];

  if (operator === ',' || operands.length === 1) return foldCommas(m, operands);
  if (operator !== '&&' && operator !== '||') return foldNumbers(m, fold, operator, operands, leftScopes !== undefined);
  const decisive = operator === '||';
  return truthValue(operands.some(([node, one]) => test(m, node, one) === decisive) === decisive);
}

/** Each operand but the last is as good as a statement, so paths are joined between them. */
function foldCommas(m: Machine, operands: readonly Operand[]): Value {
  const last = operands.at(-1);
  if (!last) return NOTHING;
  m.fork(() => {
    let states: readonly State[] = [m.state];
    for (const [node, scope] of operands.slice(0, -1))
      states = mergeStates(
        m,
        m.applyTo(states, () => pass(m, node, scope)),
        EVERYTHING,
      );
    return states.map((state) => ({ state, value: undefined }));
  });
  return resultOf(pass(m, ...last));
}

function foldNumbers(
  m: Machine,
  fold: Fold,
  operator: BinaryOperator,
  operands: readonly Operand[],
  groupsFromRight: boolean,
): Value {
  const [first] = operands;
  if (!first) return unknownResult(m, fold);
  const apply = (a: Passed, b: Passed): Passed => {
    const result = applyOverloaded(m, operator, [a, b], fold, first[1]) ?? applyBinary(m, operator, a, b, fold);
    return result.kind === 'reference'
      ? { value: read(m, result.place), place: result.place, node: fold }
      : passed(result);
  };
  const values = operands.map((operand) => pass(m, ...operand));
  return resultOf(groupsFromRight ? values.reduceRight((b, a) => apply(a, b)) : values.reduce(apply));
}

/** Either side may be the pattern, which runs any number of times. */
function foldUnknownPack(m: Machine, fold: Fold, scope: Scope): Value {
  const { operator, left, right } = fold;
  const run = (): void => {
    const [a, b] = [left, right].map((side) => side && pass(m, side, scope));
    if (a && b) applyOverloaded(m, operator, [a, b], fold, scope);
  };
  m.fork(() => [{ state: new Widening(m).settle(m.state, (head) => m.applyTo([head], run)), value: undefined }]);
  return unknownResult(m, fold);
}

function unknownResult(m: Machine, fold: Fold): Value {
  const isTruth = fold.operator === '&&' || fold.operator === '||';
  return m.unknown(lost('?', `the length of the pack in \`${textOf(fold)}\` is not known`), isTruth ? BOOL : UNKNOWN);
}
