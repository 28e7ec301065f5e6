import type { FunctionInstance } from '../semantics/overloads';
import type { Functions } from '../semantics/scope';
import { flattened, type TemplateValue } from '../semantics/types';
import type { UnitIndex } from './unit-index';
import type { Value } from './values';

// A function that names no launcher still launches if it is given one, as an argument or as a template argument.

/** Those that their own template arguments name included. */
export const functionsAmong = (args: readonly TemplateValue[]): Functions[] =>
  flattened(args).flatMap((value) =>
    value.kind === 'entity' && value.entity.kind === 'functions'
      ? [value.entity, ...functionsAmong(value.entity.explicit ?? [])]
      : [],
  );

const isHostLauncher = (index: UnitIndex, { name }: Functions): boolean =>
  index.launching.has(name) && !index.isKernel(name);

export const launchersAmong = (index: UnitIndex, args: readonly TemplateValue[]): Functions[] =>
  args.length > 0 ? functionsAmong(args).filter((functions) => isHostLauncher(index, functions)) : [];

export const isLauncher = (index: UnitIndex, value: Value): boolean =>
  value.kind === 'function' &&
  (isHostLauncher(index, value.functions) || launchersAmong(index, value.functions.explicit ?? []).length > 0);

/** As `&run<256>`, which tells more than a run of the template by itself would. */
export function launcherInstanceIn(index: UnitIndex, value: Value): FunctionInstance | undefined {
  const instance = value.kind === 'function' && isLauncher(index, value) ? value.instance : undefined;
  const isOfTemplate = instance && (instance.args.length > 0 || instance.scope.enclosingRecord?.template);
  return isOfTemplate && instance.declaration.body ? instance : undefined;
}
