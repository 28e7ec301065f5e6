// Which functions may lead to a launch, judged from their syntax alone.
import { appendTo, memoised } from '../common/collections';
import {
  type Call,
  type FunctionDefinition,
  lastName,
  type Of,
  type Outline,
  type Script,
} from '../frontend/python/ast';
import { configuresKernel, isLaunchingMethod, namesGrid, namesTable } from '../library/python/guesses';

const picksFromTable = ({ object, index }: Of<'subscript'>): boolean =>
  index.kind === 'string' || index.kind === 'constant' || (namesTable(lastName(object)) && !namesGrid(lastName(index)));

/** By its form alone, whatever it calls. */
export function looksLikeLaunch({ callee, args }: Call): boolean {
  if (callee.kind === 'subscript') return callee.index.kind === 'tuple' || !picksFromTable(callee);
  if (callee.kind === 'call' && configuresKernel(lastName(callee))) return true;
  if (isLaunchingMethod(lastName(callee)) || args.some(({ name }) => name === 'block' || name === 'grid')) return true;
  const [grid, block, more] = args.map(({ value }) => value);
  return (
    !!more &&
    [grid!, block!].every((value) => value.kind === 'tuple' || /grid|block|thread|[bt]p[gb]/i.test(lastName(value)))
  );
}

/** At any depth, each before those inside it. */
export const functionsIn = ({ functions }: Outline): FunctionDefinition[] =>
  functions.flatMap((one) => [one, ...functionsIn(one.outline)]);

/** For each name, the functions that mention it. */
export const mentioners = memoised((scripts: readonly Script[]): Map<string, FunctionDefinition[]> => {
  const all = scripts.flatMap(({ outline }) => functionsIn(outline));
  const names = new Set(all.map(({ name }) => name));
  const byName = new Map<string, FunctionDefinition[]>();
  for (const one of all)
    for (const name of one.outline.mentioned) if (names.has(name) && name !== one.name) appendTo(byName, name, one);
  return byName;
});

export const launchersIn = memoised((scripts: readonly Script[]): ReadonlySet<FunctionDefinition> => {
  const all = scripts.flatMap(({ outline }) => functionsIn(outline));
  const found = new Set(all.filter(({ outline }) => outline.calls.some(looksLikeLaunch)));
  const names = new Set<string>();
  for (const { name } of found)
    if (names.size < names.add(name).size) for (const user of mentioners(scripts).get(name) ?? []) found.add(user);
  return found;
});
