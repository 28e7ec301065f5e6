// The tests by which a kernel with one thread an element keeps the threads past the last element from working.
import { memoised } from '../../common/collections';
import { printTerm } from '../../ir/device/print';
import type { Access } from '../../ir/device/statements';
import {
  nodesIn,
  not,
  unwrapped,
  USES_PARAMETER,
  USES_POSITION,
  USES_VARIABLE,
  usesIndex,
  valueOf,
  type Axis,
  type Term,
} from '../../ir/device/terms';
import { sitesOf, type KernelFacts, type Site } from '../../kernel/facts';
import type { Span } from '../../source/source';
import { AXES } from '../wording';

export interface ElementGuard {
  readonly axis: Axis;
  /** The outermost index along the axis that the test reads. */
  readonly by: 'block' | 'thread';
  readonly index: Term;
  readonly bound: Term;
  /** As `i <= n`. `if (i > n) return` is more often off by one than meant, so it is not. */
  readonly isInclusive: boolean;
  readonly span: Span;
  /** The accesses that it governs. */
  readonly sites: readonly Site<Access>[];
}

type Ordering = Pick<ElementGuard, 'index' | 'bound' | 'isInclusive' | 'span'>;

const VARIES = USES_POSITION | USES_VARIABLE;
const usesAxis = (axis: Axis): number => usesIndex('thread', axis) | usesIndex('block', axis);

/** The condition as `index < bound` or `index <= bound`, where only the index differs between threads. */
export function asOrdering(condition: Term): Ordering | undefined {
  const test = condition.kind === 'not' ? condition.operand : condition;
  if (test.kind !== 'operation' || !test.span) return undefined;
  const [index, bound] = test === condition ? [test.left, test.right] : [test.right, test.left];
  const isInclusive = test.operator === '<=' && test === condition;
  return index.uses & VARIES && !(bound.uses & VARIES) ? { index, bound, isInclusive, span: test.span } : undefined;
}

/** Another index that is held against the same bound, or a loop that starts at this one, takes further elements. */
function takesSeveral(facts: KernelFacts, { index, bound }: Ordering, axis: Axis): boolean {
  const [ownIndex, ownBound] = [index, bound].map(spelled);
  const tests = [...nodesIn(facts.conditions)].flatMap((test) =>
    [asOrdering(test) ?? [], asOrdering(not(test)) ?? []].flat(),
  );
  const own = index.uses & USES_POSITION;
  return (
    tests.some(
      (other) =>
        other.index.uses & usesAxis(axis) &&
        spelled(other.bound) === ownBound &&
        spelled(other.index) !== ownIndex &&
        !isNeighbour(other.index, ownIndex!),
    ) ||
    facts.sites.some(({ loops }) =>
      loops.some(({ counters }) => counters.some(({ start }) => !start.buffer && (start.uses & own) === own)),
    )
  );
}

/** A row or column that is cut out of a flat index: the grid is sized for all of them, not for this bound. */
const isFolded = (index: Term): boolean =>
  [...nodesIn([index])].some(
    (node) =>
      node.kind === 'operation' &&
      AXES.some((axis) => node.left.uses & usesIndex('block', axis)) &&
      (['%', '&'].includes(node.operator) || (node.operator === '/' && node.right.uses & USES_PARAMETER)),
  );

/** As the `k` of an unrolled loop over a thread's items. */
const countsFromConstants = (index: Term, { loops }: Site): boolean =>
  [...nodesIn([index])].every(
    (node) =>
      node.kind !== 'variable' ||
      loops.some(({ counters }) => counters.some(({ variable, start }) => variable === node && start.uses === 0)),
  );

/** As `i + 1 < n`, by which a stencil minds the edge. */
function isNeighbour(other: Term, ownIndex: string): boolean {
  const sum = unwrapped(other);
  const distance = sum.kind === 'operation' && '+-'.includes(sum.operator) ? valueOf(sum.right) : undefined;
  return sum.kind === 'operation' && distance !== undefined && distance <= 2 && spelled(sum.left) === ownIndex;
}

const spelled = memoised((term: Term): string => printTerm(term).replace(/[iu]\d\d\(|[()]/g, ''));

export const elementGuardsOf = memoised((facts: KernelFacts): readonly ElementGuard[] => {
  const accesses = facts.isWhole ? sitesOf(facts, 'access') : [];
  const working = accesses.filter(
    ({ effect }) => effect.mode !== 'read' && (effect.address.buffer?.space ?? 'argument') === 'argument',
  );
  return [...new Set(working.flatMap(({ guards }) => guards))].flatMap((condition) => {
    const ordering = asOrdering(condition);
    const sites = accesses.filter(({ guards }) => guards.includes(condition));
    if (!ordering || !countsFromConstants(ordering.index, sites[0]!) || isFolded(ordering.index)) return [];
    const { uses } = ordering.index;
    const blockAxes = AXES.filter((axis) => uses & usesIndex('block', axis));
    const by = blockAxes.length > 0 ? 'block' : 'thread';
    const [axis, another] = by === 'block' ? blockAxes : AXES.filter((one) => uses & usesIndex('thread', one));
    // A test of the thread alone against a constant picks threads, not elements.
    if (axis === undefined || another !== undefined || (by === 'thread' && !(ordering.bound.uses & USES_PARAMETER)))
      return [];
    if (facts.uses & usesIndex('blocks', axis) || takesSeveral(facts, ordering, axis)) return [];
    return { ...ordering, axis, by, sites };
  });
});
