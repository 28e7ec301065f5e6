import type { Expression, TypeSyntax } from '../ast';
import { ASM_WORDS, TYPE_STARTERS } from '../keywords';
import { startsLine } from '../layout';
import { memberPointerEnd, opensParameters, opensPointerDeclarator, skipPointers } from './ambiguity';
import { deeper, isIdentifier, isTooDeep, isUnseenMacro, opensGroup, textAt, type Context } from './context';
import { lowerExpression } from './expressions';
import { scanName, type ScannedName } from './names';
import { opensAttributeList, skipQualifiers, type Qualifiers } from './qualifiers';
import { readSignature, type Signature } from './signatures';
import { UNKNOWN_TYPE } from './types';

/** A declaration has a name, a parameter may have one, and a type has none. */
export type Role = 'declaration' | 'parameter' | 'type';

export interface Declarator {
  readonly name: ScannedName | undefined;
  readonly type: TypeSyntax;
  /** Where the name itself is a function. */
  readonly signature: Signature | undefined;
  readonly pack: boolean;
  readonly next: number;
}

/** A token or a group on either side of the name. */
interface Piece {
  readonly text: string;
  readonly at: number;
  readonly signature?: Signature;
}

/** Reads `* name[3]` and the like, and folds it into `base`. It stops before an initialiser or a body. */
export function readDeclarator(
  cx: Context,
  from: number,
  to: number,
  base: TypeSyntax,
  role: Role,
  qualifiers: Qualifiers,
): Declarator | undefined {
  const before: Piece[] = [];
  const start = readPrefix(cx, from, to, role, qualifiers, before);
  const pack = role === 'parameter' && textAt(cx, start, to) === '...';
  const nameAt = pack ? start + 1 : start;
  const name = role === 'type' ? undefined : scanName(cx, nameAt, to, 'type');
  if (!name && role === 'declaration') return undefined;

  const isVoid = base.kind === 'builtin-type' && base.name === 'void' && before.length === 0;
  const mayBeVariable = role === 'declaration' && !isVoid && !/^operator\W/.test(name!.parts.at(-1)!.name);
  const after: Piece[] = [];
  const groups = before.filter(({ text }) => text === '(').length;
  const next = readSuffix(cx, name?.to ?? nameAt, to, groups, mayBeVariable, qualifiers, after);
  const depth = before.length + after.length;
  if (depth === 0) return { name, type: base, signature: undefined, pack, next };
  const folded = isTooDeep(deeper(cx, depth + 1), from) ? undefined : fold(cx, before, after, base);
  return folded && { name, type: folded.type, signature: folded.signature, pack, next };
}

function readPrefix(
  cx: Context,
  from: number,
  to: number,
  role: Role,
  qualifiers: Qualifiers,
  pieces: Piece[],
): number {
  for (let at = from; ;) {
    at = skipQualifiers(cx, at, to, qualifiers);
    const text = textAt(cx, at, to);
    const memberPointer = isIdentifier(cx, at, to) ? memberPointerEnd(cx, at, to) : undefined;
    if (memberPointer !== undefined) {
      pieces.push({ text: '*', at });
      at = memberPointer;
    } else if (text === '*' || text === '&' || text === '&&' || text === 'const' || opensGrouping(cx, at, to, role)) {
      pieces.push({ text, at: at++ });
    } else {
      const end = macroEnd(cx, at, to, role);
      if (end === at) return at;
      qualifiers.specifiers.add('unseen-macro');
      at = end;
    }
  }
}

function opensGrouping(cx: Context, at: number, to: number, role: Role): boolean {
  if (!opensGroup(cx, at, '(', to)) return false;
  return role === 'declaration' || textAt(cx, at + 1) === '*' || opensPointerDeclarator(cx, at, to);
}

/** The index after an unseen macro between the type and the name, as in `float * RESTRICT x`. Else `at`. */
function macroEnd(cx: Context, at: number, to: number, role: Role): number {
  if (!isUnseenMacro(cx, at, to)) return at;
  if (opensGroup(cx, at + 1, '(', to)) {
    const end = cx.brackets.after(at + 1);
    const name = skipQualifiers(cx, end, to);
    const isName = isIdentifier(cx, name, to) && !['override', 'final', 'requires'].includes(textAt(cx, name));
    return isName && !isUnseenMacro(cx, name) ? end : at;
  }
  const next = skipPointers(cx, at + 1, to);
  if (role === 'type') return next === to && textAt(cx, at - 1) === '*' ? at + 1 : at;
  return isIdentifier(cx, next, to) || textAt(cx, at + 1, to) === '*' || textAt(cx, next, to) === 'operator'
    ? at + 1
    : at;
}

function readSuffix(
  cx: Context,
  from: number,
  to: number,
  openGroups: number,
  mayBeVariable: boolean,
  qualifiers: Qualifiers,
  pieces: Piece[],
): number {
  let groups = openGroups;
  const isPlain = groups === 0;
  for (let at = from; ;) {
    const text = textAt(cx, at, to);
    if (opensGroup(cx, at, '[', to) && !opensAttributeList(cx, at, to)) {
      pieces.push({ text: '[]', at });
      at = cx.brackets.after(at);
    } else if (opensGroup(cx, at, '(', to)) {
      if (isPlain && (at > from || !opensParameters(cx, at, to, mayBeVariable))) return at;
      const signature = readSignature(cx, at, to, qualifiers);
      pieces.push({ text: '()', at, signature });
      at = signature.next;
    } else if (text === ')' && groups-- > 0) {
      pieces.push({ text, at: at++ });
    } else if ((ASM_WORDS.has(text) || isUnseenMacro(cx, at, to)) && !startsLine(cx.tokens, at)) {
      if (!ASM_WORDS.has(text)) qualifiers.specifiers.add('unseen-macro');
      at = opensGroup(cx, at + 1, '(', to) ? cx.brackets.after(at + 1) : at + 1;
    } else {
      const next = skipQualifiers(cx, at, to);
      if (next === at || isIdentifier(cx, next, to) || TYPE_STARTERS.has(textAt(cx, next, to))) return at;
      at = skipQualifiers(cx, at, to, qualifiers);
    }
  }
}

/** Types wrap from the outside in: in each pair of parentheses, what stands before the name and then what follows it. */
function fold(
  cx: Context,
  before: readonly Piece[],
  after: readonly Piece[],
  base: TypeSyntax,
): Pick<Declarator, 'type' | 'signature'> | undefined {
  let type = base;
  let signature: Signature | undefined;
  for (let left = 0, right = after.length - 1; ; left++, right--) {
    for (let piece = before[left]; piece && piece.text !== '('; piece = before[++left]) {
      const { text, at } = piece;
      signature = undefined;
      if (text === '*') type = textAt(cx, at) === '*' ? { kind: 'pointer-type', inner: type } : UNKNOWN_TYPE;
      else if (text !== 'const') type = { kind: 'reference-type', inner: type, rvalue: text === '&&' };
      else if (before[left - 1]?.text === '*') type = { kind: 'const-type', inner: type };
      else if (before[left - 1]?.text !== 'const') return undefined;
    }
    for (let piece = after[right]; piece && piece.text !== ')'; piece = after[--right]) {
      signature = piece.signature;
      type = signature
        ? { kind: 'function-type', result: signature.result ?? type, parameters: signature.parameters }
        : { kind: 'array-type', inner: type, length: lengthIn(cx, piece.at) };
    }
    if (left === before.length) return { type, signature };
    if (right < 0) return undefined;
  }
}

function lengthIn(cx: Context, open: number): Expression | undefined {
  const end = cx.brackets.innerEnd(open);
  return end > open + 1 ? lowerExpression(deeper(cx), open + 1, end) : undefined;
}
