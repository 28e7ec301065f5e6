import type { Initializer, TypeSyntax } from '../../frontend/cpp/ast';
import { mentionsAny, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { codeInHead } from '../../frontend/cpp/semantics/walk';
import { contains } from '../../source/token';
import { guessedSite, looseOwners, type Site, sitesIn } from '../../survey/sites';
import { LAUNCH_NAMES } from '../../survey/unit-index';
import { JOINED_STEPS } from '../budgets';
import type { Machine } from '../machine';
import { Entries } from './entries';

const mayRunCode = (type: TypeSyntax, init: Initializer): boolean =>
  init.kind === 'arguments' ||
  init.value.kind === 'call' ||
  init.value.kind === 'construct' ||
  (init.value.kind === 'braces' && (type.kind === 'const-type' ? type.inner : type).kind === 'named-type');

/** Runs all that leads to a launch, and gives the places of the launches. */
export function runUnit(m: Machine): Site[] {
  const { index, request } = m;
  const { coverage, guessedLaunches } = m.findings;
  const entries = new Entries(m);
  const loose = looseOwners(request.unit.declarations);
  // What initialises a global runs before `main`, unseen.
  for (const declaration of index.initialised) {
    if (!declaration.init || loose.includes(declaration)) continue;
    if (index.launches(declaration)) coverage.lose(declaration);
    if (mayRunCode(declaration.type, declaration.init))
      for (const name of mentionsOf(declaration)) coverage.functionEscaped(name);
  }
  entries.run();
  // It may have missed calls, so it counts for nothing.
  if (request.caller && m.steps > JOINED_STEPS) return [];
  for (const owner of loose) entries.runGlobal(owner);

  const functions = index.definitions.filter(({ body, declaration }) => {
    // Only bodies count for what leads to a launch, so one in a head may run unseen.
    const inHead = codeInHead(declaration).filter((code) => mentionsAny(code, LAUNCH_NAMES));
    for (const code of inHead) coverage.lose(code);
    return !entries.skipped.has(declaration) && (inHead.length > 0 || mentionsAny(body, LAUNCH_NAMES));
  });
  const sites = [...functions.map(({ declaration }) => declaration), ...loose].flatMap(sitesIn);
  const lostCode = [...coverage.lostCode].filter((code) => mentionsAny(code, LAUNCH_NAMES));
  for (const site of sites) if (lostCode.some((code) => contains(code, site.node))) entries.runOrphan(site);

  const guessed = [...guessedLaunches].flatMap(([call, { kernel, owner }]) =>
    owner ? guessedSite(call, kernel, owner) : [],
  );
  return [...sites, ...guessed];
}
