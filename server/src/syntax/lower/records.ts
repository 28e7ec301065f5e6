import type { EnumDeclaration, Expression, Name, RecordDeclaration, TemplateParameter, TypeSyntax } from '../ast';
import { wordSet } from '../keywords';
import { deeper, isIdentifier, isUnseenMacro, opensGroup, textAt, withScope, type Context } from './context';
import { lowerDeclarations } from './declarations';
import type { Role } from './declarators';
import { lowerExpression } from './expressions';

import { find, splitList } from './lists';
import { lowerName, scanName, simpleName, type ScannedName } from './names';
import { newQualifiers, skipQualifiers, type Qualifiers } from './qualifiers';
import { Meaning } from './scope';
import { lowerType } from './types';

/** What starts with `struct`, `class`, `union` or `enum`. */
interface Tagged {
  readonly type: TypeSyntax;
  /** Also for a forward declaration. */
  readonly definition: RecordDeclaration | EnumDeclaration | undefined;
  readonly next: number;
}

/** From the keyword to the opening brace. */
interface Head {
  readonly from: number;
  readonly name: Name | undefined;
  readonly qualifiers: Qualifiers;
  /** The bases, or the underlying type, run from here to `open`. */
  readonly basesFrom: number;
  readonly open: number;
  readonly hasBody: boolean;
  readonly to: number;
}

const ACCESS_WORDS = wordSet('public private protected virtual');

export function readTagged(
  cx: Context,
  keyword: number,
  to: number,
  role: Role,
  template: readonly TemplateParameter[] | undefined,
  outer: Qualifiers,
): Tagged | undefined {
  const isEnum = textAt(cx, keyword) === 'enum';
  const scoped = isEnum && ['class', 'struct'].includes(textAt(cx, keyword + 1, to));
  const qualifiers = newQualifiers();
  const nameAt = skipHeadQualifiers(cx, keyword + (scoped ? 2 : 1), to, qualifiers);
  const scanned = scanName(cx, nameAt, to, 'type');
  const name = scanned && lowerName(cx, scanned);
  let at = scanned?.to ?? nameAt;
  if (textAt(cx, at, to) === 'final') at++;
  const open = textAt(cx, at, to) === ':' ? find(cx, '{', at, to, 'type') : at;
  const hasBody = role === 'declaration' && opensGroup(cx, open, '{', to);
  const isForward = role === 'declaration' && open === to && !outer.specifiers.has('friend');
  if (scanned) declareTag(cx, scanned, template !== undefined && (hasBody || isForward));
  if (!hasBody && (!isForward || isEnum || !name)) {
    return name && { type: { kind: 'named-type', name }, definition: undefined, next: isForward ? to : scanned.to };
  }

  const end = hasBody ? cx.brackets.after(open) : to;
  let next = end;
  if (textAt(cx, end, to).startsWith('__a')) next = skipQualifiers(cx, end, to, qualifiers);
  if (outer.specifiers.has('unseen-macro') && cx.scope.home.kind === 'record')
    qualifiers.specifiers.add('unseen-macro');
  if (!name && next === to) qualifiers.specifiers.add('anonymous');
  const head = { from: keyword, name, qualifiers, basesFrom: Math.min(at + 1, open), open, hasBody, to: end };
  const definition = isEnum ? lowerEnum(cx, head, scoped) : lowerRecord(cx, head, template);
  return { type: { kind: 'defined-type', definition }, definition, next };
}

/** Also passes unseen macros, as in `class API Name {`. */
function skipHeadQualifiers(cx: Context, from: number, to: number, qualifiers: Qualifiers): number {
  let at = skipQualifiers(cx, from, to, qualifiers);
  while (isUnseenMacro(cx, at, to)) {
    const hasArguments = opensGroup(cx, at + 1, '(', to);
    const end = skipQualifiers(cx, hasArguments ? cx.brackets.after(at + 1) : at + 1, to);
    const name = textAt(cx, end, to) === 'final' ? undefined : scanName(cx, end, to, 'type');
    if (!(name || hasArguments) || !['{', ':', 'final'].includes(textAt(cx, name?.to ?? end, to))) break;
    qualifiers.specifiers.add('unseen-macro');
    at = skipQualifiers(cx, hasArguments ? cx.brackets.after(at + 1) : at + 1, to, qualifiers);
  }
  return at;
}

function declareTag(cx: Context, { parts }: ScannedName, isTemplate: boolean): void {
  cx.scope.declare(parts.at(-1)!.name, Meaning.type | (isTemplate ? Meaning.template : 0));
}

function lowerRecord(cx: Context, head: Head, template: readonly TemplateParameter[] | undefined): RecordDeclaration {
  const { from, to, name, open, qualifiers } = head;
  const inside = withScope(deeper(cx), 'record', name?.parts.at(-1)!.name);
  return {
    kind: 'record',
    tokens: cx.tokens,
    from,
    to,
    template,
    name,
    union: textAt(cx, from) === 'union',
    bases: splitList(cx, head.basesFrom, open, 'type').map(([start, end]) => lowerBase(cx, start, end)),
    specifiers: qualifiers.specifiers,
    attributes: qualifiers.attributes,
    members: head.hasBody ? lowerDeclarations(inside, open + 1, cx.brackets.innerEnd(open)) : undefined,
  };
}

function lowerBase(cx: Context, from: number, to: number): RecordDeclaration['bases'][number] {
  let at = from;
  let virtual = false;
  for (; ACCESS_WORDS.has(textAt(cx, at, to)); at++) virtual ||= textAt(cx, at) === 'virtual';
  const name = scanName(cx, at, to, 'type');
  // A base such as `Bases...` gets a name that nothing declares, so that the layout stays unknown.
  return { name: name?.to === to ? lowerName(cx, name) : simpleName(cx, from, '…'), virtual };
}

function lowerEnum(
  cx: Context,
  { from, to, name, basesFrom, open, qualifiers }: Head,
  scoped: boolean,
): EnumDeclaration {
  const inside = scoped ? withScope(cx, 'block') : cx;
  const enumerators: EnumDeclaration['enumerators'][number][] = [];
  let gap: Expression | undefined;
  for (let start = open + 1, close = cx.brackets.innerEnd(open); start < close;) {
    const end = find(inside, ',', start, close, 'expression');
    const after = skipQualifiers(cx, start + 1, end);
    const isNamed = isIdentifier(cx, start, end);
    if (isNamed && textAt(cx, after, end) === '=') {
      enumerators.push({ name: cx.tokens[start]!, value: lowerExpression(deeper(inside), after + 1, end) });
      gap = undefined;
    } else {
      // An unseen macro may list any number of enumerators, so counting cannot go on after it.
      if (!isNamed || after < end) gap = { kind: 'unparsed', tokens: cx.tokens, from: start, to: end, launches: [] };
      if (isNamed) enumerators.push({ name: cx.tokens[start]!, value: gap });
    }
    if (isNamed) inside.scope.declare(textAt(cx, start), Meaning.value);
    start = end + 1;
  }
  const underlying = basesFrom < open ? lowerType(deeper(cx), basesFrom, open) : undefined;
  return {
    kind: 'enum',
    tokens: cx.tokens,
    from,
    to,
    name,
    scoped,
    underlying,
    enumerators,
    packed: qualifiers.specifiers.has('packed'),
  };
}
