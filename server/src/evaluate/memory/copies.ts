import { attached } from '../../common/attached';
import type { FunctionDeclaration } from '../../frontend/cpp/ast';
import { basesOf, fieldsOf, typeOfField } from '../../frontend/cpp/semantics/records';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import type { RecordType, Type } from '../../frontend/cpp/semantics/types';
import { type Aggregate, ITEMS, lost, type Value, withParts } from '../values/values';
import type { Memory } from './context';
import { escape, forgetEscaped, forgetShared, forgotten } from './forgetting';
import { isIrregular, partOf } from './parts';

// Objects are copied, moved and destroyed by code that no call spells out. Where a class has its own, it is not run.

const MAX_MEMBER_DEPTH = 8;

const handWritten = ({ declaration }: RecordType): FunctionDeclaration[] =>
  (declaration.members ?? []).filter(
    (member): member is FunctionDeclaration =>
      member.kind === 'function' && !member.specifiers.has('default') && !member.specifiers.has('delete'),
  );

/** Whether the test holds for a class, or for a base or a member of it. */
function anywhereIn(type: Type, test: (part: RecordType) => boolean, depth = 0): boolean {
  if (type.kind === 'array') return anywhereIn(type.inner, test, depth);
  if (type.kind !== 'record' || depth > MAX_MEMBER_DEPTH) return false;
  const parts = (): Type[] => [...basesOf(type), ...fieldsOf(type).map(typeOfField)];
  return test(type) || parts().some((part) => anywhereIn(part, test, depth + 1));
}

function takesOwnClass({ parameters: [first, second] }: FunctionDeclaration, { declaration }: RecordType): boolean {
  const inner = first?.type.kind === 'reference-type' && !second ? first.type.inner : undefined;
  const named = inner?.kind === 'const-type' ? inner.inner : inner;
  return named?.kind === 'named-type' && !!declaration.name && lastName(named.name) === lastName(declaration.name);
}

export const hasCopyConstructor = attached((type: RecordType): boolean =>
  handWritten(type).some((member) => !member.result && takesOwnClass(member, type)),
);

const copiesByHand = (type: RecordType): boolean =>
  hasCopyConstructor(type) || handWritten(type).some(({ name }) => lastName(name) === 'operator=');

const fieldsCopiedByHand = attached((type: RecordType): readonly string[] => {
  const byBases = basesOf(type).flatMap((base) => (base.kind === 'record' && copiesByHand(base) ? fieldsOf(base) : []));
  return fieldsOf(type)
    .filter(
      (field) => hasCopyConstructor(type) || byBases.includes(field) || anywhereIn(typeOfField(field), copiesByHand),
    )
    .map(({ name }) => name);
});

/** What a copy of a variable holds. */
export function copyOfObject(m: Memory, value: Value): Value {
  const names = value.type.kind === 'record' ? fieldsCopiedByHand(value.type) : [];
  if (value.kind !== 'aggregate' || names.length === 0) return value;
  const parts = new Map(value.parts);
  for (const name of names)
    parts.set(
      name,
      forgotten(m, partOf(m, value, name), lost(name, `\`${name}\` is copied by code that is not followed`)),
    );
  return withParts(value, parts);
}

/** A copy of the base class alone. */
export function slicedTo(m: Memory, base: RecordType, whole: Aggregate): Aggregate {
  const names = fieldsOf(base).map(({ name }) => name);
  const rest = names.some((name) => isIrregular(whole.type, name))
    ? m.freshTerm(lost(base.name, `a member of \`${base.name}\` is hidden by another`), base)
    : whole.rest;
  const parts = new Map([...whole.parts].filter(([name]) => names.includes(name)));
  return { kind: 'aggregate', type: base, parts, rest, constructed: true };
}

const isVector = (type: RecordType): boolean =>
  type.members.names.has(ITEMS) && handWritten(type).some(({ variadic }) => variadic);

/** Whether the test holds for a class, or for the elements of an array, or anywhere in them. */
function askedOfClasses(test: (part: RecordType) => boolean): (type: Type) => boolean {
  const answerFor = attached((type: RecordType): boolean => anywhereIn(type, test));
  const ask = (type: Type): boolean =>
    type.kind === 'array' ? ask(type.inner) : type.kind === 'record' && answerFor(type);
  return ask;
}

/** Whether moving from an object can change it. */
export const isEmptiedByMove = askedOfClasses((part) => isVector(part) || copiesByHand(part));

export const hasDestructor = askedOfClasses((part) =>
  handWritten(part).some(({ name }) => lastName(name).startsWith('~')),
);

/** Whether making an object runs a constructor that the program has written. */
const runsOwnCode = askedOfClasses((part) => handWritten(part).some(({ result, variadic }) => !result && !variadic));

/** Stands in for the constructors of an array's elements, which are not run. */
export function constructElements(m: Memory, array: Type): void {
  if (runsOwnCode(array)) forgetShared(m, 'a constructor');
}

/** `delete`. The object may be of a derived class, so any class may have a destructor. */
export function destroy(m: Memory, pointer: Value): void {
  const { kind } = pointer.type.kind === 'pointer' ? pointer.type.inner : pointer.type;
  if (kind === 'record' || kind === 'unknown') forgetShared(m, 'a destructor');
}

/** A temporary's destructor runs before the next statement, and may write all that the object leads to. */
export function asTemporary(m: Memory, value: Value): Value {
  if (value.kind === 'aggregate' && hasDestructor(value.type)) {
    escape(m, value);
    forgetEscaped(m, 'a destructor');
  }
  return value;
}
