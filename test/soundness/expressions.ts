import type { Scope } from './program';

export const INTEGER_TYPES = [
  ...['int', 'int', 'int', 'unsigned', 'unsigned', 'size_t', 'long long'],
  ...['short', 'unsigned short', 'signed char', 'unsigned char', 'uint64_t'],
];
const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];
const EDGES = [
  '0',
  '1',
  '-1',
  '127',
  '255',
  '256',
  '65535',
  '0xffffffffu',
  '0x80000000u',
  '(1ull << 32)',
  "'a'",
  '010',
];

export function literal({ random }: Scope): string {
  return random.weighted([
    [8, () => String(random.between(1, 100))],
    [3, () => String(32 * random.between(1, 32))],
    [3, () => random.between(1, 300) + random.pick(['u', 'l', 'ul', 'll'])],
    [1, () => random.pick(EDGES)],
  ]);
}

/** The newest names are the likeliest, so that what a statement writes is soon read. */
export function recent<T>({ random }: Scope, items: readonly T[]): T {
  return random.pick(random.chance(65) ? items.slice(-4) : items);
}

export function simple(scope: Scope): string {
  const { random, values, inputs } = scope;
  if (inputs.length > 0 && random.chance(7)) return random.pick(inputs);
  return values.length > 0 && random.chance(70) ? recent(scope, values)(scope) : literal(scope);
}

/** From 2 to 100, which every type holds. A first value of 0 or less could be a placeholder, which is not listed. */
export function positive(scope: Scope): string {
  if (scope.random.chance(55)) return String(scope.random.between(2, 100));
  return `${expression(scope, 1)} % 50 + 51`;
}

function floating(scope: Scope, depth: number): string {
  const { random } = scope;
  const count = `(${expression(scope, depth)} & 0x1ffffff)`;
  const factor = random.pick(['3.0f', '0.1f', '7.0', '256.0f', '1.1', '(float)12']);
  const rounding = random.pick(['', 'ceil', 'floor', 'ceilf', 'std::ceil', 'round', 'sqrt']);
  return `(long long)${rounding}(${count} ${random.pick(['/', '*', '+'])} ${factor})`;
}

export function condition(scope: Scope, depth = 1): string {
  const { random, inputs } = scope;
  const compared = (left: string, right: string) => `${left} ${random.pick(COMPARISONS)} ${right}`;
  return random.weighted([
    [4, () => compared(expression(scope, depth), simple(scope))],
    [inputs.length > 0 ? 5 : 0, () => compared(random.pick(inputs), String(random.between(-1, 8)))],
    [1, () => `${random.pick(['', '!'])}(${simple(scope)} ${random.pick(['& 1', '% 3'])})`],
    [depth > 0 ? 2 : 0, () => `(${condition(scope, 0)}) ${random.pick(['&&', '||'])} (${condition(scope, 0)})`],
  ]);
}

/** Has no side effects, since C++ leaves the order of operands open. */
export function expression(scope: Scope, depth = 2): string {
  const { random } = scope;
  if (depth <= 0) return `(${simple(scope)})`.replace(/^\(([\w.]+)\)$/, '$1');
  const part = () => expression(scope, depth - random.between(1, 2));
  const divisor = () => (random.chance(70) ? String(random.between(1, 33)) : `(${part()} % 7 + 8)`);
  const type = () => random.pick(INTEGER_TYPES);
  return random.weighted([
    [5, () => expression(scope, 0)],
    [6, () => `(${part()} ${random.pick(['+', '+', '-', '*', '&', '|', '^'])} ${part()})`],
    [3, () => `(${part()} ${random.pick(['/', '%'])} ${divisor()})`],
    [1, () => `(${part()} ${random.pick(['<<', '>>'])} ${random.between(0, 5)})`],
    [1, () => `(${random.pick(['-', '~', '!'])} ${part()})`],
    [2, () => (random.chance(50) ? `(${type()})${part()}` : `static_cast<${type()}>(${part()})`)],
    [2, () => `(${condition(scope, 0)} ? ${part()} : ${part()})`],
    [1, () => `(${condition(scope, 0)})`],
    [1, () => `std::${random.pick(['min', 'max'])}<${type()}>(${part()}, ${part()})`],
    [1, () => floating(scope, depth - 1)],
    [1, () => `(${part()} * sizeof(${random.pick([type(), 'double', 'void *'])}))`],
  ]);
}
