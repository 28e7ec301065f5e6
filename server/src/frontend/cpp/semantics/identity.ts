import { attached, serialOf } from '../../../common/attached';
import type { EnumDeclaration, RecordDeclaration } from '../ast';
import type { FunctionInstance } from './overloads';
import type { Entity, Functions, Scope } from './scope';
import { lastName } from './syntax-queries';
import { flattened, innermost, isFullyKnown, type TemplateValue, templateValueName } from './types';

// Types and instantiations are compared by name, so one thing has one name however it is spelled, and two things never
// share one. Where C++ has no name that tells them apart, a tag in braces does, which users are not shown.

const TAG = /\{[^{}]*\}/g;

export const shownName = (name: string): string => (name.search(TAG) < 0 ? name : shownName(name.replace(TAG, '')));

/** Whether it holds a type that no other translation unit, and so no demangler, calls by this name. */
export const namesLocalType = (name: string): boolean => name.includes('{#');

export const qualifiedName = (name: string, scope: Scope): string => [...scope.path, name].join('::');

export const argumentText = (args: readonly TemplateValue[]): string =>
  `<${flattened(args).map(templateValueName).join(', ')}>`;

export function nameOfFunctions({ name, overloads, explicit }: Functions): string {
  const [first] = overloads;
  return (first ? qualifiedName(name, first.scope) : name) + (explicit ? argumentText(explicit) : '');
}

export function templateAsArgument(entity: Extract<Entity, { kind: 'record' | 'alias' }>): TemplateValue {
  const { name = '?' } = entity.declaration;
  return {
    kind: 'entity',
    entity,
    name: qualifiedName(typeof name === 'string' ? name : lastName(name), entity.scope),
  };
}

function unknownsIn(value: TemplateValue): string {
  if (value.kind === 'unknown') return ` ${value.name}`;
  if (value.kind !== 'type') return '';
  const type = innermost(value.type);
  if (type.kind === 'unknown') return ` ${type.name}`;
  return type.kind === 'record' ? unknownsAround(type.members) : '';
}

const unknownsAround = attached(
  ({ record, parent }: Scope): string =>
    flattened(record?.template?.args ?? [])
      .map(unknownsIn)
      .join('') + (parent ? unknownsAround(parent) : ''),
);

/** Arguments that are not known are taken to be the same only where they are spelled the same. */
export function keyOfArguments(args: readonly TemplateValue[]): string {
  const text = argumentText(args);
  return isFullyKnown(text) ? text : text + flattened(args).map(unknownsIn).join('');
}

/** Tells apart the instantiations in which one piece of code stands. */
export function keyOfScope(scope: Scope): string {
  const args: TemplateValue[] = [];
  for (let block: Scope | undefined = scope; block?.kind === 'block'; block = block.parent)
    for (const entity of block.names.values()) if (entity.kind === 'argument') args.push(entity.value);
  return scope.path.join('::') + keyOfArguments(args);
}

/** Its scope lacks the arguments of parameters that have no name. */
export const keyOfInstance = attached(
  ({ scope, args }: FunctionInstance): string => keyOfScope(scope) + keyOfArguments(args),
);

/** For a type that has no name, or one that holds only inside a function. */
export function localTag(declaration: RecordDeclaration | EnumDeclaration, scope: Scope): string {
  const { localTypes } = scope.program;
  const key = `${serialOf(declaration)} ${keyOfScope(scope)}`;
  if (!localTypes.has(key)) localTypes.set(key, localTypes.size);
  return `{#${localTypes.get(key)}}`;
}
