// A file as a baseline sees it: words and signs, with nothing that a formatter would change.
import { lastPassing } from '../common/bisect';
import { memoised } from '../common/collections';
import type { SourceFile } from '../source/source';
import { isPythonFile } from '../workspace/paths';

export interface Piece {
  readonly text: string;
  readonly start: number;
  /** The functions around it, and in Python the classes, as `A.f`. */
  readonly scope: string;
}

const WORD_OR_SIGN = String.raw`[\p{L}\p{N}_]+|\S`;
const QUOTED = String.raw`"(?:[^"\\\n]|\\.){0,1000}"|'(?:[^'\\\n]|\\.){0,1000}'`;
const CPP = new RegExp(String.raw`(//.*|/\*[^]*?(?:\*/|$)|\\)|${QUOTED}|${WORD_OR_SIGN}`, 'gu');
const PYTHON = new RegExp(String.raw`(#.*|\\)|${QUOTED}|${WORD_OR_SIGN}`, 'gu');
/** They are followed by a bracket, and name no function. */
const NO_FUNCTION = /^(if|for|while|switch|catch|constexpr|decltype|defined|__\w+__)$/;

export const isWord = ({ text }: Piece): boolean => /[\p{L}\p{N}]/u.test(text);

type ScopeReader = (text: string, previous: string, start: number) => string;

function cppScopes(): ScopeReader {
  const open = [''];
  let name: string | undefined;
  return (text, previous) => {
    const scope = open.at(-1)!;
    if (text === '(' && /^[\p{L}_]/u.test(previous) && !NO_FUNCTION.test(previous)) name ??= previous;
    else if (text === '{') open.push(scope || (name ?? ''));
    else if (text === '}' && open.length > 1) open.pop();
    if (text === '{' || text === '}' || text === ';') name = undefined;
    return scope;
  };
}

function pythonScopes(source: string): ScopeReader {
  const open: { indent: number; scope: string }[] = [];
  let [brackets, indent] = [0, 0];
  return (text, previous, start) => {
    let lineStart = start;
    while (source[lineStart - 1] === ' ' || source[lineStart - 1] === '\t') lineStart--;
    // A bracket that a docstring leaves open ends at the next definition.
    if (text === 'def') brackets = 0;
    if (brackets === 0 && /[\r\n]/.test(source[lineStart - 1] ?? '\n')) {
      indent = start - lineStart;
      while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    }
    if ('([{'.includes(text)) brackets++;
    else if (')]}'.includes(text) && brackets > 0) brackets--;
    if (previous === 'def' || previous === 'class')
      open.push({ indent, scope: `${open.at(-1)?.scope.concat('.') ?? ''}${text}` });
    return open.at(-1)?.scope ?? '';
  };
}

/** Without comments, white space, the kind of quotes, and a comma that ends a list. */
export const outlineOf = memoised((source: SourceFile): readonly Piece[] => {
  const isPython = isPythonFile(source.path);
  const scopeOf = isPython ? pythonScopes(source.text) : cppScopes();
  const pieces: Piece[] = [];
  for (const { 0: written, 1: ignored, index: start } of source.text.matchAll(isPython ? PYTHON : CPP)) {
    if (ignored) continue;
    const text = written.replaceAll("'", '"');
    const previous = pieces.at(-1)?.text ?? '';
    if (previous === ',' && ')]}'.includes(text)) pieces.pop();
    pieces.push({ text, start, scope: scopeOf(text, previous, start) });
  }
  return pieces;
});

/** Of the first piece that starts at or after the offset. */
export function indexAt(pieces: readonly Piece[], offset: number): number {
  return lastPassing(0, pieces.length, (count) => count === 0 || pieces[count - 1]!.start < offset);
}
