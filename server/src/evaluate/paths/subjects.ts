import { memoised } from '../../common/collections';
import { ancestry, partsOf, type Trace } from '../../domain/trace';
import { namesCapability, namesGpu } from '../../library/capabilities';
import type { Assumption } from './state';

/** The parts of a condition that it tests. A divisor is not tested, as in `n % threads == 0` or `blocks > 0`. */
function testedParts(trace: Trace): readonly Trace[] {
  const divides = trace.kind === 'operation' && trace.value === null && ['/', '%', 'divide'].includes(trace.operator);
  if (!divides) return partsOf(trace);
  const [dividend, divisor] = trace.operands;
  return divisor?.value === null ? trace.operands : dividend && dividend.value !== null ? [dividend] : [];
}

/** The names of the constants among the traces, by their identities. */
export function constantsAmong(traces: Iterable<Trace>, names = new Map<object, string>()): Map<object, string> {
  for (const part of traces)
    if (part.kind === 'named' && part.value !== null) names.set(part.label.identity, part.label.name);
  return names;
}

/** What a condition is about. */
interface Subjects {
  /** The names of the run-time numbers that went into it. */
  readonly inputs: ReadonlySet<string>;
  /** The name by which it asks what the GPU can do. */
  readonly capability: string | undefined;
  /** The named constants that it tests. */
  readonly constants: ReadonlyMap<object, string>;
}

export const subjectsOf = ({ trace }: Pick<Assumption, 'trace'>): Subjects => subjectsOfTrace(trace);

const subjectsOfTrace = memoised((trace: Trace): Subjects => {
  const inputs = new Set<string>();
  let capability: string | undefined;
  let hasConstant = false;
  for (const part of ancestry(trace)) {
    if (part.kind === 'input') {
      const { name, source } = part.term.origin;
      if (capability === undefined && (source === 'device' || namesCapability(name))) capability = name;
      inputs.add(name);
    } else if (part.kind === 'named') {
      const { name } = part.label;
      hasConstant ||= part.value !== null;
      if (capability === undefined && (part.value === null ? namesCapability : namesGpu)(name)) capability = name;
    }
  }
  return { inputs, capability, constants: constantsAmong(hasConstant ? ancestry(trace, testedParts) : []) };
});

export function capabilityTestedBy(assumptions: readonly Assumption[]): string | undefined {
  const asking = assumptions.find((assumption) => subjectsOf(assumption).capability);
  return asking && subjectsOf(asking).capability;
}
