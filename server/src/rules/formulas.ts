import type { Formula, FormulaOperator, Input, Literal, Named, Operation } from '../domain/formula';

/** The formula without the names that it passed through last. */
export function unnamed(formula: Formula): Exclude<Formula, { kind: 'named' }> {
  return formula.kind === 'named' ? unnamed(formula.inner) : formula;
}

/** The names that hand the number on unchanged, outermost first. */
export const namesAlong = (formula: Formula): Named[] =>
  formula.kind === 'named' ? [formula, ...namesAlong(formula.inner)] : [];

/** False for a parameter, and for a `dim3` or a struct, whose name stands for all its members. */
export const namesOneNumber = ({ role, spelling }: Named): boolean =>
  role === 'macro' || (role === 'variable' && spelling !== undefined);

export function asOperation(formula: Formula, operator: FormulaOperator): Operation | undefined {
  const node = unnamed(formula);
  return node.kind === 'operation' && node.operator === operator ? node : undefined;
}

export function childrenOf(formula: Formula): readonly Formula[] {
  if (formula.kind === 'named') return [formula.inner];
  return formula.kind === 'operation' ? formula.operands : [];
}

/** Every node once, outermost first. */
export function nodesOf(formulas: readonly Formula[]): Formula[] {
  const seen = new Set<Formula>();
  const visit = (node: Formula) => {
    if (seen.has(node)) return;
    seen.add(node);
    childrenOf(node).forEach(visit);
  };
  formulas.forEach(visit);
  return [...seen];
}

/** The distinct run-time numbers in the formulas. */
export function inputsOf(formulas: readonly Formula[]): Input[] {
  const inputs = new Map<number, Input>();
  const visit = (node: Formula) => {
    if (node.kind === 'input') inputs.set(node.id, node);
    else if (node.value === null) childrenOf(node).forEach(visit);
  };
  formulas.forEach(visit);
  return [...inputs.values()];
}

const bitwise = (combine: (a: bigint, b: bigint) => bigint) => (a: number, b: number) =>
  Number.isInteger(a) && Number.isInteger(b) ? Number(combine(BigInt(a), BigInt(b))) : NaN;

const ARITHMETIC: Record<FormulaOperator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => Math.trunc(a / b),
  '%': (a, b) => a % b,
  '<<': (a, b) => a * 2 ** b,
  '>>': (a, b) => Math.floor(a / 2 ** b),
  '&': bitwise((a, b) => a & b),
  '|': bitwise((a, b) => a | b),
  '^': bitwise((a, b) => a ^ b),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  divide: (a, b) => a / b,
  ceil: (a) => Math.ceil(a),
  floor: (a) => Math.floor(a),
  truncate: (a) => Math.trunc(a),
};

function apply(operator: FormulaOperator, a: number, b: number): number {
  const result = ARITHMETIC[operator](a, b);
  return Number.isFinite(result) ? result : NaN;
}

/** The formula's value for the given run-time numbers, with no wrap-around; NaN where it is undefined. */
export function valueWithInputs(formula: Formula, valueOf: (input: Input) => number): number {
  if (formula.kind === 'input') return valueOf(formula);
  // A mask of 64 bits has lost its low ones, so it is worked out again as a negative number.
  if (formula.value !== null && Math.abs(formula.value) <= Number.MAX_SAFE_INTEGER) return formula.value;
  if (formula.kind === 'literal') return formula.value === 2 ** 64 ? -1 : formula.value;
  if (formula.kind === 'named') return valueWithInputs(formula.inner, valueOf);
  const { operator, operands } = formula;
  const second = operands[1] ? valueWithInputs(operands[1], valueOf) : NaN;
  return apply(operator, valueWithInputs(operands[0]!, valueOf), second);
}

/** The formula's value had its literals been written otherwise; NaN if it holds a run-time number. */
export function valueWithLiterals(formula: Formula, valueOf: (literal: Literal) => number): number {
  if (formula.kind === 'input') return NaN;
  if (formula.kind === 'literal') return valueOf(formula);
  if (formula.kind === 'named') return valueWithLiterals(formula.inner, valueOf);
  const [a = NaN, b = NaN] = formula.operands.map((operand) => valueWithLiterals(operand, valueOf));
  return apply(formula.operator, a, b);
}

/** Unrelated values for the run-time numbers, on which formulas that differ all but certainly differ. */
export const SAMPLES = [1009, 2203, 4421, 7919].map(
  (prime) => (input: Input) => prime + 2 * ((Math.abs(input.id) * prime * 31) % 4999),
);

/** Whether the two are the same number, however each is written. */
export function sameNumber(a: Formula, b: Formula): boolean {
  return SAMPLES.every((sample) => valueWithInputs(a, sample) === valueWithInputs(b, sample));
}

/** A variable that holds it says more: `batch`, for `x.size(0)` or `x.shape[0]`. */
export const isQuery = ({ name }: Input): boolean => /\(|\.\w+\[\d/.test(name);
