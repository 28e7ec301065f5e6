// Conversions, and the making of objects.
import { FALSE } from '../../../../ir/device/terms';
import type { TokenRange } from '../../../../source/token';
import type { Initializer, Lambda } from '../../ast';
import { BOOL, wrap } from '../../../../domain/integers';
import { conversionsOf, derivesFrom, fieldsOf, typeOfField } from '../../semantics/records';
import type { Scope } from '../../semantics/scope';
import { argumentsOf, lastName, mentionsOf } from '../../semantics/syntax-queries';
import { AUTO, decayed, UNKNOWN, type RecordType, type Type } from '../../semantics/types';
import { lookUp } from '../../semantics/visibility';
import { callFunctions, callMethod, lowerArguments } from './calls';
import { lower } from './expressions';
import type { Lowering, Operand } from './lowering';
import { allocate, converted, data, forget, lend, read, referenceTo, store, value } from './operands';

const isInferred = (type: Type): boolean => type === AUTO || (type.kind === 'pointer' && isInferred(type.inner));

/** The result may still be the source itself, and not a copy. */
export function convert(l: Lowering, source: Operand, type: Type, node: TokenRange): Operand {
  if (type.kind === 'void') return data(type);
  if (isInferred(type) || source.kind === 'closure') return source;
  if (type.kind === 'reference') {
    if (isInferred(type.inner) || source.type.kind === 'array') return source;
    if (source.kind === 'memory' && (!type.constant || source.type.kind === type.inner.kind))
      return { ...source, type: type.inner };
    return source.type.kind === type.inner.kind || !type.constant ? source : convert(l, source, type.inner, node);
  }
  if (source.kind === 'object') {
    if (
      type.kind === 'unknown' ||
      (type.kind === 'record' && (source.type.kind !== 'record' || derivesFrom(source.type, type)))
    )
      return source;
    const [name] = source.type.kind === 'record' ? conversionsOf(source.type) : [];
    if (name && source.type.kind === 'record' && type.kind !== 'record')
      return convert(
        l,
        read(l, callMethod(l, source, { name, args: undefined }, [], node, source.type.members)),
        type,
        node,
      );
    lend(l, source, node);
    return data(type);
  }
  const given = read(l, source);
  if (type.kind === 'unknown') return given;
  if (given.type.kind === 'pointer' && type.kind !== 'pointer' && type !== BOOL) lend(l, given, node);
  return value(type, converted(given, type));
}

/** A new variable that holds what the source does. */
export function copyOf(l: Lowering, source: Operand, name: string, node: TokenRange): Operand {
  if (source.kind === 'closure') return source;
  if (source.kind === 'object') {
    const fields = new Map([...source.fields].map(([key, field]) => [key, copyOf(l, field, key, node)]));
    return { kind: 'object', type: source.type, fields };
  }
  const copy = allocate(l, decayed(source.type), name);
  store(l, copy, source, node);
  return copy;
}

/** Has a name that cannot be written stand for its number, so that the branches which that rules out are left out. */
export function bindConstant(scope: Scope, name: string, given: Operand): boolean {
  if (given.kind !== 'value' || given.type.kind !== 'int' || given.term.kind !== 'constant') return false;
  const value = { kind: 'constant', type: given.type, value: wrap(BigInt(given.term.value), given.type) } as const;
  scope.names.set(name, { kind: 'argument', value });
  return true;
}

/** What a variable or a parameter of this type stands for, given its initial value. */
export function bound(l: Lowering, source: Operand, type: Type, name: string, node: TokenRange): Operand {
  const given = convert(l, source, decayed(type), node);
  return type.kind === 'reference' ? referenceTo(l, given) : copyOf(l, given, name, node);
}

function constructed(l: Lowering, type: RecordType, args: readonly Operand[], node: TokenRange): Operand {
  const [first] = args;
  if (first && args.length === 1 && first.type.kind === 'record' && derivesFrom(first.type, type)) return first;
  const object = allocate(l, type, '');
  forget(l, object);
  const constructors = type.declaration.name && type.members.names.get(lastName(type.declaration.name));
  if (constructors?.kind === 'functions') callFunctions(l, constructors, args, object, node);
  else if (type.declaration.bases.length > 0) for (const argument of args) lend(l, argument, node);
  else {
    const fields = fieldsOf(type);
    // With inner braces left out, the items after an array or a struct belong to that.
    const isPlain = fields.every((field) => !['array', 'record', 'unknown'].includes(typeOfField(field).kind));
    args.forEach((argument, i) => {
      const field = isPlain && object.kind === 'object' ? object.fields.get(fields[i]?.name ?? '') : undefined;
      store(l, field ?? data(), argument, node);
    });
  }
  return object;
}

/** `T(args)` and `T{args}`. */
export function fromArguments(l: Lowering, type: Type, args: readonly Operand[], node: TokenRange): Operand {
  const [first] = args;
  if (type.kind === 'record') return constructed(l, type, args, node);
  if (type.kind === 'array') {
    for (const argument of args) lend(l, read(l, argument), node);
    return data(type);
  }
  if (!first) return type.kind === 'int' ? value(type, FALSE) : data(type);
  if (args.length === 1 && (type.kind !== 'unknown' || type === AUTO || first.type.kind === 'int'))
    return convert(l, first, type, node);
  for (const argument of args) lend(l, argument, node);
  return data(type);
}

export function initialised(
  l: Lowering,
  type: Type,
  init: Initializer | undefined,
  scope: Scope,
  node: TokenRange,
): Operand {
  if (!init) return type.kind === 'record' ? constructed(l, type, [], node) : data(type);
  if (init.kind === 'value' && init.value.kind !== 'braces') return convert(l, lower(l, init.value, scope), type, node);
  const isDesignated =
    init.kind === 'value' && init.value.kind === 'braces' && init.value.items.some(({ designator }) => designator);
  const args = lowerArguments(l, argumentsOf(init), scope);
  return fromArguments(l, isDesignated ? UNKNOWN : type, args, node);
}

export function closureOf(l: Lowering, lambda: Lambda, outer: Scope): Operand {
  const scope = outer.child();
  for (const name of mentionsOf(lambda)) {
    const explicit = lambda.captures.find((capture) => capture.name === name);
    const entity = lookUp(name, outer);
    const operand = explicit?.init ? lower(l, explicit.init, outer) : entity && l.locals.get(entity);
    const isCopied = !(explicit?.byReference ?? lambda.defaultCapture === '&') && operand?.kind !== 'memory';
    if (operand) l.bind(scope, name, isCopied ? copyOf(l, operand, name, lambda) : operand);
    else if (entity) scope.names.set(name, entity);
  }
  return { kind: 'closure', type: UNKNOWN, lambda, scope, self: l.frame.self };
}
