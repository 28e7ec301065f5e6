// Accesses past the end of a buffer whose size is known, as a number or from the same inputs.
import { USES_DATA, type Term } from '../../ir/device/terms';
import type { Access } from '../../ir/device/statements';
import type { Config, Size } from '../../domain/launch';
import { nodesBehind, type Site } from '../../kernel/facts';
import type { Thread } from '../../kernel/thread';
import { outermostThreads } from '../../kernel/outermost';
import { type Scenario, type Failing, areSame, findFailure } from './scenarios';

export interface Overrun {
  readonly site: Site<Access>;
  /** In elements of the access's type, or of the array's row that it leaves. */
  readonly index: number;
  readonly length: number;
  /** Its index among all the threads along x. */
  readonly thread: number;
}

function overrunAt(site: Site<Access>, thread: Thread, room: number): Overrun | undefined {
  const { address, bytes, subscripts } = site.effect;
  const found = (index: number, length: number): Overrun => {
    const position = thread.get('block', 0) * thread.get('threads', 0) + thread.get('thread', 0);
    return { site, index, length, thread: position };
  };
  // An unsigned index that has wrapped lies before the start, which a test of the data may well rule out.
  const isPast = (index: number, length: number): boolean => index >= length && index < 2 ** 31;
  for (const { index, length } of subscripts)
    if (length !== undefined && isPast(thread.valueOf(index), length)) return found(thread.valueOf(index), length);
  if (bytes === undefined) return undefined;
  const [index, length] = [Math.floor(thread.valueOf(address) / bytes), Math.floor(room / bytes)];
  return thread.valueOf(address) + bytes > room && isPast(Math.max(index, length), length)
    ? found(Math.max(index, length), length)
    : undefined;
}

function tryAccess(site: Site<Access>, scenario: Scenario, room: number): Overrun | 'holds' | 'idle' {
  let outcome: Overrun | 'holds' | 'idle' = 'idle';
  for (const thread of outermostThreads(site, scenario)) {
    thread.visit(site, 'ends', (isCertain) => {
      const overrun = isCertain ? overrunAt(site, thread, room) : undefined;
      if (outcome === 'idle' && !overrun) outcome = 'holds';
      if (overrun && (typeof outcome === 'string' || overrun.index > outcome.index)) outcome = overrun;
    });
    if (typeof outcome !== 'string') break;
  }
  return outcome;
}

/** A buffer's bytes, and how many of them lie before the kernel's pointer. */
interface Room {
  readonly bytes: Size | number | undefined;
  readonly offset: number;
}

export function firstOverrun(
  config: Config,
  sites: readonly Site<Access>[],
  room: Room,
  counts: 'any' | 'round',
): Failing<Overrun> | undefined {
  for (const site of sites) {
    const failing = findOverrun(config, site, room, counts);
    if (failing) return failing;
  }
  return undefined;
}

function findOverrun(
  config: Config,
  site: Site<Access>,
  room: Room,
  counts: 'any' | 'round',
): Failing<Overrun> | undefined {
  const { bytes = NaN, offset } = room;
  const { address, subscripts } = site.effect;
  const isKnown = (term: Term): boolean => !(term.uses & USES_DATA);
  if (!site.guards.every(mayBeKnown) || !(isKnown(address) || subscripts.some(({ index }) => isKnown(index))))
    return undefined;
  if (typeof bytes === 'object' && bytes.doubt) return undefined;
  const question = { nodes: nodesBehind(site), room: typeof bytes === 'object' ? [bytes] : [], isRelation: areSame };
  const trial = (scenario: Scenario) =>
    tryAccess(
      site,
      scenario,
      (typeof bytes === 'object' ? (bytes.value ?? scenario.valueOf(bytes.formula)) : bytes) - offset,
    );
  return findFailure(config, question, trial, counts);
}

const mayBeKnown = ({ kind }: Term): boolean => kind !== 'unknown';

export const VERBS = { read: 'reads', write: 'writes', update: 'writes', lend: 'passes on' } as const;
