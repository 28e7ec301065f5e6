import type { BuiltinTypeName, EnumDeclaration, RecordDeclaration, TemplateParameter, TypeSyntax } from '../ast';
import { BUILTIN_TYPE_WORDS, DECLTYPE_WORDS, RECORD_KEYS, TYPE_STARTERS } from '../keywords';
import { startsLine } from '../layout';
import { opensPointerDeclarator, skipPointers } from './ambiguity';
import { deeper, isIdentifier, isUnseenMacro, isWord, opensGroup, textAt, type Context, type Read } from './context';
import type { Role } from './declarators';
import { lowerExpression } from './expressions';
import { lowerName, scanName, type ScannedName } from './names';
import { newQualifiers, skipQualifiers, type Qualifiers } from './qualifiers';
import { readTagged } from './records';
import { UNKNOWN_TYPE } from './types';

/** What stands before the declarators. */
interface Specified {
  /** Undefined for a constructor and its like, and for what is no declaration. */
  readonly type: TypeSyntax | undefined;
  readonly definition: RecordDeclaration | EnumDeclaration | undefined;
  readonly qualifiers: Qualifiers;
  readonly isTypedef: boolean;
  readonly next: number;
}

export function readSpecifiers(
  cx: Context,
  from: number,
  to: number,
  role: Role,
  template: readonly TemplateParameter[] | undefined,
): Specified {
  const qualifiers = newQualifiers();
  const builtinWords: string[] = [];
  let type: TypeSyntax | undefined;
  let definition: Specified['definition'];
  let isConst = false;
  let isTypedef = false;
  let at = skipQualifiers(cx, from, to, qualifiers);
  while (at < to) {
    const text = textAt(cx, at);
    const needsType = !type && builtinWords.length === 0;
    let next = at + 1;
    if (text === 'const') {
      isConst = true;
    } else if (text === 'typedef') {
      isTypedef = true;
    } else if (BUILTIN_TYPE_WORDS.has(text) && !type) {
      builtinWords.push(text);
    } else if (!needsType) {
      break;
    } else if (RECORD_KEYS.has(text) || text === 'enum') {
      const tagged = readTagged(cx, at, to, role, template, qualifiers);
      if (!tagged) break;
      ({ type, definition, next } = tagged);
    } else if (role !== 'type' && qualifierMacroEnd(cx, at, to) > at) {
      qualifiers.specifiers.add('unseen-macro');
      next = qualifierMacroEnd(cx, at, to);
    } else if (text !== 'typename') {
      const named = DECLTYPE_WORDS.has(text) ? readDecltype(cx, at, to) : readNamedType(cx, at, to, role);
      if (!named) break;
      ({ value: type, next } = named);
    }
    at = skipQualifiers(cx, next, to, qualifiers);
  }
  if (builtinWords.length > 0) type = builtinType(builtinWords);
  if (type && isConst) type = { kind: 'const-type', inner: type };
  return { type, definition, qualifiers, isTypedef, next: at };
}

/** The index after an unseen macro that stands before the type, as in `API Result f()`. Else `at`. */
function qualifierMacroEnd(cx: Context, at: number, to: number): number {
  if (!isIdentifier(cx, at, to)) return at;
  const hasArguments = opensGroup(cx, at + 1, '(', to);
  const end = hasArguments ? cx.brackets.after(at + 1) : at + 1;
  if (!isWord(cx, end, to) && !['~', '::'].includes(textAt(cx, end, to))) return at;
  let next = skipQualifiers(cx, end, to);
  while (textAt(cx, next, to) === 'const') next = skipQualifiers(cx, next + 1, to);
  if (!isUnseenMacro(cx, at)) {
    return TYPE_STARTERS.has(textAt(cx, next, to)) && !startsLine(cx.tokens, end) ? end : at;
  }
  if (TYPE_STARTERS.has(textAt(cx, next, to)) || (isUnseenMacro(cx, next, to) && isWord(cx, next + 1, to))) return end;
  const type = textAt(cx, end) === '::' ? undefined : scanName(cx, next, to, 'type');
  if (!type) return at;
  if (isSpecialMember(cx, type) && textAt(cx, type.to, to) === '(') return end;
  const name = skipPointers(cx, type.to, to);
  return isIdentifier(cx, name, to) || textAt(cx, name, to) === 'operator' ? end : at;
}

/** A constructor, a destructor or a conversion: the functions with no result type. */
export function isSpecialMember(cx: Context, { parts }: ScannedName): boolean {
  const { name } = parts.at(-1)!;
  if (name.startsWith('~') || /^operator (?!new\b|delete\b)/.test(name)) return true;
  return parts.length > 1 ? parts.at(-2)!.name === name : cx.scope.isConstructorName(name);
}

function readNamedType(cx: Context, at: number, to: number, role: Role): Read<TypeSyntax> | undefined {
  const name = scanName(cx, at, to, 'type');
  if (!name) return undefined;
  const isDeclared =
    role === 'declaration' && textAt(cx, name.to, to) === '(' && !opensPointerDeclarator(cx, name.to, to);
  return isDeclared ? undefined : { value: { kind: 'named-type', name: lowerName(cx, name) }, next: name.to };
}

/** It keeps a reference, as `auto &&` does. */
export const DECLTYPE_AUTO: TypeSyntax = {
  kind: 'reference-type',
  inner: { kind: 'builtin-type', name: 'auto' },
  rvalue: true,
};

function readDecltype(cx: Context, keyword: number, to: number): Read<TypeSyntax> | undefined {
  const open = keyword + 1;
  if (!opensGroup(cx, open, '(', to)) return undefined;
  const next = cx.brackets.after(open);
  const member = textAt(cx, next, to) === '::' ? scanName(cx, next, to, 'type') : undefined;
  if (member) return { value: UNKNOWN_TYPE, next: member.to };
  if (textAt(cx, open + 1) === 'auto') return { value: DECLTYPE_AUTO, next };
  return { value: { kind: 'decltype', expression: lowerExpression(deeper(cx), open + 1, next - 1) }, next };
}

/** Each valid combination of words, sorted, with no `int` beside `short` or `long`. */
const BUILTIN_TYPES = new Map<string, BuiltinTypeName>([
  ...(['void', 'auto', 'bool', 'char', 'float', 'double'] as const).map((name) => [name, name] as const),
  ...(['short', 'int', 'long', 'long long'] as const).flatMap((name) => [
    [name, name] as const,
    [`${name} signed`, name] as const,
    [`${name} unsigned`, `unsigned ${name}`] as const,
  ]),
  ['_Bool', 'bool'],
  ['char signed', 'signed char'],
  ['char unsigned', 'unsigned char'],
  ['signed', 'int'],
  ['unsigned', 'unsigned int'],
  ['double long', 'long double'],
  ['__int64', 'long long'],
  ['__int64 unsigned', 'unsigned long long'],
]);

const SINGLE_WORD_TYPES = new Map<string, TypeSyntax>(
  [...BUILTIN_TYPES].map(([word, name]) => [word, { kind: 'builtin-type', name }]),
);

function builtinType(words: readonly string[]): TypeSyntax {
  if (words.length === 1) return SINGLE_WORD_TYPES.get(words[0]!) ?? UNKNOWN_TYPE;
  const isSized = words.includes('short') || words.includes('long');
  const rest = words.filter((word) => word !== 'signed' && word !== 'unsigned' && !(isSized && word === 'int')).sort();
  const name = BUILTIN_TYPES.get([...rest, ...words.filter((word) => word.endsWith('signed'))].join(' '));
  return name ? { kind: 'builtin-type', name } : UNKNOWN_TYPE;
}
