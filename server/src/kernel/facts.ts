// What a kernel does, over its parameters and its thread's indices. It holds for every launch, and is plain data.
import { type Access, type Effect, termsOf } from '../ir/device/statements';
import { partsOf, type Term, type Variable } from '../ir/device/terms';

/** A variable that a loop changes. */
export interface Counter {
  readonly variable: Variable;
  readonly start: Term;
  /** Its value in the next iteration. */
  readonly next: Term;
}

export interface Loop {
  readonly counters: readonly Counter[];
  /** All of these hold where an iteration is followed by another. */
  readonly repeats: readonly Term[];
}

/** An effect, and when it comes about. */
export interface Site<Own extends Effect = Effect> {
  readonly effect: Own;
  /** All of these hold. */
  readonly guards: readonly Term[];
  /** Outermost first. */
  readonly loops: readonly Loop[];
}

export interface KernelFacts {
  readonly sites: readonly Site[];
  /** All that it branches on. */
  readonly conditions: readonly Term[];
  /** The `uses` of all that it computes. */
  readonly uses: number;
  /** False if part of it was not understood, so that it may do more than the sites tell. */
  readonly isWhole: boolean;
}

export const sitesOf = <Kind extends Effect['kind']>({ sites }: KernelFacts, kind: Kind) =>
  sites.filter((site): site is Site<Extract<Effect, { kind: Kind }>> => site.effect.kind === kind);

export const touches = ({ effect }: Site<Access>): boolean => effect.mode !== 'lend';

/** All that decides whether these effects come about, and how. Sites share most of their guards and loops. */
export function nodesBehind(...sites: readonly Site[]): Set<Term> {
  const nodes = new Set<Term>();
  const counters = new Map<Term, Counter>();
  const passed = new Set<object>();
  const isNew = (part: object): boolean => passed.size < passed.add(part).size;
  for (const { effect, guards, loops } of sites) {
    for (const term of termsOf(effect)) nodes.add(term);
    if (isNew(guards)) for (const guard of guards) nodes.add(guard);
    for (const loop of loops.filter(isNew)) {
      for (const term of loop.repeats) nodes.add(term);
      for (const counter of loop.counters) counters.set(counter.variable, counter);
    }
  }
  for (const node of nodes) {
    for (const part of partsOf(node)) nodes.add(part);
    const counter = counters.get(node);
    if (counter) nodes.add(counter.start).add(counter.next);
  }
  return nodes;
}

/** The paths of the parameters among the nodes, pointers included. */
export function parametersAmong(nodes: Iterable<Term>): Set<string> {
  const paths = new Set<string>();
  for (const node of nodes) {
    const path = node.kind === 'parameter' ? node.path : node.buffer?.path;
    if (path !== undefined) paths.add(path);
  }
  return paths;
}

export const usesDynamicShared = (facts: KernelFacts): boolean =>
  sitesOf(facts, 'access').some(({ effect }) => effect.address.buffer?.space === 'dynamic shared');
