import { attached } from '../../common/attached';
import { ancestry, partsOf, type Trace } from '../../domain/trace';
import { oncePerName } from '../../library/by-name';
import { namesCapability, namesGpu } from '../../library/capabilities';
import type { Assumption } from './state';

const divides = (trace: Trace): trace is Trace & { kind: 'operation' } =>
  trace.kind === 'operation' &&
  trace.value === null &&
  (trace.operator === '/' || trace.operator === '%' || trace.operator === 'divide');

/** The parts of a condition that it tests. A divisor is not tested, as in `n % threads == 0` or `blocks > 0`. */
function testedParts(trace: Trace): readonly Trace[] {
  if (!divides(trace)) return partsOf(trace);
  const [dividend, divisor] = trace.operands;
  return divisor?.value === null ? trace.operands : dividend && dividend.value !== null ? [dividend] : [];
}

/** The names of the constants among the traces, by their identities. */
export function constantsAmong(traces: Iterable<Trace>, names = new Map<object, string>()): Map<object, string> {
  for (const part of traces)
    if (part.kind === 'named' && part.value !== null) names.set(part.label.identity, part.label.name);
  return names;
}

/** Without the arguments of a call or an index. */
const identifiersIn = oncePerName(
  (name): readonly string[] => name.replace(/[([].*/s, '').match(/[A-Za-z_]\w*/g) ?? [],
);

const NO_CONSTANTS: ReadonlyMap<object, string> = new Map();

/** What a condition is about. A long function assumes hundreds, so each is walked once. */
class Subjects {
  /** The names of the run-time numbers that went into it. */
  readonly inputs: string[] = [];
  /** The name by which it asks what the GPU can do. */
  readonly capability: string | undefined;
  /** The named constants that it tests. */
  readonly constants: ReadonlyMap<object, string>;
  /** As in `works[threads]`, which may hold a verdict on its index. */
  readonly looksUp: boolean = false;
  private readonly unknownVariables: string[] = [];
  private words: readonly string[] | undefined;

  constructor(trace: Trace) {
    const parts = ancestry(trace);
    let [hasConstant, hasDivisor] = [false, false];
    for (const part of parts) {
      if (part.kind === 'input') {
        const { name, source } = part.term.origin;
        if (this.capability === undefined && (source === 'device' || namesCapability(name))) this.capability = name;
        this.looksUp ||= source === 'data' && part.from.length > 0;
        if (!this.inputs.includes(name)) this.inputs.push(name);
      } else if (part.kind === 'named') {
        const { name } = part.label;
        if (this.capability === undefined && (part.value === null ? namesCapability : namesGpu)(name))
          this.capability = name;
        this.looksUp ||= part.pickedBy !== undefined;
        if (part.value === null) this.unknownVariables.push(name);
        else hasConstant = true;
      } else hasDivisor ||= divides(part);
    }
    this.constants = hasConstant ? constantsAmong(hasDivisor ? ancestry(trace, testedParts) : parts) : NO_CONSTANTS;
  }

  /** The variables and members whose unknown values went into it. */
  get namesRead(): readonly string[] {
    return (this.words ??= [...new Set([...this.unknownVariables, ...this.inputs].flatMap(identifiersIn))]);
  }
}

export const subjectsOf = attached((condition: Trace) => new Subjects(condition));

export function capabilityTestedBy(assumptions: readonly Assumption[]): string | undefined {
  const asking = assumptions.find(({ trace }) => subjectsOf(trace).capability);
  return asking && subjectsOf(asking.trace).capability;
}
