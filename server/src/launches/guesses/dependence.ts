import { appendTo, memoised } from '../../common/collections';
import { ancestry, type NamedTrace, type SpelledType, type Trace } from '../../domain/trace';
import type { EvaluatedUnit } from '../../evaluate/findings/findings';
import type { Declaration } from '../../frontend/cpp/ast';
import { KEYWORDS } from '../../frontend/cpp/keywords';
import { siteOf, spanOf } from '../../frontend/cpp/locate';
import { lastName, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { Conditional, SkippedBranch } from '../../frontend/cpp/unit';
import type { Span } from '../../source/source';
import type { Token, TokenRange } from '../../source/token';
import { type Choice, type Choices, encloses } from './choices';
import { compileTimeDeclarations, compileTimePartsOf, reachedFrom } from './compiled-constants';
import { effectsOf, namesIn } from './skipped-code';

const isName = ({ kind, text }: Token): boolean => kind === 'identifier' && !KEYWORDS.has(text);

const NONE: readonly Choice[] = [];

export const extentOf = ({ tokens, from, to }: TokenRange): Span => ({
  ...siteOf(tokens[from]!),
  end: siteOf(tokens[to - 1]!).end,
});

function typesAmong(declarations: readonly Declaration[], types = new Map<string, Declaration[]>()) {
  for (const one of declarations) {
    if (one.kind === 'namespace') typesAmong(one.declarations, types);
    else if (one.kind === 'alias') appendTo(types, one.name, one);
    else if (one.kind === 'record' && one.name && one.members) {
      appendTo(types, lastName(one.name), one);
      typesAmong(one.members, types);
    }
  }
  return types;
}

/** Which choices of the preprocessor a value, or a piece of code, would change with. */
export class Dependence {
  private types: ReadonlyMap<string, readonly Declaration[]> | undefined;
  private compileTime: ReadonlyMap<string, readonly Declaration[]> | undefined;
  private readonly ofTypes = new Map<string, readonly Choice[]>();
  private readonly ofConstants = new Map<number, readonly Choice[]>();

  constructor(
    private readonly evaluated: EvaluatedUnit,
    private readonly choices: Choices,
  ) {}

  readonly ofValue = memoised((trace: Trace): readonly Choice[] => [
    ...new Set(ancestry(trace).flatMap((part) => this.ofPart(part))),
  ]);

  /** Where it stands, and the macros that it uses. */
  readonly ofCode = memoised(({ tokens, from, to }: TokenRange): readonly Choice[] => {
    const byMacro = new Map<string | undefined, Token>();
    for (let at = to - 1; at >= from; at--) byMacro.set(tokens[at]!.expansion?.macro, tokens[at]!);
    return [...byMacro].flatMap(([macro, token]) => [
      ...this.choices.around(token),
      ...(macro === undefined ? NONE : this.choices.setting(macro)),
    ]);
  });

  private readonly ofPart = memoised((part: Trace): readonly Choice[] => {
    if (part.kind === 'literal' && part.compiledFrom) return this.ofCompiled(part.compiledFrom);
    if (part.kind === 'literal')
      return part.measured ? this.ofType(part.measured) : part.node ? this.ofCode(part.node) : NONE;
    if (part.kind !== 'named') return NONE;
    if (part.label.isTemplateParameter) return this.ofConstant(part.value ?? NaN);
    const { at, expression } = part.label;
    const places = ['tokens' in at ? spanOf(at) : at, ...(expression ? [spanOf(expression)] : [])];
    return [...places.flatMap((place) => this.choices.around(place)), ...this.changing(part)];
  });

  private readonly partsOf = memoised(compileTimePartsOf);

  private ofCompiled(code: readonly TokenRange[]): readonly Choice[] {
    const declarations = (this.compileTime ??= compileTimeDeclarations(this.evaluated.request.unit.declarations));
    const { parts, names } = reachedFrom(code, (name) => declarations.get(name)?.flatMap(this.partsOf) ?? []);
    const declaring = (name: string): Conditional[] =>
      this.choices
        .setting(name)
        .filter(({ skipped }) => skipped.some((branch) => effectsOf(branch).declared.has(name)));
    const choices = parts.flatMap((part) => [...this.ofCode(part), ...this.choices.within(extentOf(part))]);
    // The compiler knew its own macros.
    return [...new Set([...choices, ...names.flatMap(declaring)])].filter((choice) =>
      this.choices.guessesOf(choice).some((guess) => !('isOfToolchain' in guess)),
    );
  }

  /** A template's arguments keep no trace, so every constant expression that gave this number counts. */
  ofConstant(value: number): readonly Choice[] {
    const known = this.ofConstants.get(value);
    if (known) return known;
    this.ofConstants.set(value, NONE);
    const traces = [...(this.evaluated.constantTraces.get(value)?.values() ?? [])];
    const choices = [...new Set(traces.flatMap((trace) => ancestry(trace)).flatMap((part) => this.ofPart(part)))];
    this.ofConstants.set(value, choices);
    return choices;
  }

  /** For the size of the type that the code spells. */
  ofType({ node: code, name }: SpelledType): readonly Choice[] {
    const names = code.tokens.slice(code.from, code.to).filter(isName);
    this.types ??= typesAmong(this.evaluated.request.unit.declarations);
    // A template parameter or a variable hides the alias that its type came through.
    const isHidden = names.some(({ text }) => !this.types!.has(text) && !this.evaluated.index.isPreludeName(text));
    return [
      ...this.ofCode(code),
      ...names.flatMap(({ text }) => this.ofTypeNamed(text)),
      ...(isHidden ? this.choosingType(name) : NONE),
    ];
  }

  private ofTypeNamed(name: string): readonly Choice[] {
    const known = this.ofTypes.get(name);
    if (known) return known;
    this.ofTypes.set(name, NONE);
    const choices = (this.types?.get(name) ?? []).flatMap((declaration) => [
      ...this.ofCode(declaration),
      ...this.choices.setting(name),
      ...this.choices.within(extentOf(declaration)),
      ...[...mentionsOf(declaration)].flatMap((inner) => this.ofTypeNamed(inner)),
    ]);
    this.ofTypes.set(name, [...new Set(choices)]);
    return this.ofTypes.get(name)!;
  }

  private choosingType(name: string): Conditional[] {
    return this.evaluated.request.unit.conditionals.filter(
      ({ skipped, span: { file, start, end } }) =>
        skipped.some((branch) => effectsOf(branch).declaresType) && file.text.slice(start, end).includes(name),
    );
  }

  /** Those with a skipped branch that would give the name another value, or keep this one from going on. */
  private changing(part: NamedTrace): Conditional[] {
    const { name, role } = part.label;
    const declaring = this.choices
      .setting(name)
      .filter(({ skipped }) => skipped.some((branch) => effectsOf(branch).declared.has(name)));
    if (role === 'macro') return declaring;
    const guards = (branch: SkippedBranch): boolean => effectsOf(branch).guards && namesIn(branch).has(name);
    const guarding = this.inFunctionOf(part)?.filter(({ skipped }) => skipped.some(guards)) ?? [];
    return [...this.writing(part), ...guarding];
  }

  /** Those with a skipped branch that writes this very variable or member. */
  writing(part: NamedTrace): Conditional[] {
    const { name } = part.label;
    const names = [name, ...part.member.filter((step) => typeof step === 'string')];
    const writes = (branch: SkippedBranch): boolean =>
      namesIn(branch).has(name) && names.some((one) => effectsOf(branch).written.has(one));
    const candidates = this.inFunctionOf(part) ?? names.flatMap((one) => this.choices.setting(one));
    return candidates.filter(({ skipped }) => skipped.some(writes));
  }

  /** Those in the function whose variable or parameter it is; undefined for a global or a member. */
  private inFunctionOf({ label: { name, identity } }: NamedTrace): readonly Conditional[] | undefined {
    const { index } = this.evaluated;
    if (index.isField(name) || index.globalsNamed(name).length > 0) return undefined;
    return 'file' in identity ? this.inFunctionAround(identity as Token) : [];
  }

  private readonly inFunctionAround = memoised((token: Token): readonly Conditional[] => {
    const place = this.choices.placeOf(siteOf(token));
    return this.functionsWithConditionals(place.file).find(({ extent }) => encloses(extent, place))?.conditionals ?? [];
  });

  private readonly functionsWithConditionals = memoised((file: Span['file']) => {
    const inFile = this.choices.inFile(file);
    return (inFile.length > 0 ? this.evaluated.index.definitions : []).flatMap(({ declaration }) => {
      const extent = siteOf(declaration.tokens[declaration.from]!).file === file && extentOf(declaration);
      const conditionals = extent ? this.choices.within(extent) : [];
      return extent && conditionals.length > 0 ? { extent, conditionals } : [];
    });
  });
}
