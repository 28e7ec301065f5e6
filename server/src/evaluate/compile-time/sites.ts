// Where an expression can be put to a compiler, and what its value there may depend on.
import { groupBy, memoised } from '../../common/collections';
import type { AliasDeclaration, Body, Expression, VariableDeclaration } from '../../frontend/cpp/ast';
import { spellingOf } from '../../frontend/cpp/locate';
import { lastName, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { descendantsOf } from '../../frontend/cpp/semantics/walk';
import type { Span } from '../../source/source';
import type { Token, TokenRange } from '../../source/token';
import type { Frame } from '../frame';

const isPasted = ({ file, start, end, text }: Token): boolean =>
  file.text.slice(start, end) !== text ||
  file.text
    .slice(Math.max(start - 8, 0), start)
    .trimEnd()
    .endsWith('#') ||
  file.text
    .slice(end, end + 8)
    .trimStart()
    .startsWith('#');

/** The text to wrap. In a `#define` body it may hold the macro's parameters, though not at either end. */
export const siteOfQuestion = memoised((node: Expression): Span | undefined => {
  const [first, last] = [node.tokens[node.from]!, node.tokens[node.to - 1]!];
  const isInBody = first.expansion && first.expansion === last.expansion && first.start <= last.start;
  const span =
    spellingOf(node) ??
    (isInBody && !isPasted(first) && !isPasted(last)
      ? { file: first.file, start: first.start, end: last.end }
      : undefined);
  return span?.file.path.startsWith('<') ? undefined : span;
});

const localsOf = memoised((body: Body) =>
  groupBy(
    descendantsOf(body.block()).filter((node) => node.kind === 'alias' || node.kind === 'variable'),
    (local: AliasDeclaration | VariableDeclaration) => (local.kind === 'alias' ? local.name : lastName(local.name)),
  ),
);

export const framesFrom = (frame: Frame | undefined): Frame[] => (frame ? [frame, ...framesFrom(frame.caller)] : []);

/** The code, and the declarations in these functions that it names, directly or through one another. */
export function withLocals(code: readonly TokenRange[], frames: readonly Frame[]): TokenRange[] {
  const found = new Set(code);
  for (const part of found)
    for (const name of mentionsOf(part))
      for (const { body } of frames) for (const local of localsOf(body).get(name) ?? []) found.add(local);
  return [...found];
}
