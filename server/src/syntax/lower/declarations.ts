import type { Declaration, TemplateParameter } from '../ast';
import { startsLine } from '../layout';
import {
  deeper,
  isIdentifier,
  isTooDeep,
  isUnseenMacro,
  isWord,
  opensGroup,
  textAt,
  withScope,
  type Context,
  type Read,
} from './context';
import { lowerEntities, type TemplateHeads } from './entities';
import { declarationEnd, isAccessLabel, macroUseEnd } from './extents';
import { salvageFunction } from './functions';
import { unparsed } from './launches';
import { lowerName, scanName } from './names';
import { skipQualifiers } from './qualifiers';
import { isContinuation, mayRetry, readUnterminated, restartPoints } from './recovery';
import { Meaning } from './scope';
import { readTemplateHead } from './templates';
import { lowerType } from './types';

/** The contents of a file, a namespace or a class. */
export function lowerDeclarations(cx: Context, from: number, to: number): Declaration[] {
  if (isTooDeep(cx, from)) return [unparsed(cx, from, to)];
  const declarations: Declaration[] = [];
  for (let at = from; at < to;) {
    const { value, next } = readDeclaration(cx, at, to);
    for (const declaration of value) declarations.push(declaration);
    at = next;
  }
  return declarations;
}

function readDeclaration(cx: Context, from: number, to: number): Read<readonly Declaration[]> {
  const text = textAt(cx, from);
  if (text === ';' || text === '}') return { value: [], next: from + 1 };
  if (isAccessLabel(cx, from, to)) return { value: [], next: from + 2 };
  if (text === 'extern' && opensGroup(cx, from + 2, '{', to) && cx.tokens[from + 1]!.kind === 'string') {
    const open = from + 2;
    return {
      value: lowerDeclarations(deeper(cx), open + 1, cx.brackets.innerEnd(open)),
      next: cx.brackets.after(open),
    };
  }
  return readNamespace(cx, from, to) ?? readMacroLine(cx, from, to) ?? readTemplated(cx, from, to);
}

function readNamespace(cx: Context, from: number, to: number): Read<Declaration[]> | undefined {
  const keyword = textAt(cx, from) === 'inline' ? from + 1 : from;
  if (textAt(cx, keyword, to) !== 'namespace') return undefined;
  const levels = [{ name: undefined as string | undefined, inline: keyword > from }];
  let open = skipQualifiers(cx, keyword + 1, to);
  if (isIdentifier(cx, open, to)) levels[0]!.name = textAt(cx, open++);
  while (textAt(cx, open, to) === '::') {
    const inline = textAt(cx, open + 1, to) === 'inline';
    open += inline ? 3 : 2;
    levels.push({ name: textAt(cx, open - 1, to), inline });
  }
  open = skipQualifiers(cx, isUnseenMacro(cx, open, to) ? macroUseEnd(cx, open, to) : open, to);
  if (!opensGroup(cx, open, '{', to)) return undefined;
  const next = cx.brackets.after(open);
  const inside = deeper(cx, levels.length);
  if (isTooDeep(inside, from)) return { value: [unparsed(cx, from, next)], next };
  const value = levels.reduceRight<Declaration[]>(
    (declarations, level) => [{ kind: 'namespace', tokens: cx.tokens, from, to: next, ...level, declarations }],
    lowerDeclarations(inside, open + 1, cx.brackets.innerEnd(open)),
  );
  return { value, next };
}

/** `REGISTER(thing)` on a line of its own, with no semicolon. */
function readMacroLine(cx: Context, from: number, to: number): Read<Declaration[]> | undefined {
  if (!opensGroup(cx, from + 1, '(', to) || !isUnseenMacro(cx, from)) return undefined;
  const next = macroUseEnd(cx, from, to);
  const standsAlone = next === to || (isWord(cx, next) && (startsLine(cx.tokens, next) || isUnseenMacro(cx, next)));
  return standsAlone ? { value: [unparsed(cx, from, next)], next } : undefined;
}

function readTemplated(outer: Context, from: number, to: number): Read<readonly Declaration[]> {
  const heads: TemplateParameter[][] = [];
  const cx = textAt(outer, from) === 'template' ? withScope(outer, 'template') : outer;
  let start = from;
  while (textAt(cx, start, to) === 'template') {
    const head = readTemplateHead(cx, start + 1, to);
    if (!head) break;
    heads.push(head.value);
    start = head.next;
  }
  const end = declarationEnd(cx, start, to);
  const value = lowerDeclaration(cx, start, end, heads);
  return value ? { value, next: end } : recover(cx, from, start, end, heads);
}

function recover(
  cx: Context,
  from: number,
  start: number,
  end: number,
  heads: TemplateHeads,
): Read<readonly Declaration[]> {
  const points = mayRetry(cx, end - start) ? restartPoints(cx, start, end) : [];
  const unterminated = readUnterminated(cx, start, points, (to) => lowerDeclaration(cx, start, to, heads));
  if (unterminated) return unterminated;
  const next = points.find((point) => !isContinuation(cx, from, point)) ?? end;
  return { value: [salvageFunction(cx, from, next) ?? unparsed(cx, from, next)], next };
}

/** One declaration, less its template heads and its semicolon. Undefined unless all of it parses. */
export function lowerDeclaration(
  cx: Context,
  from: number,
  to: number,
  heads: TemplateHeads,
): Declaration[] | undefined {
  switch (textAt(cx, from, to)) {
    case 'static_assert':
    case '_Static_assert':
      return cx.brackets.after(from + 1) === to ? [] : undefined;
    case 'concept':
      if (heads.length === 0) return lowerEntities(cx, from, to, heads);
      cx.scope.declare(textAt(cx, from + 1, to), Meaning.concept | Meaning.template);
      return [];
    case 'using':
      return lowerUsing(cx, from, to, heads);
    case 'namespace':
      return lowerNamespaceAlias(cx, from, to);
    case 'template':
      return lowerInstantiation(cx, from, to);
    default:
      if (textAt(cx, from, to) === 'extern' && textAt(cx, from + 1, to) === 'template') return [];
      return lowerEntities(cx, from, to, heads);
  }
}

function lowerUsing(cx: Context, from: number, to: number, heads: TemplateHeads): Declaration[] | undefined {
  const { tokens } = cx;
  const equals = skipQualifiers(cx, from + 2, to);
  if (isIdentifier(cx, from + 1, to) && textAt(cx, equals, to) === '=') {
    const name = textAt(cx, from + 1);
    const type = lowerType(deeper(cx), equals + 1, to);
    if (type.kind === 'unknown-type' && restartPoints(cx, equals + 1, to).length > 0) return undefined;
    cx.scope.declare(name, heads.length > 0 ? Meaning.type | Meaning.template : Meaning.type);
    return [{ kind: 'alias', tokens, from, to, template: heads.at(-1), name, type }];
  }
  const keyword = textAt(cx, from + 1, to);
  const name = scanName(cx, ['namespace', 'typename', 'enum'].includes(keyword) ? from + 2 : from + 1, to, 'type');
  if (name?.to !== to) return undefined;
  const kind = keyword === 'namespace' || keyword === 'enum' ? (`using-${keyword}` as const) : 'using';
  return [{ kind, tokens, from, to, target: lowerName(cx, name) }];
}

function lowerNamespaceAlias(cx: Context, from: number, to: number): Declaration[] | undefined {
  const target = textAt(cx, from + 2, to) === '=' ? scanName(cx, from + 3, to, 'type') : undefined;
  if (target?.to !== to) return undefined;
  const name = textAt(cx, from + 1);
  return [{ kind: 'namespace-alias', tokens: cx.tokens, from, to, name, target: lowerName(cx, target) }];
}

function lowerInstantiation(cx: Context, from: number, to: number): Declaration[] | undefined {
  const [target] = lowerEntities(cx, from + 1, to, []) ?? [];
  if (target?.kind !== 'function' && target?.kind !== 'record') return undefined;
  return [{ kind: 'instantiation', tokens: cx.tokens, from, to, target }];
}
