// From the numbers on a path to the sizes that rules read.
import { doubt } from '../../domain/doubt';
import { NO_FACTS } from '../../domain/facts';
import type { Formula, Input } from '../../domain/formula';
import { describeInput } from '../../domain/inputs';
import type { Size } from '../../domain/launch';
import { onlyValue, rangeOf } from '../../domain/ranges';
import { unknownsIn } from '../../domain/terms';
import { literal } from '../numbers';
import { type Assumption, assumptionsOf, type Path, simplified, START } from '../paths';
import { finallyBehind } from '../subjects';
import { Unknowns } from '../unknowns';
import type { Int } from '../values';

/** One arrival at a launch, with the inputs as its conditions leave them. */
export class Sizer {
  readonly assumptions: readonly Assumption[];
  private readonly described = new Map<Formula, Formula>();
  private readonly inputs = new Map<number, Input>();

  constructor(
    private readonly unknowns: Unknowns,
    private readonly path: Path,
  ) {
    this.assumptions = assumptionsOf(path, START, MAX_ASSUMPTIONS).flatMap((one) => simplified(one, path.facts));
  }

  private input(placeholder: Input): Input {
    const { unknowns, assumptions } = this;
    const { id } = placeholder;
    const term = unknowns.inputs.get(id);
    if (!term) return placeholder;
    if (!this.inputs.has(id)) {
      const wentInto = (assumption: Assumption): boolean =>
        finallyBehind(unknowns)(assumption.term).some((node) => node.kind === 'input' && node.id === id);
      const context = {
        facts: this.path.facts,
        assumptions,
        source: term.origin.source,
        remainderTested: unknowns.hasRemainderTaken(id),
        wentInto,
      };
      this.inputs.set(id, describeInput(term, context));
    }
    return this.inputs.get(id)!;
  }

  private describe(formula: Formula): Formula {
    if (formula.kind === 'input') return this.input(formula);
    if (formula.value !== null) return formula;
    if (!this.described.has(formula)) {
      const described =
        formula.kind === 'named'
          ? { ...formula, inner: this.describe(formula.inner) }
          : { ...formula, operands: formula.operands.map((part) => this.describe(part)) };
      this.described.set(formula, described);
    }
    return this.described.get(formula)!;
  }

  sizeOf({ operand, formula }: Pick<Int, 'operand' | 'formula'>): Size {
    const range = rangeOf(operand, this.path.facts);
    const [min, max] = [Number(range.min), Number(range.max)];
    if (typeof operand === 'bigint') return { value: min, min, max, formula, whyUnknown: undefined, doubt: undefined };
    if (range.min === range.max) {
      const isLearned = onlyValue(rangeOf(operand, NO_FACTS)) === undefined;
      return {
        value: min,
        min,
        max,
        formula: literal(min),
        whyUnknown: undefined,
        doubt: isLearned ? doubt('guard', 'the value is known only from a condition on the way') : undefined,
      };
    }
    return {
      value: null,
      min,
      max,
      formula: this.describe(formula),
      whyUnknown: unknownsIn(operand)[0]?.origin.why ?? 'it is computed at run time',
      doubt: undefined,
    };
  }
}

const MAX_ASSUMPTIONS = 64;
