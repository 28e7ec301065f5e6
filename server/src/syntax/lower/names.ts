import type { Name, NamePart, TemplateArgument } from '../ast';
import { LAUNCH_FUNCTIONS, wordSet } from '../keywords';
import { textOf } from '../locate';
import { argumentsEnd, type Place } from './angles';
import { deeper, isIdentifier, isShift, isWord, textAt, type Context } from './context';
import { splitList } from './lists';
import { Meaning } from './scope';
import { lowerTypeOrExpression } from './types';

interface ScannedPart {
  readonly name: string;
  /** Its template arguments with their brackets. Equal where it has none. */
  readonly argumentsFrom: number;
  readonly to: number;
}

/** The extent of a name. Finding it builds no nodes, so it is cheap to do on a guess. */
export interface ScannedName {
  readonly from: number;
  readonly to: number;
  readonly global: boolean;
  readonly parts: readonly ScannedPart[];
}

const COMMON_TYPES = wordSet('uint ushort ulong uchar half half2 __half __half2 __nv_bfloat16 nv_bfloat16 dim3');

export function scanName(cx: Context, from: number, to: number, place: Place): ScannedName | undefined {
  const global = textAt(cx, from, to) === '::';
  const parts: ScannedPart[] = [];
  let part = scanPart(cx, global ? from + 1 : from, to, place);
  while (part) {
    parts.push(part);
    if (textAt(cx, part.to, to) !== '::') break;
    part = scanPart(cx, part.to + (textAt(cx, part.to + 1, to) === 'template' ? 2 : 1), to, place);
  }
  return parts.length > 0 ? { from, to: parts.at(-1)!.to, global, parts } : undefined;
}

function scanPart(cx: Context, at: number, to: number, place: Place): ScannedPart | undefined {
  const text = textAt(cx, at, to);
  if (text === 'operator') {
    const end = operatorEnd(cx, at, to);
    const symbol = textOf({ tokens: cx.tokens, from: at + 1, to: end });
    const name = isWord(cx, at + 1, to) ? `operator ${symbol}` : `operator${symbol.replaceAll(' ', '')}`;
    return { name, argumentsFrom: end, to: operatorArgumentsEnd(cx, end, to) };
  }
  const identifier = text === '~' ? at + 1 : at;
  if (!isIdentifier(cx, identifier, to)) return undefined;
  const end = identifier + 1;
  const name = text === '~' ? `~${textAt(cx, identifier)}` : text;
  return { name, argumentsFrom: end, to: argumentsEnd(cx, end, to, place) ?? end };
}

/** The index after `operator+`, `operator()` or `operator const T *`. */
export function operatorEnd(cx: Context, keyword: number, to: number): number {
  const first = keyword + 1;
  const text = textAt(cx, first, to);
  if (text === '(' || text === '[' || isShift(cx, first, to)) return Math.min(first + 2, to);
  if (!isWord(cx, first, to) && text !== '::' && text !== '""') return Math.min(first + 1, to);
  let at = first;
  while (at < to && !['(', ')', ';', '{', '}', '<<<', 'operator'].includes(textAt(cx, at))) at++;
  return at;
}

function operatorArgumentsEnd(cx: Context, open: number, to: number): number {
  if (textAt(cx, open, to) !== '<') return open;
  let at = open + 1;
  while (at < to && textAt(cx, at) !== '>') at = argumentsEnd(cx, at, to, 'template-head') ?? cx.brackets.after(at);
  return at < to ? at + 1 : open;
}

export function lowerName(cx: Context, { from, to, global, parts }: ScannedName): Name {
  return { kind: 'name', tokens: cx.tokens, from, to, global, parts: parts.map((part) => lowerPart(cx, part)) };
}

export function lowerPart(cx: Context, { name, argumentsFrom, to }: ScannedPart): NamePart {
  if (LAUNCH_FUNCTIONS.has(name)) cx.chunk.accounted.set(argumentsFrom - 1, argumentsFrom);
  return { name, args: argumentsFrom === to ? undefined : lowerTemplateArguments(deeper(cx), argumentsFrom, to) };
}

function lowerTemplateArguments(cx: Context, open: number, end: number): TemplateArgument[] {
  return splitList(cx, open + 1, end - 1, 'type').map(([from, to]) => lowerTypeOrExpression(cx, from, to));
}

/** The name that one token spells. */
export function simpleName({ tokens }: Context, at: number, name = tokens[at]!.text): Name {
  return { kind: 'name', tokens, from: at, to: at + 1, global: false, parts: [{ name, args: undefined }] };
}

export function meaningOf(cx: Context, { global, parts }: ScannedName): number {
  const { name } = parts.at(-1)!;
  const meaning = global || parts.length > 1 ? cx.scope.lookupQualified(name) : cx.scope.lookup(name);
  return meaning === Meaning.none && (name.endsWith('_t') || COMMON_TYPES.has(name)) ? Meaning.type : meaning;
}

export function namesType(cx: Context, name: ScannedName): boolean {
  const meaning = meaningOf(cx, name);
  return (meaning & Meaning.type) !== 0 && (meaning & Meaning.value) === 0;
}

export function namesValue(cx: Context, name: ScannedName): boolean {
  const meaning = meaningOf(cx, name);
  return (meaning & (Meaning.value | Meaning.function)) !== 0 && (meaning & Meaning.type) === 0;
}
