import type { Block, Body, FunctionDeclaration, Initializer, Parameter } from '../ast';
import { SPECIFIERS } from '../keywords';
import { contextOf, isIdentifier, textAt, withScope, type Context, type Read } from './context';
import { readTry } from './control';
import { readBracketedInitializer } from './expressions';
import { bodyEnd } from './extents';
import { noteLostLaunches, noteMalformedLaunches } from './launches';
import { lowerName, scanName, simpleName } from './names';
import { Meaning } from './scope';
import { lowerBlock } from './statements';
import { UNKNOWN_TYPE } from './types';

type MemberInit = FunctionDeclaration['memberInits'][number];

export function lazyBody(cx: Context, open: number): Body {
  let block: Block | undefined;
  const { tokens } = cx;
  const to = bodyEnd(cx, open, tokens.length);
  cx.chunk.accounted.set(open, to);
  return {
    tokens,
    from: open,
    to,
    block: () => (block ??= lowerBody(cx, open, to)),
    reread(others, otherOpen, notes) {
      if (cx.brackets.isRepaired || cx.brackets.after(open) !== to) return undefined;
      const other = { ...contextOf(others, cx.scope, notes), depth: cx.depth };
      if (other.brackets.isRepaired || other.brackets.after(otherOpen) !== others.length) return undefined;
      noteMalformedLaunches(other);
      return lazyBody(other, otherOpen);
    },
  };
}

function lowerBody(cx: Context, open: number, to: number): Block {
  const block: Block =
    textAt(cx, open - 1) === 'try'
      ? { kind: 'block', tokens: cx.tokens, from: open, to, statements: [readTry(cx, open - 1, to).value] }
      : lowerBlock(cx, open);
  noteLostLaunches(cx, open + 1, to);
  return block;
}

/** `: a(1), b{2}`, where one stands at `from`. */
export function readMemberInits(cx: Context, from: number, to: number): Read<MemberInit[]> | undefined {
  const inits: MemberInit[] = [];
  let at = from;
  for (let joint = ':'; textAt(cx, at, to) === joint; joint = ',') {
    const name = scanName(cx, at + 1, to, 'type');
    const init: Read<Initializer> | undefined = name && readBracketedInitializer(cx, name.to, to);
    if (!name || !init) return undefined;
    inits.push({ name: lowerName(cx, name), init: init.value });
    at = textAt(cx, init.next, to) === '...' ? init.next + 1 : init.next;
  }
  return { value: inits, next: at };
}

/**
 * Keeps the body of a function whose head is an unseen macro, as in `TEST(a, b) { … }`, or is half typed. Every name
 * that could be a parameter becomes one, so that none is mistaken for a global.
 */
export function salvageFunction(cx: Context, from: number, to: number): FunctionDeclaration | undefined {
  const open = textAt(cx, to - 1) === '}' ? cx.brackets.openerOf(to - 1) : undefined;
  if (open === undefined || open < from) return undefined;
  let nameAt = from;
  while (nameAt < open && !(isIdentifier(cx, nameAt) && textAt(cx, nameAt + 1) === '(')) nameAt++;
  if (nameAt === open) return undefined;

  const inside = withScope(cx, 'block');
  const parameters: Parameter[] = [];
  for (let at = nameAt + 2; at < open; at++) {
    if (!isIdentifier(cx, at) || ![',', ')', '=', '[', '{'].includes(textAt(cx, at + 1))) continue;
    parameters.push({ name: cx.tokens[at], type: UNKNOWN_TYPE, fallback: undefined, pack: false });
    inside.scope.bind(textAt(cx, at), Meaning.value);
  }
  return {
    kind: 'function',
    tokens: cx.tokens,
    from,
    to,
    template: undefined,
    outerTemplates: [],
    name: simpleName(cx, nameAt),
    result: undefined,
    parameters,
    variadic: false,
    specifiers: new Set(cx.tokens.slice(from, nameAt).flatMap(({ text }) => SPECIFIERS.get(text) || [])),
    attributes: [],
    memberInits: [],
    body: lazyBody(inside, open),
  };
}
