import { BOOL } from '../../domain/integers';
import { textOf } from '../../frontend/cpp/locate';
import { type Expression, type ExpressionOf, type FoldSide, isNamed } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { expandPacks } from '../../frontend/cpp/semantics/lookup';
import { UNKNOWN } from '../../frontend/cpp/semantics/types';
import type { BinaryOperator } from '../../ir/host/operators';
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

type Fold = ExpressionOf<'fold'>;
type Spread = ExpressionOf<'spread'>;

/** An operand of a fold, and where the packs stand for one element each. */
type Operand = readonly [Expression, Environment];

const resultOf = ({ value, place }: Passed): Value => (place ? reference(place) : value);

/** One for each element; undefined unless the pattern names a pack whose length is known. */
function environmentsFor(m: Machine, { pattern, names }: FoldSide, env: Environment): Environment[] | undefined {
  let all = expandPacks(names, env.scope)?.map((scope) => env.within(scope));
  for (const name of names) {
    const local = env.lookUp(name, pattern);
    const pack = local?.kind === 'local' ? m.state.cells[local.slot]?.value : undefined;
    if (local?.kind !== 'local' || pack?.kind !== 'list') continue;
    all ??= pack.items.map(() => env.within(env.scope.child()));
    for (const [i, { value }] of pack.items.entries()) all[i]?.rebind(name, pattern, m.push(name, value));
    // The pattern works on copies, so the pack would miss what it writes.
    if (pack.items.some(({ value }) => value.kind !== 'reference') && m.survey.writesOf(pattern.source).has(name))
      clobber(m, { root: local, path: [], constant: false }, 'is written while it is expanded');
  }
  return all;
}

/** The elements of a pack that is forwarded, or of `args...` if they are references. A kernel's wrapper hands on dozens. */
function handedOn(m: Machine, { pattern, forwarded }: Spread, env: Environment): Passed[] | undefined {
  const named = forwarded ?? pattern;
  const local = isNamed(named) ? env.entityOf(named) : undefined;
  const pack = local?.kind === 'local' ? m.state.cells[local.slot]?.value : undefined;
  if (pack?.kind !== 'list' || (!forwarded && pack.items.some(({ value }) => value.kind !== 'reference')))
    return undefined;
  m.step(pack.items.length);
  return pack.items.map(({ value }) =>
    value.kind === 'reference' ? passedPlace(m, value.place, pattern.source) : passed(value, pattern.source),
  );
}

export function expandPack(m: Machine, spread: Spread, env: Environment): Passed[] {
  const { pattern } = spread;
  return (
    handedOn(m, spread, env) ??
    environmentsFor(m, spread, env)?.map((one) => pass(m, pattern, one)) ?? [{ ...pass(m, pattern, env), open: true }]
  );
}

export function evaluateFold(m: Machine, fold: Fold, env: Environment): Value {
  const { operator, left, right } = fold;
  const ofLeft = left && environmentsFor(m, left, env);
  const ofRight = right && !ofLeft ? environmentsFor(m, right, env) : undefined;
  if (!ofLeft && !ofRight) return foldUnknownPack(m, fold, env);
  const operandsOf = (side: FoldSide | undefined, all = [env]): Operand[] =>
    side ? all.map((one) => [side.pattern, one]) : [];
  const operands = [...operandsOf(left, ofLeft), ...operandsOf(right, ofRight)];
  if (operator === ',' || operands.length === 1) return foldCommas(m, operands);
  if (operator !== '&&' && operator !== '||') return foldNumbers(m, fold, operator, operands, ofLeft !== undefined);
  const decisive = operator === '||';
  return truthValue(operands.some(([node, one]) => test(m, node, one) === decisive) === decisive);
}

/** Each operand but the last is as good as a statement, so paths are joined between them. */
function foldCommas(m: Machine, operands: readonly Operand[]): Value {
  const last = operands.at(-1);
  if (!last) return NOTHING;
  m.fork(() => {
    let states: readonly State[] = [m.state];
    for (const operand of operands.slice(0, -1))
      states = mergeStates(
        m,
        m.applyTo(states, () => pass(m, ...operand)),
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
      ? { value: read(m, result.place), place: result.place, node: fold.source }
      : passed(result);
  };
  const values = operands.map((operand) => pass(m, ...operand));
  return resultOf(groupsFromRight ? values.reduceRight((b, a) => apply(a, b)) : values.reduce(apply));
}

/** Either side may be the pattern, which runs any number of times. */
function foldUnknownPack(m: Machine, fold: Fold, env: Environment): Value {
  const { operator, left, right } = fold;
  const run = (): void => {
    const [a, b] = [left, right].map((side) => side && pass(m, side.pattern, env));
    if (a && b) applyOverloaded(m, operator, [a, b], fold, env);
  };
  m.fork(() => [{ state: new Widening(m).settle(m.state, (head) => m.applyTo([head], run)), value: undefined }]);
  return unknownResult(m, fold);
}

function unknownResult(m: Machine, fold: Fold): Value {
  const isTruth = fold.operator === '&&' || fold.operator === '||';
  return m.unknown(
    lost('?', `the length of the pack in \`${textOf(fold.source)}\` is not known`),
    isTruth ? BOOL : UNKNOWN,
  );
}
