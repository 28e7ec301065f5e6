import { kept } from '../../common/collections';
import { Facts } from '../../domain/facts';
import { assuming, overlap, rangeOf } from '../../domain/ranges';
import {
  type Compound,
  type Operand,
  type Origin,
  type Range,
  type Term,
  type Unknown,
  unknownsIn,
} from '../../domain/terms';
import { type Label, partsOf, type Trace } from '../../domain/trace';
import { Paths } from '../paths/paths';
import { type State, withKnowledge } from '../paths/state';
import { originFrom, withValue } from '../values/arithmetic';
import { type Value, withParts } from '../values/values';

/** Rewrites what a summary says of its parameters into what holds of one call's arguments. */
export class Substitution {
  /** Two numbers that the summary tells apart are one in this call, so it does not hold. */
  comparesItself = false;
  private readonly terms = new Map<Operand, Operand>();
  private readonly traces = new Map<Trace, Trace>();
  private readonly origins = new Map<string, Origin>();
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
      for (const { origin } of unknownsIn(parameter.operand))
        this.origins.set(origin.why, originFrom([argument.trace], origin.why));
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
    let known: Facts | undefined = state.facts;
    // An argument may be a formula, whose own parts are then narrowed too.
    for (const { term, truth } of assumed) if (term) known &&= assuming(known, term, truth);
    for (const [term, range] of facts.all()) {
      const own = this.operand(term) as Term;
      const common: Range | undefined = known && overlap(rangeOf(own, known), range);
      known = common && common.min <= common.max ? known?.with(own, common) : undefined;
    }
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
    if (isConstant || (origin.source === 'device' && from.length === 0)) return term;
    const renewed = this.m.terms.fresh(this.origins.get(origin.why) ?? origin, type, bounds, loose);
    this.terms.set(term, renewed);
    renewed.from = from.map((part) => this.trace(part));
    return renewed;
  }

  private trace(trace: Trace): Trace {
    return kept(this.traces, trace, () => this.rewritten(trace));
  }

  private rewritten(trace: Trace): Trace {
    if (trace.kind === 'input')
      return { ...trace, term: this.unknown(trace.term), from: trace.from.map((part) => this.trace(part)) };
    const argument = trace.kind === 'named' && this.arguments.get(trace.label);
    // A conversion may have given it another value.
    if (argument) return trace.value === null ? argument : withValue(argument, trace.value);
    if (partsOf(trace).every((part) => this.trace(part) === part)) return trace;
    if (trace.kind === 'operation') return { ...trace, operands: trace.operands.map((part) => this.trace(part)) };
    if (trace.kind === 'named')
      return { ...trace, inner: this.trace(trace.inner), pickedBy: trace.pickedBy && this.trace(trace.pickedBy) };
    return trace.kind === 'literal' ? trace : { ...trace, inner: this.trace(trace.inner) };
  }
}
