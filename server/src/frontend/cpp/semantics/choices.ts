// A call with the very same types makes the same choice. It then also gets the same instance, and all that is known of it.
import type { Resolution } from './overloads';
import type { FunctionEntity, Functions } from './scope';
import { AUTO, NULL_POINTER, OPEN_PACK, type TemplateValue, type Type, UNKNOWN } from './types';

/** Of those whose template arguments have one hash. */
const MAX_KEPT = 16;

export interface Choice {
  readonly functions: Functions;
  /** Undefined where the name is not called. */
  readonly types: readonly Type[] | undefined;
  readonly resolution: Resolution;
}

const hasOwnMeaning = (type: Type): boolean =>
  type === AUTO || type === UNKNOWN || type === OPEN_PACK || type === NULL_POINTER;

function isSameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (hasOwnMeaning(a) || hasOwnMeaning(b)) return false;
  switch (a.kind) {
    case 'pointer':
    case 'reference':
      return b.kind === a.kind && a.constant === b.constant && a.rvalue === b.rvalue && isSameType(a.inner, b.inner);
    case 'array':
      return b.kind === 'array' && a.length === b.length && isSameType(a.inner, b.inner);
    case 'unknown':
      return b.kind === 'unknown' && a.name === b.name && a.invalid === b.invalid;
    default:
      return false;
  }
}

function isSameValue(a: TemplateValue, b: TemplateValue): boolean {
  if (a.kind === 'constant')
    return b.kind === 'constant' && a.value === b.value && a.type === b.type && a.typed === b.typed;
  if (a.kind === 'type') return b.kind === 'type' && a.qualifier === b.qualifier && isSameType(a.type, b.type);
  return a === b;
}

function areSame<Item>(
  a: readonly Item[] | undefined,
  b: readonly Item[] | undefined,
  same: (a: Item, b: Item) => boolean,
) {
  if (!a || !b || a === b) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!same(a[i]!, b[i]!)) return false;
  return true;
}

function hashOf({ explicit = [] }: Functions): number {
  let hash = 0;
  for (const value of explicit) hash = (hash * 31 + (value.kind === 'constant' ? Number(value.value) : 1)) & 0xfffffff;
  return hash;
}

/** An argument that is not known may be another in each call. */
const isLasting = (resolution: Resolution): boolean =>
  resolution.kind !== 'chosen' || resolution.instance.args.every(({ kind }) => kind !== 'unknown');

/** `first` is the first of the overloads, which keeps the choices among them. */
export function chosenOnce(
  first: FunctionEntity,
  functions: Functions,
  types: Choice['types'],
  choose: () => Resolution,
): Resolution {
  const hash = hashOf(functions);
  const earlier = first.choices?.get(hash) ?? [];
  for (const choice of earlier) {
    const { overloads, explicit } = choice.functions;
    if (
      areSame(choice.types, types, isSameType) &&
      areSame(explicit, functions.explicit, isSameValue) &&
      areSame(overloads, functions.overloads, Object.is)
    )
      return choice.resolution;
  }
  const { constants } = first.scope.program;
  const { passingAnswers } = constants;
  const resolution = choose();
  if (constants.passingAnswers === passingAnswers && isLasting(resolution))
    (first.choices ??= new Map()).set(hash, [{ functions, types, resolution }, ...earlier.slice(0, MAX_KEPT - 1)]);
  return resolution;
}
