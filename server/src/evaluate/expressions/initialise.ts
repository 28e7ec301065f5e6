import { firstInput } from '../../domain/trace';
import type { Definition, Initialiser } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { conversionsOf, derivesFrom } from '../../frontend/cpp/semantics/records';
import type { FieldEntity, VariableEntity } from '../../frontend/cpp/semantics/scope';
import {
  AUTO,
  type IndirectType,
  sameType,
  type Type,
  UNKNOWN,
  type UnknownType,
} from '../../frontend/cpp/semantics/types';
import { isDeviceProperties } from '../../library/launch-api';
import { namesInteger } from '../../library/names';
import { isReferenceWrapper, takesByValue } from '../../library/signatures';
import type { TokenRange } from '../../source/token';
import { passAll } from '../calls/arguments';
import { callMethod } from '../calls/calls';
import { callUnseen, type UnseenCall } from '../calls/unseen-calls';
import type { Machine } from '../machine';
import { constructElements } from '../memory/copies';
import { clobber, escape } from '../memory/forgetting';
import { addressOf, alias, baseView, decay, read } from '../memory/memory';
import { originFrom, toFloat, toInt } from '../values/arithmetic';
import { labelled, tracesOf } from '../values/provenance';
import { lost, NOTHING, NULL, type Passed, placeOfValue, reference, type Value } from '../values/values';
import { fromItems } from './braces';
import { passArm } from './conditional';
import { construct, convertToClass } from './constructors';
import { withDeducedType } from './containers';
import { pass } from './expressions';

function madeBy(m: Machine, definition: Definition, type: Type, env: Environment): Value {
  const { init, source, variable, isConstant } = definition;
  const deduced = type === UNKNOWN && (m.frame || isConstant) && withDeducedType(m, definition, env);
  if (deduced) return deduced;
  if (init) return initialise(m, type, init, env, source);
  if (type.kind === 'record') return construct(m, type, [], source, false);
  if (type.kind === 'array') constructElements(m, type);
  return m.unknown(lost(variable.name, `\`${variable.name}\` is not initialised`), type);
}

/** What a variable holds once its definition has run. */
export const initialValue = (m: Machine, type: Type, definition: Definition, env: Environment): Value =>
  labelled(madeBy(m, definition, type, env), definition.label);

export const initialValueOf = (m: Machine, { declaration, scope }: VariableEntity | FieldEntity, type: Type): Value =>
  initialValue(m, type, ...m.code.definition(declaration).in(scope));

export function initialise(m: Machine, type: Type, init: Initialiser, env: Environment, node: TokenRange): Value {
  if (init.kind === 'arguments') return fromArguments(m, type, passAll(m, init.args, env), node);
  const isWritable = type.kind === 'reference' && !type.constant;
  return convert(
    m,
    init.value.kind === 'choice' && isWritable ? passArm(m, init.value, env) : pass(m, init.value, env),
    type,
  );
}

function nameOfUnseen(type: UnknownType): Pick<UnseenCall, 'name' | 'qualifier'> {
  const parts = type.name.replace(/<.*/s, '').split('::');
  return { name: parts.at(-1) ?? '', qualifier: parts.at(-2) };
}

/** A class that is out of sight may write the variables that it is made of, and keep references to them. */
export function lendTo(m: Machine, type: UnknownType, sources: readonly Passed[]): void {
  const { name, qualifier } = nameOfUnseen(type);
  for (const source of sources) {
    const { place, value } = source;
    if (value.kind === 'list') lendTo(m, type, value.items);
    else if (value.type.kind === 'array') escape(m, decay(m, source));
    else if (place && !place.constant && type !== UNKNOWN && !takesByValue(name, qualifier)) {
      clobber(m, place, `may be written by \`${name}\``);
      escape(m, addressOf(m, place, UNKNOWN));
    }
  }
}

/** `T(args)`. */
export function fromArguments(m: Machine, type: Type, args: readonly Passed[], node: TokenRange): Value {
  if (type.kind === 'record') return construct(m, type, args, node, true);
  const [only] = args;
  if (type.kind === 'unknown' && type !== AUTO) {
    const value = callUnseen(m, {
      ...nameOfUnseen(type),
      args,
      node,
      result: type,
      why: m.survey.undeclared.why(type.name),
    });
    return only && args.length === 1 && (only.value.kind === 'closure' || only.value.kind === 'function')
      ? only.value
      : value;
  }
  return only ? convert(m, only, type) : fromItems(m, type, [], node);
}

/** Applies a class's one conversion operator. */
export function toArithmetic(m: Machine, value: Value, node: TokenRange | undefined): Value {
  if (value.kind !== 'aggregate' || value.type.kind !== 'record' || !node) return value;
  const [name, another] = conversionsOf(value.type);
  if (!name || another) return value;
  const result = callMethod(m, placeOfValue(value), name, [], node);
  return result.kind === 'reference' ? read(m, result.place) : result;
}

const isInferred = (type: Type): boolean =>
  type === AUTO || ((type.kind === 'pointer' || type.kind === 'reference') && isInferred(type.inner));

function bindReference(m: Machine, source: Passed, type: IndirectType): Value {
  const { value, place } = source;
  const { inner } = type;
  // As an entry of a map that is not followed, in which a program keeps them for each device.
  if (type.constant && value.type.kind === 'unknown' && isDeviceProperties(inner)) return convert(m, source, inner);
  const related = inner.kind === 'record' && value.type.kind === 'record' && derivesFrom(value.type, inner);
  const binds =
    related ||
    inner.kind === 'array' ||
    isInferred(inner) ||
    sameType(value.type, inner) !== false ||
    (inner.kind === 'unknown' && value.kind !== 'list');
  if (!place || (!binds && type.constant)) return binds && value.kind !== 'list' ? value : convert(m, source, inner);
  alias(m, place);
  return reference({
    root: place.root,
    path: place.path,
    constant: type.constant || place.constant,
    punnedAs: binds ? place.punnedAs : inner,
    labels: place.labels,
    viewedAs: inner.kind === 'record' ? baseView(value.type, inner) : place.viewedAs,
  });
}

function toPointer(m: Machine, value: Value, type: IndirectType): Value {
  if (value.kind === 'function' || value.kind === 'closure') return value;
  if (value.kind === 'pointer') return { kind: 'pointer', type, place: value.place };
  if (value.kind === 'opaque')
    return { kind: 'opaque', type, term: value.term, trace: value.trace, allocation: value.allocation };
  if (value.kind === 'int' && value.operand === 0n) return { ...NULL, type };
  return m.unknown(originFrom(tracesOf(value), 'an address is known only at run time'), type);
}

const pointsAtDerived = (type: Type): boolean =>
  type.kind === 'pointer' && type.inner.kind === 'record' && type.inner.declaration.bases.length > 0;

/** What a type that is out of sight makes of a value is unknown, unless it can only hold it. */
export function toUnknownType(m: Machine, value: Value, type: UnknownType): Value {
  // A pointer to a derived class may become one to its base, whose members are others.
  if (value.kind === 'opaque' && !pointsAtDerived(value.type)) return value;
  if (value.kind === 'function' || value.kind === 'closure') return value;
  escape(m, value);
  const traces = tracesOf(value);
  const input = traces.map(firstInput).find(Boolean);
  const origin = input
    ? originFrom(traces, '')
    : lost(type.name, type === UNKNOWN ? 'its type is not known' : m.survey.undeclared.why(type.name));
  return m.unknown(
    value.kind === 'int' && namesInteger(type.name) ? { ...origin, converts: value.trace } : origin,
    type,
    traces,
  );
}

export function convert(m: Machine, source: Passed, type: Type): Value {
  if (type.kind === 'reference') return bindReference(m, source, type);
  if (type === AUTO && source.place && source.value.type.kind === 'record')
    return construct(m, source.place.viewedAs ?? source.value.type, [source], source.node, true);
  if (isInferred(type))
    return source.value.kind === 'list'
      ? fromItems(m, { kind: 'array', inner: AUTO, length: undefined }, source.value.items, undefined)
      : decay(m, source);
  if (source.value.kind === 'list') return fromItems(m, type, source.value.items, source.node);
  const value = type.kind === 'array' && source.value.kind === 'aggregate' ? source.value : decay(m, source);
  switch (type.kind) {
    case 'int':
      if (value.kind === 'pointer' && type.bytes > 1) escape(m, value);
      return toInt(m, toArithmetic(m, value, source.node), type);
    case 'float':
      return toFloat(m, toArithmetic(m, value, source.node), type);
    case 'pointer':
      return toPointer(m, toArithmetic(m, value, source.node), type);
    case 'record':
      return convertToClass(m, type, { value, place: source.place, node: source.node });
    case 'array':
      return value.kind === 'aggregate'
        ? value
        : m.unknown(originFrom(tracesOf(value), 'strings are not followed'), type);
    case 'unknown':
      // Of `index_t i = n`, the likely type is a number; of `View v = object`, a class.
      if (value.kind === 'aggregate' || (source.place && isReferenceWrapper(nameOfUnseen(type).name)))
        lendTo(m, type, [source]);
      return toUnknownType(m, value, type);
    case 'function':
      return value;
    case 'void':
      return NOTHING;
  }
}
