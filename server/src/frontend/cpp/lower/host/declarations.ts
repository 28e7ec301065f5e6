import type { Label } from '../../../../domain/trace';
import type { Slot } from '../../../../ir/host/statements';
import type { Token } from '../../../../source/token';
import type * as ast from '../../ast';
import { isConstant, isConstType, lastName, nameToken, outlastsCall } from '../../semantics/syntax-queries';
import type { Declaration, Definition, TypedSlot, Unpacking } from './code';
import { lowerExpression, lowerInitialiser } from './expressions';
import type { Lowering } from './lowering';

function labelOf(declaration: ast.VariableDeclaration): Label {
  const token = nameToken(declaration.name) ?? declaration;
  const { init } = declaration;
  const expression = init?.kind === 'value' ? init.value : init?.args.length === 1 ? init.args[0] : undefined;
  return {
    name: lastName(declaration.name),
    role: 'variable',
    identity: token,
    at: token,
    expression: expression?.kind === 'braces' ? undefined : expression,
  };
}

/** Nothing can assign to such a variable, and only a mutable lambda changes it. */
const holdsFixedLambda = ({ type, init }: ast.VariableDeclaration): boolean =>
  type.kind === 'builtin-type' &&
  init?.kind === 'value' &&
  init.value.kind === 'lambda' &&
  !init.value.function.specifiers.has('mutable');

export const isReadOnly = (declaration: ast.VariableDeclaration): boolean =>
  isConstant(declaration) ||
  holdsFixedLambda(declaration) ||
  (declaration.type.kind === 'reference-type' && isConstType(declaration.type.inner));

function storageOf(declaration: ast.VariableDeclaration): Definition['storage'] {
  if (declaration.specifiers.has('__shared__')) return 'shared';
  if (declaration.specifiers.has('extern')) return 'external';
  return outlastsCall(declaration) ? 'static' : 'automatic';
}

export const slotFor = (l: Lowering, token: Token): Slot & { readonly token: Token } => ({
  variable: l.declare(token.text),
  token,
  isReadOnly: false,
});

/** Declares a variable whose initialiser is not run. */
export const typedSlotFor = (l: Lowering, source: ast.VariableDeclaration): TypedSlot => ({
  type: l.type(source.type),
  variable: l.declare(lastName(source.name)),
  token: nameToken(source.name),
  isReadOnly: isReadOnly(source),
});

export function lowerDefinition(l: Lowering, source: ast.VariableDeclaration): Definition {
  const { sight } = l;
  const { specifiers, type: written } = source;
  const init = source.init && lowerInitialiser(l, source.init);
  const named = written.kind === 'const-type' ? written.inner : written;
  const isBraced = init?.kind === 'value' && init.value.kind === 'list';
  const template = isBraced && named.kind === 'named-type' ? l.name(named.name) : undefined;
  const typeArguments = written.kind === 'named-type' ? l.typeArguments(written.name.parts) : undefined;
  const { type, variable, token, isReadOnly } = typedSlotFor(l, source);
  return {
    kind: 'variable',
    source,
    sight,
    variable,
    token,
    isReadOnly,
    type,
    init,
    label: labelOf(source),
    storage: storageOf(source),
    isConstant: isConstant(source),
    isCompileTime: specifiers.has('constexpr'),
    isVolatile: specifiers.has('volatile') || specifiers.has('unseen-macro'),
    template,
    typeArguments,
  };
}

export function lowerUnpacking(l: Lowering, source: ast.BindingsDeclaration): Unpacking {
  const { sight } = l;
  const value = source.value && lowerExpression(l, source.value);
  const parts = source.names.map((token) => slotFor(l, token));
  return { kind: 'unpack', source, sight, parts, byReference: source.type.kind === 'reference-type', value };
}

/** A function that is declared in a block is still looked for outside it. */
function namesDefinedBy(source: ast.Declaration): string[] {
  switch (source.kind) {
    case 'alias':
    case 'namespace-alias':
      return [source.name];
    case 'using':
      return [lastName(source.target)];
    case 'record':
      return source.name ? [lastName(source.name)] : [];
    case 'enum':
      return [
        ...(source.name ? [lastName(source.name)] : []),
        ...(source.scoped ? [] : source.enumerators.map(({ name }) => name.text)),
      ];
    default:
      return [];
  }
}

export function lowerDeclaration(l: Lowering, source: ast.Declaration): Declaration {
  const { sight } = l;
  const { kind } = source;
  if (kind === 'variable') return lowerDefinition(l, source);
  if (kind === 'bindings') return lowerUnpacking(l, source);
  if (kind === 'unparsed') return { kind: 'unseen', source, sight };
  return {
    kind: 'define',
    source,
    sight,
    variables: namesDefinedBy(source).map((name) => l.declare(name)),
    imports: kind === 'using-namespace' || kind === 'using-enum' ? l.declareImport() : undefined,
    // With a brace out of place, one function seems to stand inside another.
    holdsCode: kind === 'record' || kind === 'function',
  };
}
