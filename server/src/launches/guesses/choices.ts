import { appendTo, groupBy, memoised } from '../../common/collections';
import { hasArmHost } from '../../gpu/host';
import type { SourceFile, Span } from '../../source/source';
import type { Guess } from '../../domain/launch';
import { changeBetween } from '../../frontend/cpp/edits/text-change';
import type { Conditional, Unit } from '../../frontend/cpp/unit';
import { PROCESSOR_MACROS } from '../../library/host';
import { isOfDevicePass, isOfOtherPlatform, isOfProject, isOfToolchain } from '../../library/macro-names';
import { isSystemHeader } from '../../library/system-headers';
import type { EvaluationRequest } from '../../evaluate/request';
import { effectsOf } from './skipped-code';

/** What decided which text was read: an `#if`, or the search that found a header. */
export type Choice = Conditional | SourceFile;

export const isConditional = (choice: Choice): choice is Conditional => 'tested' in choice;

export const encloses = (outer: Span, inner: Span): boolean =>
  outer.file === inner.file && outer.start <= inner.start && inner.start < outer.end;

export const lacksOwnHeader = ({ missingHeaders }: Unit): boolean =>
  missingHeaders.some(({ name }) => !isSystemHeader(name));

/** The choices that preprocessing made in one unit, and which of them the real build may make otherwise. */
export class Choices {
  private readonly byFile: ReadonlyMap<SourceFile, readonly Conditional[]>;
  private byName: Map<string, Conditional[]> | undefined;
  private readonly lacksHeader: boolean;
  /** The macros whose tests lead to an `#error`, and which the build therefore has otherwise. */
  readonly refuted: ReadonlySet<string>;
  private readonly guesses = new Map<Choice, readonly Guess[]>();
  private readonly aroundFiles = new Map<SourceFile, readonly Choice[]>();
  private readonly changeTo = memoised((later: SourceFile) => changeBetween(this.request.unit.main, later));

  constructor(private readonly request: EvaluationRequest) {
    const { unit } = request;
    this.byFile = groupBy(unit.conditionals, ({ span }) => span.file);
    this.lacksHeader = lacksOwnHeader(unit);
    const tested = unit.errors.flatMap((error) => this.inFileAround(error)).flatMap(({ tested }) => [...tested.keys()]);
    this.refuted = new Set(tested.filter((macro) => !isOfOtherPlatform(macro) && !isOfDevicePass(macro)));
  }

  /** Text that was read again after an edit lies in a later version of the main file. */
  placeOf(span: Span): Span {
    if (!span.file.replaces) return span;
    const { replaced, growth } = this.changeTo(span.file);
    const start = span.start <= replaced.start ? span.start : Math.max(replaced.start, span.start - growth);
    return { file: replaced.file, start, end: start };
  }

  inFile(file: SourceFile): readonly Conditional[] {
    return this.byFile.get(file) ?? [];
  }

  within(extent: Span): Conditional[] {
    const [first, last] = [this.placeOf(extent), this.placeOf({ ...extent, start: extent.end })];
    return this.inFile(first.file).filter(({ span }) => first.start <= span.start && span.start < last.start);
  }

  inFileAround(span: Span): Conditional[] {
    const place = this.placeOf(span);
    return this.inFile(place.file).filter((conditional) => encloses(conditional.span, place));
  }

  /** The choices without which this text would not have been read. */
  around(span: Span): Choice[] {
    return [...this.inFileAround(span), ...this.aroundFile(span.file)];
  }

  private aroundFile(file: SourceFile): readonly Choice[] {
    const known = this.aroundFiles.get(file);
    if (known) return known;
    this.aroundFiles.set(file, []);
    const ways = this.request.unit.includesOf(file).map((include) => this.around(include));
    const onEveryWay = ways[0]?.filter((choice) => ways.every((way) => way.includes(choice))) ?? [];
    // What a namesake includes in turn is in doubt through it.
    const choices = this.request.build.doubtfulHeaders.has(file.path) ? [file, ...onEveryWay] : onEveryWay;
    this.aroundFiles.set(file, choices);
    return choices;
  }

  /** Those with a skipped branch that declares or writes the name. */
  setting(name: string): readonly Conditional[] {
    if (!this.byName) {
      this.byName = new Map();
      for (const conditional of this.request.unit.conditionals)
        for (const { declared, written } of conditional.skipped.map(effectsOf))
          for (const one of [...declared, ...written]) appendTo(this.byName, one, conditional);
    }
    return this.byName.get(name) ?? [];
  }

  /** Empty for a choice that is certain. Those about a device pass are among them. */
  guessesOf(choice: Choice): readonly Guess[] {
    const known = this.guesses.get(choice);
    if (known) return known;
    this.guesses.set(choice, []);
    const guesses = isConditional(choice)
      ? [...new Set([...choice.tested].flatMap(([macro, definition]) => this.guessesAbout(macro, definition, choice)))]
      : [{ why: `${choice.path.split(/[\\/]/).slice(-2).join('/')} may not be the header that is meant` }];
    this.guesses.set(choice, guesses);
    return guesses;
  }

  private guessesAbout(macro: string, definition: Span | undefined, tester: Conditional): Guess[] {
    const sharesPlace = new Set(definition ? this.around(tester.span) : []);
    const definers = [...(definition ? this.around(definition) : []), ...this.setting(macro)];
    const inherited = definers.filter((choice) => !sharesPlace.has(choice)).flatMap((choice) => this.guessesOf(choice));
    const own = this.ownGuessAbout(macro, definition !== undefined);
    return own ? [own, ...inherited] : inherited;
  }

  ownGuessAbout(macro: string, isDefined: boolean): Guess | undefined {
    const { build, target } = this.request;
    if (this.refuted.has(macro)) return { why: `an \`#error\` shows that the build has another \`${macro}\`` };
    if (PROCESSOR_MACROS.includes(macro) && build.host !== 'arm' && target.candidates.every(hasArmHost))
      return { why: `\`${macro}\` differs on the Arm processor beside this GPU` };
    if (isDefined || isOfOtherPlatform(macro)) return undefined;
    if (isOfToolchain(macro)) return { why: `the compiler or a library may know \`${macro}\``, isOfToolchain: true };
    if (this.lacksHeader && isOfProject(macro)) return { why: `a header that is missing may define \`${macro}\`` };
    if (build.lacksForcedInclude && isOfProject(macro))
      return { why: `a flag or a header out of sight may define \`${macro}\`` };
    return build.hasCommand ? undefined : { macro };
  }
}
