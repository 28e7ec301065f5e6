/** From the loosest to the tightest. */
const LEVELS = [',', '?', '||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'];
const ASSIGNING = '= += -= *= /= %= <<= >>= &= |= ^=';

/** The level that `?` shares with the assignments, and the only one that groups to the right. */
export const ASSIGNMENT = LEVELS.indexOf('?');

const atLevel = (operators: string, level: number): [string, number][] =>
  operators.split(' ').map((operator) => [operator, level]);

/** The levels of the operators that `#if` takes: all but the assignments. */
export const CONDITION_PRECEDENCE: ReadonlyMap<string, number> = new Map(LEVELS.flatMap(atLevel));

export const PRECEDENCE: ReadonlyMap<string, number> = new Map([
  ...CONDITION_PRECEDENCE,
  ...atLevel(ASSIGNING, ASSIGNMENT),
]);
