import type { TypeSyntax } from '../ast';
import type { Shape } from '../grammar';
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

/** What the grammar sees of a token or a group. */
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
  const pieces: Piece[] = [];
  const start = maskPrefix(cx, from, to, role, qualifiers, pieces);
  const pack = role === 'parameter' && textAt(cx, start, to) === '...';
  const nameAt = pack ? start + 1 : start;
  const name = role === 'type' ? undefined : scanName(cx, nameAt, to, 'type');
  if (!name && role === 'declaration') return undefined;
  pieces.push({ text: 'a', at: nameAt });

  const isVoid = base.kind === 'builtin-type' && base.name === 'void' && pieces.length === 1;
  const mayBeVariable = role === 'declaration' && !isVoid && !/^operator\W/.test(name!.parts.at(-1)!.name);
  const next = maskSuffix(cx, name?.to ?? nameAt, to, mayBeVariable, qualifiers, pieces);
  if (pieces.length === 1) return { name, type: base, signature: undefined, pack, next };
  if (isTooDeep(deeper(cx, pieces.length), from)) return undefined;
  const shape = cx.chunk.grammar.parse('declarator', pieces);
  const folded = shape && fold(cx, shape, pieces, base);
  return folded && { name, type: folded.type, signature: folded.signature, pack, next };
}

function maskPrefix(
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

function maskSuffix(
  cx: Context,
  from: number,
  to: number,
  mayBeVariable: boolean,
  qualifiers: Qualifiers,
  pieces: Piece[],
): number {
  let groups = pieces.filter(({ text }) => text === '(').length;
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

/** The grammar's tree runs from the outermost declarator to the name, which is the order in which types wrap. */
function fold(
  cx: Context,
  root: Shape,
  pieces: readonly Piece[],
  base: TypeSyntax,
): Pick<Declarator, 'type' | 'signature'> | undefined {
  let type = base;
  let signature: Signature | undefined;
  for (let shape = root; shape.type !== 'identifier';) {
    const first = pieces[shape.from]!;
    const last = pieces[shape.to - 1]!;
    if (shape.type !== 'parenthesized_declarator') signature = undefined;
    if (shape.type === 'pointer_declarator') {
      type = textAt(cx, first.at) === '*' ? { kind: 'pointer-type', inner: type } : UNKNOWN_TYPE;
      if (pieces[shape.from + 1]!.text === 'const') type = { kind: 'const-type', inner: type };
    } else if (shape.type === 'reference_declarator') {
      type = { kind: 'reference-type', inner: type, rvalue: first.text === '&&' };
    } else if (shape.type === 'array_declarator') {
      const end = cx.brackets.innerEnd(last.at);
      const length = end > last.at + 1 ? lowerExpression(deeper(cx), last.at + 1, end) : undefined;
      type = { kind: 'array-type', inner: type, length };
    } else if (shape.type === 'function_declarator' && last.signature) {
      signature = last.signature;
      type = { kind: 'function-type', result: signature.result ?? type, parameters: signature.parameters };
    } else if (shape.type !== 'parenthesized_declarator') {
      return undefined;
    }
    const inner = shape.children.find((child) => child.type === 'identifier' || child.type.endsWith('_declarator'));
    if (!inner) return undefined;
    shape = inner;
  }
  return { type, signature };
}
