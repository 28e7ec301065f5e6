// A grid that is computed in 32 bits from a count that has 64 elsewhere.
import type { Facts } from '../domain/facts';
import type { Config } from '../domain/launch';
import { rangeOf } from '../domain/ranges';
import { unknownsIn, type Compound, type Operand } from '../domain/terms';
import { ancestry } from '../domain/trace';
import type { Observation } from '../evaluate/findings/observation';
import type { Value } from '../evaluate/values/values';
import { siteOf } from '../frontend/cpp/locate';
import { parameterTypes } from '../frontend/cpp/semantics/overloads';
import { namesSmallCount, namesTotal } from '../library/names';
import { visibleSpelling } from './sizes';

const compoundsIn = (operand: Operand): Compound[] =>
  typeof operand === 'bigint' || operand.operator === 'unknown'
    ? []
    : [operand, ...compoundsIn(operand.left), ...compoundsIn(operand.right)];

const isTerm = (operand: Operand): boolean => typeof operand !== 'bigint';

/** A product of run-time numbers, or a whole 64-bit count, that its 32 bits may not hold. */
function mayOverflow({ operator, type, left, right, loose }: Compound, facts: Facts): boolean {
  if (type.bytes !== 4 || loose) return false;
  if (operator === '*')
    return isTerm(left) && isTerm(right) && rangeOf(left, facts).max * rangeOf(right, facts).max > type.max;
  const isCount =
    typeof left !== 'bigint' &&
    (left.operator === 'unknown'
      ? namesTotal(left.origin.name)
      : left.operator === '*' && isTerm(left.left) && isTerm(left.right));
  return operator === 'cast' && isCount && !left.loose && rangeOf(left, facts).max > type.max;
}

/** It counts elements, of which there are many more than blocks. */
const isDivided = (count: Compound, { axes }: Observation['grid']): boolean =>
  axes
    .flatMap(({ operand }) => compoundsIn(operand))
    .some(({ operator, left }) => operator === '/' && compoundsIn(left).includes(count));

export function narrowCountOf({ grid, args, instance, state }: Observation): Config['narrowCount'] {
  const narrow = grid.axes
    .flatMap(({ operand }) => compoundsIn(operand))
    .filter((term) => mayOverflow(term, state.facts));
  const types = narrow.length > 0 && instance ? parameterTypes(instance) : [];
  for (const term of narrow) {
    const factors = unknownsIn(term);
    const isWideCount = (value: Value, i: number): boolean => {
      const [type, own] = [types[i], value.kind === 'int' ? unknownsIn(value.operand) : []];
      return (
        type?.kind === 'int' &&
        type.bytes === 8 &&
        own.length === factors.length &&
        factors.every((factor) => own.includes(factor))
      );
    };
    const parameter = instance?.declaration.parameters[args.findIndex(isWideCount)]?.name;
    const isWideElsewhere = parameter !== undefined || (term.operator === 'cast' && isDivided(term, grid));
    if (!isWideElsewhere || !factors.every(({ origin }) => origin.source === 'data' || origin.isUnseen)) continue;
    if (factors.length === 2 && factors.some(({ origin }) => namesSmallCount(origin.name))) continue;
    const product = ancestry(grid.axes[0].trace).findLast(
      (part) => part.kind === 'operation' && part.operator === '*' && part.value === null,
    );
    return {
      factors: factors.map(({ origin }) => origin.name),
      max: Number(term.type.max),
      parameter: parameter && siteOf(parameter),
      firstFactor:
        term.operator === '*' && product?.kind === 'operation' ? visibleSpelling(product.nodes?.[0]) : undefined,
    };
  }
  return undefined;
}
