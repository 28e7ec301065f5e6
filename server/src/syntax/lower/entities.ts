import type {
  BindingsDeclaration,
  Declaration,
  FunctionDeclaration,
  Initializer,
  TemplateParameter,
  TypeSyntax,
  VariableDeclaration,
} from '../ast';
import { opensWithParenthesis } from '../locate';
import { deeper, opensGroup, textAt, type Context, type Read } from './context';
import { readDeclarator, type Declarator } from './declarators';
import { lowerExpression, readBracketedInitializer, tryExpression } from './expressions';
import { lazyBody, readMemberInits } from './functions';
import { unparsed } from './launches';
import { find, splitGroup } from './lists';
import { lowerName, type ScannedName } from './names';
import { changesLayout, newQualifiers, type Qualifiers } from './qualifiers';
import { restartPoints } from './recovery';
import { Meaning } from './scope';
import type { Signature } from './signatures';
import { DECLTYPE_AUTO, isSpecialMember, readSpecifiers } from './specifiers';
import { lowerType, UNKNOWN_TYPE } from './types';

export type TemplateHeads = readonly (readonly TemplateParameter[])[];

/** One declarator with all that applies to it. */
interface Entity {
  readonly declarator: Declarator;
  readonly name: ScannedName;
  readonly from: number;
  readonly heads: TemplateHeads;
  readonly qualifiers: Qualifiers;
}

/** Stands for the result of a constructor, so that its parentheses are read as parameters. */
const NO_RESULT: TypeSyntax = { kind: 'builtin-type', name: 'void' };

/**
 * Lowers specifiers and the declarators that follow them: variables, functions, typedefs, and the struct or enum that
 * they define. The range has no semicolon. Undefined unless all of it parses.
 */
export function lowerEntities(cx: Context, from: number, to: number, heads: TemplateHeads): Declaration[] | undefined {
  const {
    type,
    definition,
    qualifiers: shared,
    isTypedef,
    next,
  } = readSpecifiers(cx, from, to, 'declaration', heads.at(-1));
  const declarations: Declaration[] = definition ? [definition] : [];
  if (next === to) return type && (definition || /^(friend|enum)$/.test(textAt(cx, from))) ? declarations : undefined;
  const bindings = type && lowerBindings(cx, from, next, to, type);
  if (bindings) return [bindings];

  const isAlone = find(cx, ',', next, to, 'type') === to;
  for (let at = next; ; at++) {
    const qualifiers = isAlone ? shared : newQualifiers(shared);
    if (textAt(cx, at, to) === ':' && type && cx.scope.home.kind === 'record') {
      at = find(cx, ',', at, to, 'expression');
      declarations.push(unparsed(cx, from, at));
    } else {
      const declarator = readDeclarator(cx, at, to, type ?? NO_RESULT, 'declaration', qualifiers);
      // A deduction guide declares nothing.
      if (!type && declarator?.signature?.result && declarator.next === to) return [];
      if (!declarator || !(type || isSpecialMember(cx, declarator.name!))) return undefined;
      const entity = { declarator, name: declarator.name!, from, heads, qualifiers };
      const read = isTypedef ? readTypedef(cx, entity) : readEntity(cx, entity, to);
      if (!read) return undefined;
      declarations.push(read.value);
      at = read.next;
    }
    if (at === to) return declarations;
    if (textAt(cx, at) !== ',') return undefined;
  }
}

function readEntity(cx: Context, entity: Entity, to: number): Read<Declaration> | undefined {
  const { signature } = entity.declarator;
  return signature ? readFunction(cx, entity, signature, to) : readVariable(cx, entity, to);
}

function readTypedef(cx: Context, { from, name, declarator, qualifiers }: Entity): Read<Declaration> {
  const { next } = declarator;
  const type = changesLayout(qualifiers) ? UNKNOWN_TYPE : declarator.type;
  const alias = name.parts.at(-1)!.name;
  cx.scope.declare(alias, Meaning.type);
  return { value: { kind: 'alias', tokens: cx.tokens, from, to: next, template: undefined, name: alias, type }, next };
}

/** Tells the head of the entity itself from those of the classes in its name, as in `A<T>::f`. */
function templatesOf({ heads, name }: Entity): Pick<FunctionDeclaration, 'template' | 'outerTemplates'> {
  const classes = name.parts.slice(0, -1).filter(({ argumentsFrom, to }) => argumentsFrom < to).length;
  if (heads.length <= classes) return { template: undefined, outerTemplates: heads };
  return { template: heads.at(-1), outerTemplates: heads.slice(0, -1) };
}

function readFunction(
  cx: Context,
  entity: Entity,
  signature: Signature,
  to: number,
): Read<FunctionDeclaration> | undefined {
  const { declarator, name, qualifiers } = entity;
  const { type } = declarator;
  const templates = templatesOf(entity);
  const isSpecial = isSpecialMember(cx, name);
  const last = name.parts.at(-1)!;
  if (!isSpecial)
    cx.scope.declare(last.name, templates.template ? Meaning.function | Meaning.template : Meaning.function);
  if (signature.isConst) qualifiers.specifiers.add('const');

  const inits = readMemberInits(signature.inside, declarator.next, to);
  if (!inits || type.kind !== 'function-type') return undefined;
  let { next } = inits;
  const body = opensGroup(cx, next, '{', to) ? lazyBody(signature.inside, next) : undefined;
  if (body) {
    next = body.to;
  } else if (textAt(cx, next, to) === '=' && next + 1 < to) {
    if (textAt(cx, next + 1) !== '0') qualifiers.specifiers.add(textAt(cx, next + 1));
    next += 2;
  }
  const isConversion = isSpecial && last.name.startsWith('operator');
  const converted = isConversion
    ? lowerType(cx, find(cx, 'operator', name.from, name.to, 'type') + 1, last.argumentsFrom)
    : undefined;
  const value: FunctionDeclaration = {
    kind: 'function',
    tokens: cx.tokens,
    from: entity.from,
    to: next,
    template: templates.template,
    outerTemplates: templates.outerTemplates,
    name: lowerName(cx, name),
    result: isSpecial ? converted : type.result,
    parameters: signature.parameters,
    variadic: signature.variadic,
    specifiers: qualifiers.specifiers,
    attributes: qualifiers.attributes,
    memberInits: inits.value,
    body,
  };
  return { value, next };
}

function readVariable(cx: Context, entity: Entity, to: number): Read<VariableDeclaration> | undefined {
  const { declarator, name, qualifiers } = entity;
  const { template, outerTemplates } = templatesOf(entity);
  if (name.parts.length === 1) cx.scope.declare(name.parts[0]!.name, template ? Meaning.template : Meaning.value);
  const bitField = textAt(cx, declarator.next, to) === ':' && cx.scope.home.kind === 'record';
  const itemEnd = find(cx, ',', declarator.next, to, 'expression');
  const at = bitField ? find(cx, '=', declarator.next, itemEnd, 'expression') : declarator.next;
  const init = at < itemEnd ? readInitializer(deeper(cx), at, itemEnd) : undefined;
  if (at < itemEnd && init?.next !== itemEnd) return undefined;
  const value: VariableDeclaration = {
    kind: 'variable',
    tokens: cx.tokens,
    from: entity.from,
    to: itemEnd,
    template,
    ...(outerTemplates[0]?.length === 0 && { forOneClass: true }),
    name: lowerName(cx, name),
    type: deducedType(declarator.type, init?.value),
    specifiers: qualifiers.specifiers,
    attributes: qualifiers.attributes,
    init: init?.value,
    bitField,
  };
  return { value, next: itemEnd };
}

/** Of a bare name or member, `decltype(auto)` takes the declared type. */
function deducedType(type: TypeSyntax, init: Initializer | undefined): TypeSyntax {
  const expression = type === DECLTYPE_AUTO && init?.kind === 'value' ? init.value : undefined;
  const isBare = (expression?.kind === 'name' || expression?.kind === 'member') && !opensWithParenthesis(expression);
  return isBare ? { kind: 'decltype', expression } : type;
}

function readInitializer(cx: Context, at: number, to: number): Read<Initializer> | undefined {
  if (textAt(cx, at) !== '=') return readBracketedInitializer(cx, at, to);
  const value = tryExpression(cx, at + 1, to);
  // A value that does not parse and runs over lines has probably swallowed the next statement.
  if (!value && restartPoints(cx, at, to).length > 0) return undefined;
  return { value: { kind: 'value', value: value ?? unparsed(cx, at + 1, to) }, next: to };
}

/** `auto [a, b] = value`. */
function lowerBindings(
  cx: Context,
  from: number,
  at: number,
  to: number,
  base: TypeSyntax,
): BindingsDeclaration | undefined {
  const reference = textAt(cx, at, to);
  const isReference = reference === '&' || reference === '&&';
  const open = isReference ? at + 1 : at;
  if (!opensGroup(cx, open, '[', to)) return undefined;
  const after = cx.brackets.after(open);
  const valueFrom = textAt(cx, after, to) === '=' ? after + 1 : after;
  const value = after < to ? lowerExpression(deeper(cx), valueFrom, to) : undefined;
  const names = splitGroup(cx, open, 'expression').map(([start]) => cx.tokens[start]!);
  for (const { text } of names) cx.scope.declare(text, Meaning.value);
  const type: TypeSyntax = isReference ? { kind: 'reference-type', inner: base, rvalue: reference === '&&' } : base;
  return { kind: 'bindings', tokens: cx.tokens, from, to, names, type, value };
}
