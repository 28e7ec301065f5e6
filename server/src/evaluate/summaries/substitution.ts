import { kept } from '../../common/collections';
import type { Facts } from '../../domain/facts';
import { narrowed } from '../../domain/ranges';
import { type Compound, type Operand, type Origin, type Term, type Unknown, unknownsIn } from '../../domain/terms';
import { asPicked, type Label, partsOf, type Trace } from '../../domain/trace';
import type { Paths } from '../paths/paths';
import { type State, withKnowledge } from '../paths/state';
import { originFrom, withValue } from '../values/arithmetic';
import { type Value, withParts } from '../values/values';

const TRACES_PER_STEP = 4;

/** Rewrites what a summary says of its parameters into what holds of one call's arguments. */
export class Substitution {
  /** Two numbers that the summary tells apart are one in this call, so it does not hold. */
  comparesItself = false;
  private rewrites = 0;
  private readonly terms = new Map<Operand, Operand>();
  private readonly traces = new Map<Trace, Trace>();
  private readonly origins = new Map<string, { own: Origin; given: Origin }>();
  private readonly arguments = new Map<Label, Trace>();

  constructor(
    private readonly m: Paths,
    parameters: readonly Value[],
    given: readonly Value[],
  ) {
    parameters.forEach((parameter, i) => {
      const argument = given[i];
      if (parameter.kind !== 'int' || parameter.trace.kind !== 'named' || argument?.kind !== 'int') return;
      this.arguments.set(parameter.trace.label, argument.trace);
      this.terms.set(parameter.operand, argument.operand);
      this.traces.set(parameter.trace.inner, argument.trace);
      for (const { origin } of unknownsIn(parameter.operand))
        this.origins.set(origin.why, { own: origin, given: originFrom([argument.trace], origin.why) });
    });
  }

  value(value: Value): Value {
    switch (value.kind) {
      case 'int':
        return { kind: 'int', type: value.type, operand: this.operand(value.operand), trace: this.trace(value.trace) };
      case 'float':
        return { kind: 'float', type: value.type, trace: this.trace(value.trace) };
      case 'aggregate': {
        const parts = new Map([...value.parts].map(([key, part]) => [key, this.value(part)]));
        return { ...withParts(value, parts), rest: value.rest === 'zero' ? 'zero' : this.unknown(value.rest) };
      }
      default:
        return value;
    }
  }

  /** The state with what one way through the function has learned. Undefined if the arguments rule that way out. */
  knowing(state: State, { facts, assumptions }: State): State | undefined {
    const assumed = assumptions.map(({ term, truth, trace, failure }) => ({
      term: term && (this.operand(term) as Term),
      truth,
      trace: this.trace(trace),
      failure,
    }));
    // Only the facts hold together. Where ways have met, the assumptions are those of any of them.
    let known: Facts | undefined = state.facts;
    for (const [term, range] of facts.all()) known &&= narrowed(known, this.operand(term), range);
    return (
      known && withKnowledge(state, known, assumed.length > 0 ? state.assumptions.concat(assumed) : state.assumptions)
    );
  }

  private operand(operand: Operand): Operand {
    if (typeof operand === 'bigint') return operand;
    return kept(this.terms, operand, () =>
      operand.operator === 'unknown' ? this.renewed(operand) : this.rebuilt(operand),
    );
  }

  private rebuilt({ operator, type, left, right }: Compound): Term {
    const [a, b] = [this.operand(left), this.operand(right)];
    this.comparesItself ||= a === b && (operator === '==' || operator === '<');
    // As arithmetic spells it, so that the caller's own tests are the same terms.
    const swaps = operator === '==' && typeof a !== 'bigint' && typeof b !== 'bigint' && a.id > b.id;
    return this.m.terms.compound(operator, type, swaps ? b : a, swaps ? a : b);
  }

  /** For one that is no parameter. */
  private unknown(term: Unknown): Unknown {
    return kept(this.terms, term, () => this.renewed(term)) as Unknown;
  }

  /** What the run could not know is another unknown in each call, unless the GPU or the compiler fixes it. */
  private renewed(term: Unknown): Unknown {
    const { origin, type, bounds, loose, isConstant, from } = term;
    const isFixed = isConstant || origin.source === 'device' || origin.source === 'status';
    if (isFixed && this.m.terms.isNamed(term)) return term;
    const renewed = this.m.terms.fresh(this.originOf(origin), type, bounds, loose);
    renewed.isConstant = isConstant;
    this.terms.set(term, renewed);
    renewed.from = from.map((part) => this.trace(part));
    return renewed;
  }

  /** What is unknown because a parameter is, is unknown for the argument's reason. */
  private originOf(origin: Origin): Origin {
    const { own, given } = this.origins.get(origin.why) ?? {};
    if (!own || !given) return origin;
    return { ...origin, name: origin.name === own.name ? given.name : origin.name, why: given.why, want: given.want };
  }

  private trace(trace: Trace): Trace {
    return kept(this.traces, trace, () => this.rewritten(trace));
  }

  private rewritten(trace: Trace): Trace {
    // Summaries within summaries can double in size at each level.
    if (++this.rewrites % TRACES_PER_STEP === 0) this.m.step();
    if (trace.kind === 'input')
      return { ...trace, term: this.unknown(trace.term), from: trace.from.map((part) => this.trace(part)) };
    const argument = trace.kind === 'named' && this.arguments.get(trace.label);
    if (argument) {
      // A conversion may have given it another value.
      const converted = trace.value === null ? argument : withValue(argument, trace.value);
      return trace.pickedBy ? asPicked(converted, this.trace(trace.pickedBy)) : converted;
    }
    if (partsOf(trace).every((part) => this.trace(part) === part)) return trace;
    if (trace.kind === 'operation') return { ...trace, operands: trace.operands.map((part) => this.trace(part)) };
    if (trace.kind === 'named')
      return { ...trace, inner: this.trace(trace.inner), pickedBy: trace.pickedBy && this.trace(trace.pickedBy) };
    return trace.kind === 'literal' ? trace : { ...trace, inner: this.trace(trace.inner) };
  }
}
