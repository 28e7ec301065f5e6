import type { Access } from '../../ir/device/statements';
import { nodesIn, USES_DATA, USES_POSITION, USES_VARIABLE, type Buffer, type Term } from '../../ir/device/terms';
import type { Config } from '../../domain/launch';
import { parametersAmong, sitesOf, touches, type Site } from '../../kernel/facts';
import { Thread } from '../../kernel/thread';
import { groupBy } from '../../common/collections';
import { lastThread } from '../../kernel/outermost';
import { knownLaunch } from './scenarios';
import { unnamed } from '../formulas';

/** The sites that read or write each buffer in a space. */
export function accessesIn({ kernel }: Config, space: Buffer['space']): Map<Buffer, Site<Access>[]> {
  const all = kernel?.facts ? sitesOf(kernel.facts, 'access') : [];
  return groupBy(
    all.filter((site) => touches(site) && site.effect.address.buffer?.space === space),
    ({ effect }) => effect.address.buffer!,
  );
}

/**
 * Whether some thread comes to the site. A test of the index is passed by some. A flag may well be off whenever the
 * launch is like this, unless `anyFlag` says that the launch cannot depend on it.
 */
export function isReached(config: Config, site: Site, anyFlag = false): boolean {
  const launch = knownLaunch(config);
  const isFree = (path: string): boolean => {
    const given = config.kernel?.arguments[path];
    const input = given?.kind === 'number' ? unnamed(given.size.formula) : undefined;
    return input?.kind === 'input' && input.source === 'data' && !input.guarded && !input.excludesZero;
  };
  const mayHold = (guard: Term): boolean =>
    (guard.uses & (USES_POSITION | USES_VARIABLE)) !== 0 ||
    (anyFlag && !(guard.uses & USES_DATA) && [...parametersAmong(nodesIn([guard]))].every(isFree));
  return [new Thread(launch), lastThread(launch)].some(
    (thread) =>
      thread.reaches(site) !== 0 && site.guards.every((guard) => thread.valueOf(guard) === 1 || mayHold(guard)),
  );
}
