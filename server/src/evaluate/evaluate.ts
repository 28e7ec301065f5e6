import { groupBy } from '../common/collections';
import { mentionsAny, mentionsOf } from '../semantics/syntax-queries';
import type { Declaration, Initializer, TypeSyntax } from '../syntax/ast';
import type { TokenRange } from '../syntax/token';
import { MAX_CONFIGS } from './budgets';
import { configsOf } from './configs';
import { Entries } from './entries';
import type { Launch } from './launch';
import type { Evaluation, EvaluationRequest } from './request';
import { Session } from './session';
import { lastCheckIn, looseOwners, namesBesideChecks, type Site, sitesIn } from './sites';
import { LAUNCH_NAMES } from './unit-index';

const contains = (outer: TokenRange, inner: TokenRange): boolean =>
  outer.tokens === inner.tokens && outer.from <= inner.from && inner.to <= outer.to;

/** A macro may repeat its argument, and with it a launch, which is still one launch to the user. */
const placeOf = ({ at, kernelText }: Site): string => `${at.file.path}:${at.start} ${kernelText}`;

const mayRunCode = (type: TypeSyntax, init: Initializer): boolean =>
  init.kind === 'arguments' ||
  init.value.kind === 'call' ||
  init.value.kind === 'construct' ||
  (init.value.kind === 'braces' && (type.kind === 'const-type' ? type.inner : type).kind === 'named-type');

/** Finds a unit's launches and the ways in which each runs on the target. */
export function evaluateUnit(request: EvaluationRequest): Evaluation {
  const session = new Session(request);
  const { index, coverage, notes } = session;
  const entries = new Entries(session);
  const loose = looseOwners(request.unit.declarations);
  // What initialises a global runs before `main`, unseen.
  for (const declaration of index.initialised) {
    if (!declaration.init || loose.includes(declaration)) continue;
    if (index.launches(declaration)) coverage.lose(declaration);
    if (mayRunCode(declaration.type, declaration.init))
      for (const name of mentionsOf(declaration)) coverage.functionEscaped(name);
  }
  entries.run();
  for (const owner of loose) entries.runGlobal(owner);

  const functions = index.definitions.filter(
    ({ body, declaration }) => !entries.skipped.has(declaration) && mentionsAny(body, LAUNCH_NAMES),
  );
  const sites = [...functions.map(({ declaration }) => declaration), ...loose].flatMap(sitesIn);
  const lostCode = [...coverage.lostCode].filter((code) => mentionsAny(code, LAUNCH_NAMES));
  for (const site of sites) if (lostCode.some((code) => contains(code, site.node))) entries.runOrphan(site);

  const observed = groupBy(session.observations, ({ node }) => node);
  const checkedByCallers = namesBesideChecks(index);
  const lastChecks = new Map<Declaration, number>();
  const launches = [...groupBy(sites, placeOf).values()].flatMap(([site, ...copies]): Launch[] => {
    if (!site) return [];
    const { node, owner, resultUsed, ...written } = site;
    const { configs, complete } = configsOf(
      session,
      [site, ...copies].flatMap((one) => observed.get(one.node) ?? []),
    );
    if (!complete)
      notes.set(node, {
        span: site.at,
        message: `A launch runs in more than ${MAX_CONFIGS} ways, which is the limit; not all are listed.`,
      });
    if (!lastChecks.has(owner)) lastChecks.set(owner, lastCheckIn(owner, index, checkedByCallers));
    return [{ ...written, checked: resultUsed || (lastChecks.get(owner) ?? -1) >= node.to, configs }];
  });
  return { launches, notes: [...notes.values()] };
}
