// Strings, which matter for the CUDA C++ that they may hold.
import { type Of, spanOf } from '../frontend/python/ast';
import { joined, sliced, standingFor, verbatim } from '../source/embedded';
import type { Span } from '../source/source';
import { entriesOf, itemsOf } from './collections';
import { evaluate } from './expressions';
import { Machine } from './machine';
import { leavesOf } from './merge';
import { type Arguments, callable, type Modelled, type Plain, stringOf, type Text, type Value } from './values';

/** Stands for what is not known. To C++ it is a name that nothing declares. */
export const HOLE = 'unknown_at_run_time';
const MAX_LENGTH = 1024 * 1024;

export const textValue = (text: string, node: Span): Text => ({
  kind: 'text',
  excerpt: standingFor(text, spanOf(node)),
  holes: 'none',
});

const hole = (node: Span, holes: Text['holes'] = 'any'): Text => ({ ...textValue(HOLE, node), holes });

export function concatenated(parts: readonly Text[], node: Span): Text {
  if (parts.length === 1) return parts[0]!;
  if (parts.reduce((sum, { excerpt }) => sum + excerpt.text.length, 0) > MAX_LENGTH) return hole(node);
  const holes = (['any', 'numbers'] as const).find((kind) => parts.some((part) => part.holes === kind)) ?? 'none';
  return { kind: 'text', excerpt: joined(parts.map(({ excerpt }) => excerpt)), holes };
}

/** As `str` gives it. */
export function printed(m: Machine, given: Value | undefined, node: Span): Text {
  const value = given && m.resolve(given);
  if (value?.kind === 'text') return value;
  if (value?.kind === 'int' && value.type === 'int' && typeof value.operand === 'bigint')
    return textValue(`${value.operand}`, node);
  const isNumber = !!value && leavesOf(value).every(({ kind }) => kind === 'int' || kind === 'float');
  return hole(node, isNumber ? 'numbers' : 'any');
}

export function evaluateString(m: Machine, node: Of<'string'>): Text {
  const parts = node.parts().map((part): Text => {
    if ('text' in part) return { kind: 'text', excerpt: part, holes: 'none' };
    const value = evaluate(m, part.value);
    return part.isPlain
      ? printed(m, value, part.span)
      : hole(part.span, printed(m, value, part.span).holes === 'any' ? 'any' : 'numbers');
  });
  return concatenated(parts, node);
}

/** Replaces each match. What it is replaced by stands where the match is written. */
function substituted(
  text: Text,
  pattern: RegExp,
  node: Span,
  replace: (match: RegExpExecArray, place: Span) => Text,
): Text {
  const { excerpt } = text;
  const parts: Text[] = [];
  let start = 0;
  for (const match of excerpt.text.matchAll(pattern)) {
    parts.push({ ...text, excerpt: sliced(excerpt, start, match.index) });
    start = match.index + match[0].length;
    parts.push(replace(match, sliced(excerpt, match.index, start).pieces[0]?.from ?? node));
  }
  return concatenated([...parts, { ...text, excerpt: sliced(excerpt, start) }], node);
}

const entryOf = (m: Machine, dict: Value | undefined, name: string): Value | undefined =>
  dict && entriesOf(m, dict)?.pairs.get(JSON.stringify(name))?.[1];

export function withPercent(m: Machine, text: Text, given: Plain, node: Span): Text {
  const items = given.kind === 'tuple' ? given.items : given.kind === 'opaque' ? [] : [given];
  let next = 0;
  return substituted(text, /%(?:\((\w+)\))?([-+ #\d.]*)([a-zA-Z%])/g, node, ([, name, flags, type], place) => {
    if (type === '%') return textValue('%', place);
    const value = name === undefined ? items[next++] : entryOf(m, given, name);
    const plain = printed(m, value, place);
    if (!flags && 'sdiu'.includes(type!) && plain.holes === 'none') return plain;
    return hole(place, 'sra'.includes(type!) && plain.holes !== 'numbers' ? 'any' : 'numbers');
  });
}

function formatted(m: Machine, text: Text, { positional, named, call }: Arguments): Text {
  let next = 0;
  return substituted(text, /\{\{|\}\}|\{(\w*)([^{}]*)\}/g, call, ([all, name, format], place) => {
    if (name === undefined) return textValue(all[0]!, place);
    const given = /^\d*$/.test(name) ? positional[name === '' ? next++ : Number(name)] : named.get(name);
    return printed(m, format === '' || format === ':d' ? given?.value : undefined, place);
  });
}

/** `string.Template`. */
export function template(m: Machine, text: Text): Modelled {
  const substitute = callable(({ positional, named, call }) =>
    substituted(text, /\$(?:\$|(\w+)|\{(\w+)\})/g, call, ([, bare, braced], place) => {
      const name = bare ?? braced;
      return name === undefined
        ? textValue('$', place)
        : printed(m, named.get(name)?.value ?? entryOf(m, positional[0]?.value, name), place);
    }),
  );
  return { kind: 'modelled', attribute: (name) => (name.endsWith('substitute') ? substitute : undefined) };
}

export function methodOfText(m: Machine, text: Text, name: string, args: Arguments): Value | undefined {
  const { positional, call } = args;
  const [first, second] = positional.map(({ value }) => m.resolve(value));
  const own = text.excerpt.text;
  switch (name) {
    case 'format':
      return formatted(m, text, args);
    case 'replace': {
      const old = first && positional.length === 2 ? stringOf(first) : undefined;
      return old
        ? substituted(text, new RegExp(old.replace(/\W/g, '\\$&'), 'g'), call, (_, place) => printed(m, second, place))
        : undefined;
    }
    case 'strip':
      return first
        ? undefined
        : { ...text, excerpt: sliced(text.excerpt, own.length - own.trimStart().length, own.trimEnd().length) };
    case 'join': {
      const items = first && itemsOf(m, first);
      return (
        items &&
        concatenated(
          items.flatMap((item, i) => [...(i > 0 ? [text] : []), printed(m, item, call)]),
          call,
        )
      );
    }
    case 'encode':
    case 'decode':
    case 'resolve':
    case 'absolute':
    case 'as_posix':
      return text;
    case 'read_text':
      return textOfFile(m, text);
    default:
      return undefined;
  }
}

/** Of a path only the end is known, which is looked for from the file that names it. */
export function textOfFile(m: Machine, path: Value): Text | undefined {
  if (path.kind !== 'text') return undefined;
  const name = path.excerpt.text.split(HOLE).at(-1)!;
  const file = m.session.request.readCode(
    path.holes === 'none' ? name : name.replace(/^[/\\]+/, ''),
    m.context.scope.module.file,
  );
  return file && { kind: 'text', excerpt: verbatim({ file, start: 0, end: file.text.length }), holes: 'none' };
}

export const joinedPath = (m: Machine, parts: readonly Value[], node: Span): Text =>
  concatenated(
    parts.flatMap((part, i) => [...(i > 0 ? [textValue('/', node)] : []), printed(m, part, node)]),
    node,
  );
