import type { Parameter, TypeSyntax } from '../ast';
import { TYPE_STARTERS, wordSet } from '../keywords';
import { startsLine } from '../layout';
import { deeper, isIdentifier, isTooDeep, isUnseenMacro, opensGroup, textAt, withScope, type Context } from './context';
import { readDeclarator } from './declarators';
import { lowerExpression } from './expressions';
import { find, skip, splitGroup } from './lists';
import { skipQualifiers, type Qualifiers } from './qualifiers';
import { Meaning } from './scope';
import { readSpecifiers } from './specifiers';
import { readType, UNKNOWN_TYPE } from './types';

/** A parameter list and what follows it. */
export interface Signature {
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  readonly isConst: boolean;
  /** The type after `->`. */
  readonly result: TypeSyntax | undefined;
  /** The context of the body, in which the parameters are declared. */
  readonly inside: Context;
  readonly next: number;
}

const SUFFIXES = wordSet('const & && override final try');
const AFTER_CONSTRAINT = wordSet('{ = : ;');

/** Only a lambda has no parenthesis at `open`. */
export function readSignature(cx: Context, open: number, to: number, qualifiers: Qualifiers): Signature {
  const inside = withScope(deeper(cx), 'block');
  const hasList = opensGroup(cx, open, '(', to);
  const items = hasList ? splitGroup(cx, open, 'type') : [];
  const only = (text: string): boolean =>
    items.at(-1)?.[1] === items.at(-1)![0] + 1 && textAt(cx, items.at(-1)![0]) === text;
  const variadic = items.length > 0 && only('...');
  if (variadic || (items.length === 1 && only('void'))) items.pop();
  const parameters = items.map(([from, end]) => lowerParameter(inside, from, end));

  let isConst = false;
  let result: TypeSyntax | undefined;
  let at = hasList ? cx.brackets.after(open) : open;
  for (;;) {
    const text = textAt(cx, at, to);
    const qualified = skipQualifiers(cx, at, to);
    if (qualified > at && !(startsLine(cx.tokens, at) && startsDeclaration(cx, qualified, to))) {
      at = skipQualifiers(cx, at, to, qualifiers);
    } else if (SUFFIXES.has(text)) {
      isConst ||= text === 'const';
      at++;
    } else if (text === 'noexcept' || text === 'throw' || isUnseenMacro(cx, at, to)) {
      at = opensGroup(cx, at + 1, '(', to) ? cx.brackets.after(at + 1) : at + 1;
    } else if (text === '->') {
      const type = readType(inside, at + 1, to);
      result = type?.value ?? UNKNOWN_TYPE;
      at = type?.next ?? at + 1;
    } else if (text === 'requires') {
      qualifiers.specifiers.add(text);
      while (at < to && !AFTER_CONSTRAINT.has(textAt(cx, at))) at = skip(cx, at, to, 'type');
    } else {
      return { parameters, variadic, isConst, result, inside, next: at };
    }
  }
}

/** After a prototype whose semicolon is missing. */
function startsDeclaration(cx: Context, at: number, to: number): boolean {
  return isIdentifier(cx, at, to) || TYPE_STARTERS.has(textAt(cx, at, to));
}

/** Also declares it. One that does not parse keeps its place, and what looks like its name. */
export function lowerParameter(cx: Context, from: number, to: number): Parameter {
  const end = find(cx, '=', from, to, 'type');
  const specified = isTooDeep(cx, from) ? undefined : readSpecifiers(cx, from, end, 'parameter', undefined);
  const read =
    specified?.type && readDeclarator(cx, specified.next, end, specified.type, 'parameter', specified.qualifiers);
  const declarator = read?.next === end ? read : undefined;
  const nameAt = declarator ? declarator.name?.from : end - 1;
  const name = nameAt !== undefined && nameAt > from && isIdentifier(cx, nameAt) ? cx.tokens[nameAt] : undefined;
  const fallback = end < to ? lowerExpression(cx, end + 1, to) : undefined;
  if (name) cx.scope.bind(name.text, Meaning.value);
  return { name, type: declarator?.type ?? UNKNOWN_TYPE, fallback, pack: declarator?.pack ?? false };
}
