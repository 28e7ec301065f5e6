import { kept, memoised } from '../common/collections';
import type { TokenRange } from '../source/token';
import type { Declaration, FunctionDeclaration, VariableDeclaration } from '../frontend/cpp/ast';
import { defines, type Scope } from '../frontend/cpp/semantics/scope';
import { lastName, mentionsOf, outlastsCall, runsOnlyOnDevice } from '../frontend/cpp/semantics/syntax-queries';
import { descendantsOf, type SyntaxNode } from '../frontend/cpp/semantics/walk';
import type { Definition } from './unit-index';

/** The parameters and the locals, in any block or lambda. */
export const namesDeclaredIn = memoised((owner: Declaration): ReadonlySet<string> => {
  const names = descendantsOf(owner).flatMap((part) => {
    if (part.kind === 'function') return part.parameters.flatMap(({ name }) => name?.text ?? []);
    if (part.kind === 'alias') return [part.name];
    if (part.kind === 'bindings') return part.names.map(({ text }) => text);
    return part.kind === 'variable' && part !== owner ? [lastName(part.name)] : [];
  });
  return new Set(names);
});

const isAutomatic = (node: SyntaxNode, name: string): node is VariableDeclaration =>
  node.kind === 'variable' && lastName(node.name) === name && !outlastsCall(node);

/** The tokens, within a node, at which a name means a parameter or a local that the node itself declares. */
function hiddenWithin(node: SyntaxNode, name: string): TokenRange[] {
  switch (node.kind) {
    case 'function':
      return node.parameters.some((one) => one.name?.text === name) ? [node] : [];
    case 'range-loop':
      return isAutomatic(node.variable, name) ? [node.variable.name, node.body] : [];
    default: {
      const statements = node.kind === 'block' ? node.statements : node.kind === 'loop' ? [node.init] : [];
      const declared = statements.flatMap((one) => (one?.kind === 'declarations' ? one.declarations : []));
      const local = declared.find((one) => isAutomatic(one, name));
      return local ? [{ ...local.name, to: node.to }] : [];
    }
  }
}

/** Every unit that reads a header asks the same of its functions. */
const answersAbout = memoised((_: SyntaxNode) => new Map<string, boolean>());

/** Whether each mention of the name in a function is one of its own parameters or locals. */
export const meansOnlyLocals = (user: SyntaxNode, name: string): boolean =>
  kept(answersAbout(user), name, () => isAlwaysHidden(user, name));

function isAlwaysHidden(user: SyntaxNode, name: string): boolean {
  const { tokens, from, to } = user;
  if (user.kind !== 'function' || mentionsOf(user).has('extern') || mentionsOf(user).has('using')) return false;
  if (!namesDeclaredIn(user).has(name)) return false;
  const hidden = descendantsOf(user).flatMap((node) => hiddenWithin(node, name));
  for (let i = from; i < to; i++) {
    if (tokens[i]!.text !== name) continue;
    const isQualified = ['::', '.', '->'].includes(tokens[i - 1]?.text ?? '');
    if (isQualified || !hidden.some((range) => range.from <= i && i < range.to)) return false;
  }
  return true;
}

/** The declarations through which code can call a function, its definition among them. */
export function announcementsOf(definition: Definition, namesakes: readonly FunctionDeclaration[]): Declaration[] {
  const { name, declaration, isMember, owner } = definition;
  const rivals = namesakes.filter(({ parameters }) => parameters.length === declaration.parameters.length);
  const marked = (specifier: 'virtual' | 'friend'): Declaration[] =>
    rivals.filter(({ specifiers }) => specifiers.has(specifier));
  const isSurelyNoOverride = owner?.bases.length === 0 && declaration.name.parts.length <= 2;
  const overridden = isMember && !isSurelyNoOverride ? marked('virtual') : [];
  if (owner) return [declaration, owner, ...overridden];
  const functions = definition.entity()?.scope.names.get(name);
  const overloads = functions?.kind === 'functions' ? functions.overloads : [];
  // A prototype that spells a type in another way is an overload of its own.
  const prototypes = overloads.flatMap((one) =>
    defines(one, declaration) ? [one.declaration, ...one.prototypes] : one.declaration.body ? [] : one.declaration,
  );
  return [declaration, ...prototypes, ...overridden, ...marked('friend')];
}

const runsOnDevice = ({ specifiers }: FunctionDeclaration): boolean =>
  specifiers.has('__global__') || specifiers.has('__device__');

/** Code that runs only on the device calls no host function. */
export const mayCall = ({ declaration: user }: Definition, { declaration: callee }: Definition): boolean =>
  !runsOnlyOnDevice(user) || runsOnDevice(callee);

/** Whether `user` may mean the function by its name, rather than a variable, a member or a library's function. */
export function mayReferTo(user: Definition, callee: Definition, global: Scope): boolean {
  const { name, declaration, isMember, owner } = callee;
  if (!mayCall(user, callee)) return false;
  const isForeign = (qualifier: string): boolean =>
    !isMember && !global.names.has(qualifier) && callee.entity()?.scope === global;
  const isInScope = !owner || user.isMember || declaration.specifiers.has('friend');
  let isShadowed: boolean | undefined;
  const { tokens, from, to } = user.body;
  for (let i = from + 1; i < to - 1; i++) {
    if (tokens[i]!.text !== name) continue;
    const start = tokens[i - 1]!.text === 'template' ? i - 1 : i;
    const [qualifier, before, after] = [tokens[start - 2], tokens[start - 1]!.text, tokens[i + 1]!.text];
    if (after === '::') continue;
    if (before === '.' || before === '->') {
      if (isMember) return true;
    } else if (before === '::') {
      const isInTemplate = (qualifier?.text === '>' || qualifier?.text === '>>') && !tokens[start - 1]!.spaceBefore;
      if (isInTemplate ? isMember : qualifier?.kind !== 'identifier' || !isForeign(qualifier.text)) return true;
    } else if (isInScope) {
      const isCalled = after === '(' || after === '<<<' || (after === '<' && declaration.template !== undefined);
      if (isCalled || !(isShadowed ??= namesDeclaredIn(user.declaration).has(name))) return true;
    }
  }
  return false;
}
