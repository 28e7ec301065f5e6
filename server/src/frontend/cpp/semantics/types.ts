import { BOOL, type Integer, integer } from '../../../domain/integers';
import type { BuiltinTypeName, RecordDeclaration } from '../ast';
import type { Entity, RecordEntity, Scope } from './scope';

// The host has 64 bits. A type's own `const` is kept apart, in a `QualifiedType`.

export interface IntType extends Integer {
  /** Set for an enumeration. */
  readonly enumerators?: Scope;
  /** An enumeration whose values decide its size. `bytes` is enough to hold them. */
  readonly fitted?: boolean;
}

export interface FloatType {
  readonly kind: 'float';
  readonly name: string;
  readonly bytes: number;
}

export interface RecordType {
  readonly kind: 'record';
  /** Qualified, with template arguments. */
  readonly name: string;
  readonly declaration: RecordDeclaration;
  readonly members: Scope;
  readonly template: { readonly entity: RecordEntity; readonly args: readonly TemplateValue[] } | undefined;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly inner: Type;
  readonly length: number | undefined;
}

export interface IndirectType {
  readonly kind: 'pointer' | 'reference';
  readonly inner: Type;
  readonly constant: boolean;
  /** `T &&`. */
  readonly rvalue?: boolean;
}

export interface UnknownType {
  readonly kind: 'unknown';
  readonly name: string;
  /** It names a member that a fully known class lacks, which rules a template out. */
  readonly invalid?: boolean;
}

export type Type =
  | IntType
  | FloatType
  | RecordType
  | ArrayType
  | IndirectType
  | UnknownType
  | { readonly kind: 'void' }
  | { readonly kind: 'function' };

/** A type where its identity counts: as a template's argument, or behind an alias. */
export interface QualifiedType {
  readonly kind: 'type';
  readonly type: Type;
  /** `perhaps-reference`: it may also be a reference to `type`, const or not, as what `T &&` deduces is. */
  readonly qualifier?: 'const' | 'perhaps-const' | 'perhaps-reference' | undefined;
}

export type TemplateValue =
  | QualifiedType
  /** `typed`: it stands for an `auto` parameter, so its type is part of what it is. */
  | { readonly kind: 'constant'; readonly value: bigint; readonly type: IntType; readonly typed?: boolean }
  /** A function or a template. */
  | { readonly kind: 'entity'; readonly entity: Entity; readonly name: string }
  | { readonly kind: 'pack'; readonly items: readonly TemplateValue[] }
  /** `open`: a pack whose length is not known. */
  | { readonly kind: 'unknown'; readonly name: string; readonly open?: boolean };

export const CHAR: IntType = integer('char', 1, true, 1);
export const INT: IntType = integer('int', 4, true, 3);
export const UNSIGNED: IntType = integer('unsigned int', 4, false, 3);
export const LONG: IntType = integer('long', 8, true, 4);
export const SIZE: IntType = integer('unsigned long', 8, false, 4);
export const LONG_LONG: IntType = integer('long long', 8, true, 5);
export const UNSIGNED_LONG_LONG: IntType = integer('unsigned long long', 8, false, 5);
export const FLOAT: FloatType = { kind: 'float', name: 'float', bytes: 4 };
export const DOUBLE: FloatType = { kind: 'float', name: 'double', bytes: 8 };
export const LONG_DOUBLE: FloatType = { kind: 'float', name: 'long double', bytes: 16 };
export const VOID: Type = { kind: 'void' };
export const FUNCTION: Type = { kind: 'function' };
export const UNKNOWN: UnknownType = { kind: 'unknown', name: '?' };
export const AUTO: UnknownType = { kind: 'unknown', name: 'auto' };
/** Among the types of a call's arguments, it stands for any number of them. */
export const OPEN_PACK: UnknownType = { kind: 'unknown', name: '?' };
export const NULL_POINTER: Type = { kind: 'pointer', inner: { kind: 'unknown', name: 'nullptr' }, constant: false };

export const BUILTIN_TYPES: Readonly<Record<BuiltinTypeName, Type>> = {
  void: VOID,
  auto: AUTO,
  bool: BOOL,
  char: CHAR,
  'signed char': integer('signed char', 1, true, 1),
  'unsigned char': integer('unsigned char', 1, false, 1),
  short: integer('short', 2, true, 2),
  'unsigned short': integer('unsigned short', 2, false, 2),
  int: INT,
  'unsigned int': UNSIGNED,
  long: LONG,
  'unsigned long': SIZE,
  'long long': LONG_LONG,
  'unsigned long long': UNSIGNED_LONG_LONG,
  float: FLOAT,
  double: DOUBLE,
  'long double': LONG_DOUBLE,
};

/** Its `long` has the rank of `int`, so that arithmetic stays in 32 bits. */
export const WINDOWS_TYPES: typeof BUILTIN_TYPES = {
  ...BUILTIN_TYPES,
  long: { ...INT, name: 'long' },
  'unsigned long': { ...UNSIGNED, name: 'unsigned long' },
  'long double': { ...DOUBLE, name: 'long double' },
};

function ofRank(rank: number, signed: boolean): IntType {
  if (rank === 5) return signed ? LONG_LONG : UNSIGNED_LONG_LONG;
  if (rank === 4) return signed ? LONG : SIZE;
  return signed ? INT : UNSIGNED;
}

export function promoted(type: IntType): IntType {
  return type.rank < INT.rank ? INT : ofRank(type.rank, type.signed);
}

/** C's usual arithmetic conversions. */
export function commonIntType(left: IntType, right: IntType): IntType {
  if (left === right) return promoted(left);
  const a = promoted(left);
  const b = promoted(right);
  if (a.signed === b.signed) return a.rank >= b.rank ? a : b;
  const [signed, unsigned] = a.signed ? [a, b] : [b, a];
  if (unsigned.rank >= signed.rank) return unsigned;
  return signed.bytes > unsigned.bytes ? signed : ofRank(signed.rank, false);
}

export const pointerTo = (inner: Type, constant = false): IndirectType => ({ kind: 'pointer', inner, constant });
export const withoutReference = (type: Type): Type => (type.kind === 'reference' ? type.inner : type);
export const decayed = (type: Type): Type => (type.kind === 'array' ? pointerTo(type.inner) : type);
export const qualified = (type: Type, qualifier?: QualifiedType['qualifier']): QualifiedType => ({
  kind: 'type',
  type,
  qualifier,
});
export const targetOf = ({ inner, constant }: IndirectType): QualifiedType =>
  qualified(inner, constant ? 'const' : undefined);

/** The type of a copy. */
export function passedByValue(type: Type): Type {
  if (type.kind !== 'reference') return decayed(type);
  return type.inner.kind === 'array' ? pointerTo(type.inner.inner, type.constant) : type.inner;
}

/** As a demangler prints it, with `?` for what is unknown. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'pointer':
    case 'reference': {
      const sign = type.kind === 'pointer' ? '*' : type.rvalue ? '&&' : '&';
      return `${typeName(type.inner)}${type.constant ? ' const' : ''}${sign}`;
    }
    case 'array':
      return `${typeName(type.inner)} [${type.length ?? '?'}]`;
    case 'void':
      return 'void';
    case 'function':
    case 'unknown':
      return '?';
    default:
      return type.name;
  }
}

const QUALIFIER_NAMES = { const: ' const', 'perhaps-const': ' const?', 'perhaps-reference': '&?' };

export function templateValueName(value: TemplateValue): string {
  switch (value.kind) {
    case 'type':
      return typeName(value.type) + (value.qualifier ? QUALIFIER_NAMES[value.qualifier] : '');
    case 'constant':
      return value.typed ? `${value.value}{${value.type.name}}` : String(value.value);
    case 'entity':
      return value.name;
    case 'pack':
      return value.items.map(templateValueName).join(', ');
    case 'unknown':
      return '?';
  }
}

export const isFullyKnown = (name: string): boolean => !name.includes('?');

/** Undefined where it cannot be told. */
export function sameTemplateValue(a: TemplateValue, b: TemplateValue): boolean | undefined {
  if (a.kind === 'constant' && b.kind === 'constant')
    return a.value === b.value && (!(a.typed || b.typed) || sameType(a.type, b.type));
  const left = templateValueName(a);
  const right = templateValueName(b);
  if (isFullyKnown(left) && isFullyKnown(right)) return left === right;
  if (a.kind !== 'type' || b.kind !== 'type') return undefined;
  return sameType(innermost(a.type), innermost(b.type)) === false ? false : undefined;
}

export const innermost = (type: Type): Type => ('inner' in type ? innermost(type.inner) : type);

function isKnownType(type: Type): boolean {
  if (type.kind === 'array' && type.length === undefined) return false;
  if ('inner' in type) return isKnownType(type.inner);
  return type.kind === 'void' || (type.kind !== 'function' && type.kind !== 'unknown' && isFullyKnown(type.name));
}

/** Undefined where it cannot be told. */
export function sameType(a: Type, b: Type): boolean | undefined {
  if (a === b && (a.kind === 'int' || a.kind === 'float')) return true;
  if (!isKnownType(a) || !isKnownType(b)) return undefined;
  if (a.kind === 'pointer' && b.kind === 'pointer') return a.constant === b.constant && sameType(a.inner, b.inner);
  return a === b || (a.kind === b.kind && typeName(a) === typeName(b));
}

export const isOpen = (value: TemplateValue): boolean =>
  value.kind === 'pack' ? value.items.some(isOpen) : value.kind === 'unknown' && value.open === true;

export function flattened(values: readonly TemplateValue[]): readonly TemplateValue[] {
  if (!values.some(({ kind }) => kind === 'pack')) return values;
  const all: TemplateValue[] = [];
  for (const value of values)
    if (value.kind === 'pack') all.push(...value.items);
    else all.push(value);
  return all;
}
