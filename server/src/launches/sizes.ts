import { attached } from '../common/attached';
import { kept, memoised } from '../common/collections';
import { type Doubt, doubt } from '../domain/doubt';
import { NO_FACTS } from '../domain/facts';
import type { Formula, Input } from '../domain/formula';
import { describeInput, lostInput } from '../domain/inputs';
import type { Argument, Size } from '../domain/launch';
import { onlyValue, rangeOf } from '../domain/ranges';
import { type Unknown, unknownsIn } from '../domain/terms';
import { firstInput, type Label, partsOf, type Trace } from '../domain/trace';
import type { EvaluatedUnit } from '../evaluate/findings/findings';
import type { State } from '../evaluate/paths/state';
import { subjectsOf } from '../evaluate/paths/subjects';
import { type Int, suffixOf } from '../evaluate/values/values';
import type { Expression } from '../frontend/cpp/ast';
import { sharedSpanOf, siteOf, spanOf, spellingOf } from '../frontend/cpp/locate';
import { namesExtent } from '../library/names';
import type { Span } from '../source/source';
import type { Token, TokenRange } from '../source/token';

export type Path = Pick<State, 'facts' | 'assumptions'>;

const MAX_FORMULA_NODES = 150;
const MAX_FORMULA_DEPTH = 40;

/** Text that the user can see: not that of the prelude or of a `-D` flag. */
const isVisible = (span: Span | undefined): span is Span => span !== undefined && !span.file.path.startsWith('<');

// The many configurations of a launch share their spans.
const sharedSpellingOf = memoised(spellingOf);

export const visibleSpelling = (range: TokenRange | undefined): Span | undefined => {
  const span = range && sharedSpellingOf(range);
  return isVisible(span) ? span : undefined;
};

/** Where the tokens themselves are spelled: for a macro's value, its `#define` body rather than its use. */
const ownSpelling = memoised((range: TokenRange): Span | undefined => {
  const [first, last] = [range.tokens[range.from], range.tokens[range.to - 1]];
  if (!isVisible(first) || first.file !== last?.file || last.end <= first.start) return undefined;
  const isPasted = first === last && first.file.text.slice(first.start, first.end) !== first.text;
  return isPasted ? undefined : { file: first.file, start: first.start, end: last.end };
});

/** The parentheses around a number may be those of a macro's `(b)`, and so be spelled far from it. */
const spellingOfNumber = memoised((range: TokenRange): Span | undefined => {
  const { tokens, from, to } = range;
  const isWrapped = tokens[from]?.text === '(' && tokens[to - 1]?.text === ')';
  return isWrapped ? spellingOfNumber({ tokens, from: from + 1, to: to - 1 }) : ownSpelling(range);
});

/** The consecutive expressions that make up one argument of a launch. */
export function argumentOf(nodes: readonly TokenRange[]): Argument {
  const [first] = nodes;
  if (!first) throw new Error('an argument needs an expression');
  const range =
    nodes.length === 1 ? first : { tokens: first.tokens, from: first.from, to: nodes.at(-1)?.to ?? first.to };
  const span = sharedSpanOf(range);
  const spelling = sharedSpellingOf(range);
  return {
    span,
    editable:
      spelling?.file === span.file && spelling.start === span.start && spelling.end === span.end ? spelling : undefined,
  };
}

const isToken = (at: Label['at']): at is Token => 'kind' in at && 'spaceBefore' in at;

function spanOfLabel({ at }: Label): Span {
  if ('tokens' in at) return sharedSpanOf(at);
  return isToken(at) && at.expansion && !isVisible(at) ? siteOf(at) : at;
}

/** What the formulas of a unit have in common. */
class Shared {
  /** A constant's formula is the same on every path. */
  readonly constants = new Map<Trace, Formula>();
  private readonly ids = new Map<string, number>();

  /** It goes by the name, and by how many others of that name the path has had, so that paths get equal formulas. */
  idOf(name: string, earlier: number): number {
    return kept(this.ids, `${earlier} ${name}`, () => this.ids.size);
  }
}

const sharedIn = attached((_: EvaluatedUnit) => new Shared());
const inputsOn = attached((_: Path) => new Map<Unknown | Trace, Input>());

class FormulaBuilder {
  private nodesLeft = MAX_FORMULA_NODES;

  constructor(
    private readonly unit: EvaluatedUnit,
    private readonly path: Path,
    private readonly shared = sharedIn(unit),
  ) {}

  /** A trace stands for a part that has no formula. */
  private input(source: Unknown | Trace): Input {
    const inputs = inputsOn(this.path);
    return kept(inputs, source, () => {
      const input = 'origin' in source ? this.describeInput(source) : lostInput(0);
      let earlier = 0;
      inputs.forEach(({ name }) => (earlier += Number(name === input.name)));
      return { ...input, id: this.shared.idOf(input.name, earlier) };
    });
  }

  private describeInput(term: Unknown): Input {
    const { name, isUnseen, source } = term.origin;
    const { facts, assumptions } = this.path;
    return describeInput(term, {
      facts,
      assumptions,
      source: isUnseen && namesExtent(name) ? 'data' : source,
      remainderTested: this.unit.findings.remainders.has(term),
      wentInto: ({ trace }) => subjectsOf(trace).inputs.includes(name),
    });
  }

  private summary(trace: Trace): Formula {
    return trace.value === null ? this.input(trace) : { kind: 'literal', value: trace.value, span: undefined };
  }

  build(trace: Trace, depth = 0): Formula {
    const shared = trace.value === null ? undefined : this.shared.constants.get(trace);
    const formula = shared ?? this.convert(trace, depth);
    if (!shared && trace.value !== null && this.nodesLeft > 0) this.shared.constants.set(trace, formula);
    return formula;
  }

  private convert(trace: Trace, depth: number): Formula {
    if (trace.kind === 'literal')
      return { kind: 'literal', value: trace.value, span: trace.node && spellingOfNumber(trace.node) };
    if (trace.kind === 'input') {
      const { converts } = trace.term.origin;
      return converts && depth < MAX_FORMULA_DEPTH ? this.build(converts, depth + 1) : this.input(trace.term);
    }
    if (this.nodesLeft-- <= 0 || depth > MAX_FORMULA_DEPTH) return this.summary(trace);
    const { value } = trace;
    if (trace.kind === 'operation') {
      const { operator, nodes } = trace;
      if (operator === 'other') return this.summary(trace);
      const spans = operator === '/' ? nodes?.map(visibleSpelling) : undefined;
      const operandSpans = spans?.every(isVisible) ? spans : undefined;
      return {
        kind: 'operation',
        value,
        operator,
        operands: partsOf(trace).map((part) => this.build(part, depth + 1)),
        operandSpans,
      };
    }
    const built = this.build(trace.inner, depth + 1);
    const inner: Formula =
      built.value === value || value === null || built.kind === 'input' ? built : { ...built, value };
    if (trace.kind !== 'named') return inner;
    const { name, role, expression } = trace.label;
    const span = spanOfLabel(trace.label);
    return isVisible(span)
      ? {
          kind: 'named',
          value,
          name,
          member: trace.member.map(suffixOf).join(''),
          role,
          span,
          spelling: role === 'macro' ? expression && ownSpelling(expression) : visibleSpelling(expression),
          inner,
        }
      : inner;
  }
}

export function sizeOf(unit: EvaluatedUnit, { operand, trace }: Int, path: Path, given?: Doubt): Size {
  const range = rangeOf(operand, path.facts);
  const value = onlyValue(range);
  const min = Number(range.min);
  const max = Number(range.max);
  if (value === undefined) {
    const whyUnknown = (firstInput(trace) ?? unknownsIn(operand)[0])?.origin.why ?? 'it is computed at run time';
    return { value: null, min, max, formula: new FormulaBuilder(unit, path).build(trace), whyUnknown, doubt: given };
  }
  const learned = onlyValue(rangeOf(operand, NO_FACTS)) === undefined;
  return {
    value: Number(value),
    min,
    max,
    formula:
      typeof operand === 'bigint'
        ? new FormulaBuilder(unit, path).build(trace)
        : { kind: 'literal', value: Number(value), span: undefined },
    whyUnknown: undefined,
    doubt: learned ? doubt('guard', 'the value is known only from a condition on the way') : given,
  };
}

export const argumentOrLaunch = (nodes: readonly Expression[], launch: TokenRange): Argument =>
  nodes.length > 0 ? argumentOf(nodes) : { span: spanOf(launch), editable: undefined };
