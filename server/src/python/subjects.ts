// What a condition is about.
import { memoised } from '../common/collections';
import type { Formula, Input } from '../domain/formula';
import type { Operand, Term } from '../domain/terms';
import { Unknowns } from './unknowns';
import type { Value } from './values';

const MAX_VISITED = 200;

function partsOfFormula(formula: Formula): readonly Formula[] {
  return formula.kind === 'named' ? [formula.inner] : formula.kind === 'operation' ? formula.operands : [];
}

/** The formulas and those within them, nearest first. */
export function nodesWithin(
  formulas: readonly Formula[],
  more: (input: Input) => readonly Formula[] = () => [],
): Formula[] {
  const nodes = new Set(formulas);
  for (const node of nodes) {
    if (nodes.size > MAX_VISITED) break;
    for (const part of node.kind === 'input' ? more(node) : partsOfFormula(node)) nodes.add(part);
  }
  return [...nodes];
}

/** Every number that has gone into a test, through code out of sight too. */
export function formulasBehind({ behind, inputs }: Unknowns, test: Term): Formula[] {
  const terms = new Set<Operand>([test]);
  const direct: Formula[] = [];
  for (const term of terms) {
    if (typeof term === 'bigint') continue;
    direct.push(...(behind.get(term) ?? []).slice(0, MAX_VISITED - direct.length));
    if (term.operator !== 'unknown') terms.add(term.left).add(term.right);
  }
  return nodesWithin(direct, ({ id }) => behind.get(inputs.get(id)!) ?? []);
}

/** The same, once evaluation has ended and no more goes into any test. */
export const finallyBehind = memoised((unknowns: Unknowns) => memoised((test: Term) => formulasBehind(unknowns, test)));

/** The numbers that a value holds. */
export function formulasIn(value: Value, depth = 0): Formula[] {
  if ('formula' in value) return [value.formula];
  // Little but emptiness decides a test of an array by its shape.
  if (value.kind === 'array') return value.shape.flatMap(({ operand, formula }) => (operand === 0n ? formula : []));
  if (depth > 3) return [];
  const parts =
    value.kind === 'tuple'
      ? value.items.slice(0, 8)
      : value.kind === 'choice'
        ? [value.then, value.otherwise]
        : value.kind === 'list'
          ? [value.cell.value]
          : value.kind === 'instance'
            ? [...value.fields.values()].slice(0, 8).map((cell) => cell.value)
            : [];
  return parts.flatMap((part) => formulasIn(part, depth + 1));
}
