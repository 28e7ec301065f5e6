// Names, members and elements.
import {
  constant,
  indexTerm,
  operation,
  startOf,
  UNKNOWN,
  valueOf,
  type Axis,
  type Index,
} from '../../../../ir/device/terms';
import type { Expression, Name, VariableDeclaration } from '../../ast';
import { spanOf } from '../../locate';
import { layoutOf } from '../../semantics/layout';
import { resolveName, resolveType } from '../../semantics/lookup';
import { fieldNamed, typeOfField } from '../../semantics/records';
import type { Scope } from '../../semantics/scope';
import { lastName } from '../../semantics/syntax-queries';
import {
  innermost,
  INT,
  UNKNOWN as UNKNOWN_TYPE,
  UNSIGNED,
  type TemplateValue,
  type Type,
} from '../../semantics/types';
import type { Lowering, Operand } from './lowering';
import { advanced, data, isScalar, read, value, type Value } from './operands';

const INDEX_OBJECTS = new Map(
  Object.entries<Index>({ threadIdx: 'thread', blockIdx: 'block', blockDim: 'threads', gridDim: 'blocks' }).map(
    ([name, index]): [string, Operand] => {
      const fields = new Map([...'xyz'].map((axis, i) => [axis, value(UNSIGNED, indexTerm(index, i as Axis))]));
      return [name, { kind: 'object', type: UNKNOWN_TYPE, fields }];
    },
  ),
);

function constantOperand(known: TemplateValue): Value | undefined {
  if (known.kind !== 'constant') return undefined;
  const number = Number(known.type.bytes === 8 ? BigInt.asIntN(64, known.value) : known.value);
  return value(known.type, Number.isSafeInteger(number) ? constant(number) : UNKNOWN);
}

export const asCompilerKnowsIt = (expression: Expression, scope: Scope): Value | undefined =>
  constantOperand(scope.program.constants.valueOf(expression, scope));

export function sharedVariable(l: Lowering, declaration: VariableDeclaration, scope: Scope, node: Expression): Operand {
  const type = resolveType(declaration.type, scope);
  const buffer = l.buffers.get(declaration) ?? {
    name: lastName(declaration.name),
    space: declaration.specifiers.has('extern') ? 'dynamic shared' : 'static shared',
    span: spanOf(declaration.name),
    bytes: layoutOf(type)?.size,
    elementBytes: layoutOf(type.kind === 'array' ? innermost(type) : type)?.size,
  };
  l.buffers.set(declaration, buffer);
  return { kind: 'memory', type, address: startOf(buffer), subscripts: [], node };
}

export function lowerName(l: Lowering, name: Name, scope: Scope): Operand {
  const entity = resolveName(name, scope);
  const local = entity && l.locals.get(entity);
  if (local) return local.kind === 'memory' ? { ...local, node: name } : local;
  switch (entity?.kind) {
    case undefined:
      return INDEX_OBJECTS.get(lastName(name)) ?? (lastName(name) === 'warpSize' ? value(INT, constant(32)) : data());
    case 'argument':
      return constantOperand(entity.value) ?? data();
    case 'enumerator':
      return asCompilerKnowsIt(name, scope) ?? data(entity.type);
    case 'field':
      return memberOf(l.frame.self ?? data(), entity.name, name);
    case 'variable': {
      if (entity.declaration.specifiers.has('__shared__'))
        return sharedVariable(l, entity.declaration, entity.scope, name);
      const type = resolveType(entity.declaration.type, entity.scope);
      return (isScalar(type) ? asCompilerKnowsIt(name, scope) : undefined) ?? data(type);
    }
    default:
      return data();
  }
}

export function memberOf(object: Operand, name: string, node: Expression): Operand {
  const field = fieldNamed(object.type, name);
  const type = field ? typeOfField(field) : UNKNOWN_TYPE;
  if (object.kind === 'object') return object.fields.get(name) ?? data(type);
  if (object.kind !== 'memory') return data(type);
  // Where a member lies is not worked out. A scalar is taken for the start of its object, which is never too far.
  const isInside = type.kind === 'array' || type.kind === 'unknown';
  return { ...object, type, address: isInside ? operation('+', object.address, UNKNOWN) : object.address, node };
}

export function pointee({ type, term }: Value, node: Expression): Operand {
  const isPointer = type.kind === 'pointer';
  return {
    kind: 'memory',
    type: isPointer ? type.inner : UNKNOWN_TYPE,
    address: isPointer ? term : UNKNOWN,
    subscripts: [],
    node,
  };
}

/** `tile[0][i]` is a common way to reach every element with one index, so that row is as long as them all. */
function elementType(table: Type & { kind: 'array' }, index: Expression): Type {
  const { inner: row, length } = table;
  const isFlat = row.kind === 'array' && index.kind === 'number' && index.text === '0';
  return isFlat ? { ...row, length: length && row.length && length * row.length } : row;
}

export function elementOf(l: Lowering, whole: Operand, index: Value, node: Expression & { kind: 'index' }): Operand {
  const { type } = whole;
  const count = isScalar(index.type) ? index.term : UNKNOWN;
  if (whole.kind === 'memory' && type.kind === 'array') {
    const subscripts =
      valueOf(count) === 0 ? whole.subscripts : [...whole.subscripts, { index: count, length: type.length }];
    const address = advanced(whole.address, count, type.inner);
    return { kind: 'memory', type: elementType(type, node.index), address, subscripts, node };
  }
  const start = read(l, whole);
  return pointee(
    start.type.kind === 'pointer' ? value(start.type, advanced(start.term, count, start.type.inner)) : start,
    node,
  );
}
