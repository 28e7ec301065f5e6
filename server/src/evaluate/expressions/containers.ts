// What the prelude cannot say about the library's containers in C++.
import { copyOf } from '../../common/collections';
import { type Definition, itemsOf } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { fieldNamed, instantiateRecord, typeOfField } from '../../frontend/cpp/semantics/records';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import {
  type ArrayType,
  qualified,
  type RecordType,
  sameType,
  SIZE,
  type TemplateValue,
  type Type,
  UNKNOWN,
} from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { passAll } from '../calls/arguments';
import type { Machine } from '../machine';
import { copyOfObject } from '../memory/copies';
import { partPlace, peek, write } from '../memory/memory';
import { EMPTY } from '../paths/state';
import { signature } from '../values/signature';
import {
  type Aggregate,
  ITEMS,
  NOTHING,
  type Passed,
  type Place,
  reference,
  type Value,
  withParts,
} from '../values/values';
import { fromItems } from './braces';
import { convert, fromArguments } from './initialise';

/** Longer lists are data, and no choice of sizes. */
const MAX_APPENDED = 32;

const isNumberOrShape = (type: Type): boolean =>
  type.kind === 'int' || (type.kind === 'record' && type.name === 'dim3');

/** Of a vector whose elements may be sizes, or hold some. */
function itemsOfSizes(type: Type): ArrayType | undefined {
  const field = fieldNamed(type, ITEMS);
  const items = field && typeOfField(field);
  if (items?.kind !== 'array' || items.length !== undefined) return undefined;
  return items.inner.kind === 'int' || items.inner.kind === 'record' ? items : undefined;
}

/**
 * A new vector. Its length counts as unknown until something is appended, since a 0 would arrive at a launch by every
 * path that misses the code which fills it.
 */
export function emptyVector(type: RecordType): Value | undefined {
  const items = itemsOfSizes(type);
  const none: Value | undefined = items && { kind: 'aggregate', type: items, parts: EMPTY, rest: 'zero' };
  return none && { kind: 'aggregate', type, parts: new Map([[ITEMS, none]]), rest: 'zero' };
}

function lengthOf({ type, rest, parts }: Aggregate): number | undefined {
  return rest === 'zero' && type.kind === 'array' && (type.length ?? 0) === parts.size ? parts.size : undefined;
}

/** `push_back` and `emplace_back`. Undefined unless a constant is added to a vector whose elements are all followed. */
export function append(
  m: Machine,
  vector: Place,
  name: string,
  args: readonly Passed[],
  node: TokenRange,
): Value | undefined {
  if ((name !== 'push_back' && name !== 'emplace_back') || vector.root.kind !== 'local') return undefined;
  const whole = peek(m, vector);
  const type = itemsOfSizes(whole.type);
  const items = type && whole.kind === 'aggregate' ? whole.parts.get(ITEMS) : undefined;
  const length = items?.kind === 'aggregate' ? lengthOf(items) : undefined;
  if (!type || items?.kind !== 'aggregate' || length === undefined || length >= MAX_APPENDED) return undefined;
  const isPush = name === 'push_back' && args.length === 1;
  if (!args.some(({ value }) => signature(value, false)) || !(isPush || isNumberOrShape(type.inner))) return undefined;
  const element = isPush ? copyOfObject(m, convert(m, args[0]!, type.inner)) : fromArguments(m, type.inner, args, node);
  const longer = withParts(
    { ...items, type: { ...type, length: length + 1 } },
    copyOf(items.parts).set(`${length}`, element),
  );
  const place = partPlace(vector, ITEMS);
  write(m, place, longer);
  return isPush ? NOTHING : reference(partPlace(place, `${length}`));
}

function deducedArguments(name: string, types: readonly Type[]): TemplateValue[] | undefined {
  const [first] = types;
  if (!first || !types.every(isNumberOrShape)) return undefined;
  if (name === 'pair' || name === 'tuple') return types.map((type) => qualified(type));
  if (!types.every((type) => sameType(type, first))) return undefined;
  const length: TemplateValue = { kind: 'constant', value: BigInt(types.length), type: SIZE };
  return name === 'array' ? [qualified(first), length] : [qualified(first)];
}

const DEDUCIBLE: ReadonlySet<string> = new Set(['array', 'vector', 'pair', 'tuple']);

/** `std::array sizes{128, 256}`. Undefined for any other declaration, of which nothing has then been evaluated. */
export function withDeducedType(
  m: Machine,
  { template, init, source }: Definition,
  env: Environment,
): Value | undefined {
  const name = template ? lastName(template.syntax) : '';
  const entity = template && DEDUCIBLE.has(name) ? env.resolve(template) : undefined;
  if (entity?.kind !== 'record' || entity.scope.name !== 'std') return undefined;
  const items = passAll(m, itemsOf(init), env);
  const args = deducedArguments(
    name,
    items.map(({ value }) => value.type),
  );
  return fromItems(m, args ? instantiateRecord(entity, args) : UNKNOWN, items, source);
}
