import { attached } from '../../common/attached';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Functions } from '../../frontend/cpp/semantics/scope';
import type { TemplateValue, Type } from '../../frontend/cpp/semantics/types';
import type { UnitIndex } from '../../survey/unit-index';
import { functionsAmong, type Passed, type Value } from '../values/values';

// A function that names no launcher still launches if it is given one, as an argument or as a template argument.

const isHostLauncher = (index: UnitIndex, { name }: Functions): boolean =>
  index.launching.has(name) && !index.isKernel(name);

const NONE: readonly Functions[] = [];

export const launchersAmong = (index: UnitIndex, args: readonly TemplateValue[]): readonly Functions[] =>
  args.length > 0 ? functionsAmong(args).filter((functions) => isHostLauncher(index, functions)) : NONE;

const functionsGivenTo = attached(({ args, scope }: FunctionInstance): readonly Functions[] =>
  functionsAmong(args.concat(scope.enclosingRecord?.template?.args ?? [])),
);

/** Those among its own template arguments and its class's. */
export function templateLaunchersOf(index: UnitIndex, instance: FunctionInstance): readonly Functions[] {
  const given = functionsGivenTo(instance);
  return given.length > 0 ? given.filter((functions) => isHostLauncher(index, functions)) : NONE;
}

const isLauncher = (index: UnitIndex, value: Value): boolean =>
  value.kind === 'function' &&
  (isHostLauncher(index, value.functions) || launchersAmong(index, value.functions.explicit ?? []).length > 0);

function isLaunchingFunctor(index: UnitIndex, type: Type): boolean {
  const calls = type.kind === 'record' ? type.members.names.get('operator()') : undefined;
  return (
    calls?.kind === 'functions' && calls.overloads.some(({ declaration: { body } }) => body && index.launches(body))
  );
}

function holdsLauncher(index: UnitIndex, value: Value): boolean {
  if (value.kind !== 'aggregate') return isLauncher(index, value);
  for (const part of value.parts.values()) if (isLauncher(index, part)) return true;
  return isLaunchingFunctor(index, value.type);
}

/** Whether a call gets a launcher, an object with one in a member, or a functor that launches. */
export const getsLauncher = (index: UnitIndex, instance: FunctionInstance, args: readonly Passed[]): boolean =>
  templateLaunchersOf(index, instance).length > 0 ||
  args.some(({ value }) => holdsLauncher(index, value)) ||
  instance.args.some((argument) => argument.kind === 'type' && isLaunchingFunctor(index, argument.type));

/** As `&run<256>`, which tells more than a run of the template by itself would. */
export function launcherInstanceIn(index: UnitIndex, value: Value): FunctionInstance | undefined {
  const instance = value.kind === 'function' && isLauncher(index, value) ? value.instance : undefined;
  const isOfTemplate = instance && (instance.args.length > 0 || instance.scope.enclosingRecord?.template);
  return isOfTemplate && instance.declaration.body ? instance : undefined;
}
