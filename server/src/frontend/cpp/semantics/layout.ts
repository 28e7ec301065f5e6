import { attached, Attached } from '../../../common/attached';
import type { Attribute } from '../ast';
import { bounded, resolveArgument } from './lookup';
import { basesOf, familyOf, ownFields, typeOfField } from './records';
import type { Scope } from './scope';
import type { RecordType, Type } from './types';

export interface Layout {
  readonly size: number;
  readonly alignment: number;
}

const POINTER: Layout = { size: 8, alignment: 8 };
const roundUp = (size: number, step: number): number => Math.ceil(size / step) * step;

/** Undefined where it depends on something unseen, or on rules in which compilers differ. */
export function layoutOf(type: Type): Layout | undefined {
  switch (type.kind) {
    case 'int':
    case 'float':
      return type.kind === 'int' && type.fitted ? undefined : { size: type.bytes, alignment: type.bytes };
    case 'pointer':
      return POINTER;
    case 'reference':
      return layoutOf(type.inner);
    case 'array': {
      const element = layoutOf(type.inner);
      // Compilers differ in what an array of no elements takes.
      if (!element || !type.length || !Number.isSafeInteger(element.size * type.length)) return undefined;
      return { size: element.size * type.length, alignment: element.alignment };
    }
    case 'record':
      return layoutOfRecord(type);
    default:
      return undefined;
  }
}

const layoutOfRecord = attached((type: RecordType): Layout | undefined =>
  bounded(type.members.program, () => recordLayout(type), undefined),
);

function requestedAlignment(attributes: readonly Attribute[], scope: Scope): number | undefined {
  let alignment = 1;
  for (const { name, args } of attributes) {
    if (name !== 'alignas') continue;
    const value = args[0] && resolveArgument(args[0], scope);
    const requested =
      value?.kind === 'type'
        ? layoutOf(value.type)?.alignment
        : value?.kind === 'constant'
          ? Number(value.value)
          : undefined;
    if (requested === undefined) return undefined;
    alignment = Math.max(alignment, requested);
  }
  return alignment;
}

function hasPlainLayout({ declaration }: RecordType): boolean {
  if (!declaration.members || declaration.specifiers.has('packed') || declaration.bases.some((base) => base.virtual))
    return false;
  return declaration.members.every((member) => {
    if (member.kind === 'function') return !member.specifiers.has('virtual');
    if (member.kind === 'variable') return !member.bitField && !member.specifiers.has('packed');
    return member.kind !== 'unparsed' && !(member.kind === 'record' && member.specifiers.has('anonymous'));
  });
}

const isEmpty = (type: Type): boolean =>
  type.kind === 'record' && hasPlainLayout(type) && ownFields(type).length === 0 && basesOf(type).every(isEmpty);

/** Two objects of one class never share an address, so such a base may need room after all. */
function repeatsEmptyBase(type: RecordType): boolean {
  const empty = basesOf(type).flatMap(familyOf).filter(isEmpty);
  if (empty.length === 0) return false;
  const atStart = (part: Type): RecordType[] => {
    if (part.kind === 'array') return atStart(part.inner);
    return familyOf(part).flatMap((one) => [one, ...ownFields(one).slice(0, 1).map(typeOfField).flatMap(atStart)]);
  };
  const others = atStart(type);
  return empty.some((base) => others.filter(({ name }) => name === base.name).length > 1);
}

function recordLayout(type: RecordType): Layout | undefined {
  let alignment = requestedAlignment(type.declaration.attributes, type.members);
  if (alignment === undefined || !hasPlainLayout(type) || repeatsEmptyBase(type)) return undefined;
  const parts: Layout[] = [];
  for (const base of basesOf(type)) {
    const layout = layoutOf(base);
    if (layout?.alignment === 1 && isEmpty(base)) continue;
    // A derived class may reuse its base's tail padding.
    if (!layout || (base.kind === 'record' && endOfFields.get(base) !== layout.size)) return undefined;
    parts.push(layout);
  }
  for (const field of ownFields(type)) {
    const fieldType = typeOfField(field);
    const layout = fieldType.kind === 'reference' ? POINTER : layoutOf(fieldType);
    const requested = requestedAlignment(field.declaration.attributes, field.scope);
    if (!layout || requested === undefined) return undefined;
    parts.push({ size: layout.size, alignment: Math.max(layout.alignment, requested) });
  }
  let end = 0;
  for (const part of parts) {
    alignment = Math.max(alignment, part.alignment);
    end = type.declaration.union ? Math.max(end, part.size) : roundUp(end, part.alignment) + part.size;
  }
  endOfFields.set(type, end);
  return { size: roundUp(Math.max(end, 1), alignment), alignment };
}

const endOfFields = new Attached<RecordType, number>();
