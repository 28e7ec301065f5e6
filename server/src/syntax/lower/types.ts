import type { TemplateArgument, TypeSyntax } from '../ast';
import { isCertainlyType } from './ambiguity';
import { isTooDeep, textAt, type Context, type Read } from './context';
import { readDeclarator } from './declarators';
import { lowerItem } from './expressions';
import { unparsed } from './launches';
import { lowerName, scanName } from './names';
import { changesLayout } from './qualifiers';
import { readSpecifiers } from './specifiers';

export const UNKNOWN_TYPE: TypeSyntax = { kind: 'unknown-type' };

/** A type with no name in it, as in a cast. */
export function readType(cx: Context, from: number, to: number): Read<TypeSyntax> | undefined {
  if (isTooDeep(cx, from)) return undefined;
  const { type, qualifiers, next } = readSpecifiers(cx, from, to, 'type', undefined);
  const declarator = type && readDeclarator(cx, next, to, type, 'type', qualifiers);
  return declarator && { value: changesLayout(qualifiers) ? UNKNOWN_TYPE : declarator.type, next: declarator.next };
}

export function lowerType(cx: Context, from: number, to: number): TypeSyntax {
  const type = readType(cx, from, to);
  return type?.next === to ? type.value : UNKNOWN_TYPE;
}

/** A template argument, or the operand of `sizeof`. */
export function lowerTypeOrExpression(cx: Context, from: number, to: number): TemplateArgument {
  if (isTooDeep(cx, from)) return unparsed(cx, from, to);
  const dependent = textAt(cx, from, to) === 'typename' ? scanName(cx, from + 1, to, 'type') : undefined;
  if (dependent?.to === to) return lowerName(cx, dependent);
  // A pack of types has no node, and one type in its place would be wrong.
  if (textAt(cx, to - 1) === '...' || !isCertainlyType(cx, from, to)) return lowerItem(cx, from, to);
  // No type keeps `volatile`, and as a template's argument it would pass for the type without.
  return cx.tokens.slice(from, to).some(({ text }) => text === 'volatile') ? UNKNOWN_TYPE : lowerType(cx, from, to);
}
