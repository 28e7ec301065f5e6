import { memoised } from '../common/collections';
import type { Body, Declaration } from './ast';
import { positionOf } from './lines';
import { type Excerpt, readExcerpt } from './preprocess/excerpt';
import type { PreprocessorState } from './preprocess/state';
import type { SourceFile, Span } from './source';
import { changeBetween } from './text-change';
import type { Token } from './token';
import type { BodyEdit, Defined, SyntaxNote, Unit } from './unit';

/** Undefined unless both braces are written in the file itself, outside any macro use. */
function bracesOf({ tokens, from, to }: Body, file: SourceFile): Span | undefined {
  const [open, close] = [tokens[from]!, tokens[to - 1]!];
  const isInPlace = (brace: Token): boolean => brace.file === file && !brace.expansion && !brace.argument;
  return isInPlace(open) && isInPlace(close) ? { file, start: open.start, end: close.end } : undefined;
}

const isDefined = (declaration: Declaration): declaration is Defined =>
  declaration.kind === 'function' && declaration.body !== undefined;

function functionsIn(declarations: readonly Declaration[]): Defined[] {
  return declarations.flatMap((declaration) => {
    if (declaration.kind === 'namespace') return functionsIn(declaration.declarations);
    if (declaration.kind === 'record') return functionsIn(declaration.members ?? []);
    return isDefined(declaration) ? declaration : [];
  });
}

/** Reads later versions of a unit's main file that differ only inside one function's body. */
export class BodyEdits {
  private readonly bodies: readonly { readonly declaration: Defined; readonly span: Span }[];

  private readonly isSelfContained = memoised((body: Span): boolean => this.excerptAt(body, body) !== undefined);

  constructor(
    private readonly unit: Unit,
    private readonly state: PreprocessorState,
  ) {
    this.bodies = functionsIn(unit.declarations).flatMap((declaration) => {
      const span = bracesOf(declaration.body, unit.main);
      return span && declaration.memberInits.length === 0 ? { declaration, span } : [];
    });
  }

  read(later: SourceFile): BodyEdit | undefined {
    const { main } = this.unit;
    const { replaced: changed, growth } = changeBetween(main, later);
    const edited = this.bodies.find(({ span }) => span.start < changed.start && changed.end < span.end);
    if (!edited) return undefined;

    const { declaration: before, span: replaced } = edited;
    const file = { path: later.path, text: later.text, replaces: replaced };
    const span = { file, start: replaced.start, end: replaced.end + growth };
    const movesLines = (): boolean => positionOf(file, span.end).line !== positionOf(main, replaced.end).line;
    if (this.state.lastLineUse >= replaced.end && movesLines()) return undefined;

    const excerpt = this.isSelfContained(replaced) ? this.excerptAt(replaced, span) : undefined;
    if (!excerpt || (excerpt.readsCudaArch && !this.unit.readsCudaArch)) return undefined;

    const head = before.tokens.slice(before.from, before.body.from);
    const tokens = head.concat(excerpt.tokens);
    const notes: SyntaxNote[] = [];
    const body = before.body.reread(tokens, head.length, notes);
    return body && { before, after: { ...before, tokens, from: 0, to: tokens.length, body }, replaced, span, notes };
  }

  /** Reads a text with the macros that hold in one of the bodies. */
  private excerptAt(body: Span, text: Span): Excerpt | undefined {
    const state = this.state.during(body);
    return state && readExcerpt(text, state);
  }
}
