import type { Label } from '../../domain/trace';
import type { Parameter } from '../../frontend/cpp/ast';
import { expandPacks, resolveType } from '../../frontend/cpp/semantics/lookup';
import { defaultArgument, type FunctionInstance, parameterTypes } from '../../frontend/cpp/semantics/overloads';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { isConstType, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, decayed, passedByValue, type Type, UNKNOWN } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { writesArgument } from '../../survey/written-parameters';
import { fromOpenPack } from '../expressions/braces';
import { pass } from '../expressions/expressions';
import { convert, lendTo } from '../expressions/initialise';
import type { Binding } from '../frame';
import type { Machine } from '../machine';
import { clobber, escape } from '../memory/forgetting';
import { decay, originOfValue } from '../memory/memory';
import { labelled } from '../values/provenance';
import { list, lost, passed, type Passed, reference, type Value } from '../values/values';

function bindParameter(
  m: Machine,
  parameter: Parameter,
  declared: Type,
  source: Passed,
  call: TokenRange | undefined,
  named: boolean,
): Value {
  const generic =
    declared.kind === 'unknown' && !['int', 'float'].includes(source.value.kind) && source.value.kind !== 'list';
  if (generic && declared !== AUTO && source.value.kind === 'aggregate') lendTo(m, declared, [source]);
  const value = convert(m, source, generic ? AUTO : decayed(declared));
  if (!named || !parameter.name || !source.node) return value;
  const label: Label = {
    name: parameter.name.text,
    role: 'argument',
    identity: parameter.name,
    at: source.node,
    expression: source.node,
    call,
  };
  if (value.kind !== 'reference') return labelled(value, label);
  const { labels = [], path } = value.place;
  return reference({ ...value.place, labels: [...labels, { label, depth: path.length }] });
}

function bindPack(m: Machine, { type }: Parameter, sources: readonly Passed[], scope: Scope): Value {
  if (type.kind === 'reference-type') {
    const bound = { kind: 'reference', inner: AUTO, constant: isConstType(type.inner) } as const;
    return list(sources.map((source) => passed(convert(m, source, bound))));
  }
  // Explicit template arguments may make a number of another type of it.
  const own = type.kind === 'const-type' ? type.inner : type;
  const scopes = own.kind === 'named-type' ? expandPacks(mentionsOf(own.name), scope) : undefined;
  const typeAt = (i: number): Type => {
    const element = scopes?.[i] ? resolveType(own, scopes[i]) : AUTO;
    return element.kind === 'int' || element.kind === 'float' ? element : AUTO;
  };
  return list(sources.map((source, i) => passed(convert(m, source, typeAt(i)))));
}

/** With a pack of unknown length among the arguments, it is not known which of the later parameters gets which. */
function looseArguments(m: Machine, { declaration }: FunctionInstance, args: readonly Passed[], open: number): Value {
  const { parameters } = declaration;
  const first = parameters.findIndex(({ pack }, i) => pack || i >= open);
  const loose = args.slice(first < 0 ? open : first);
  const mayWrite = parameters.slice(first).some(({ type }) => writesArgument(type, m.index));
  for (const { place } of mayWrite ? loose : [])
    if (place && !place.constant) clobber(m, place, 'is passed beside a pack of unknown length');
  return fromOpenPack(m, loose, UNKNOWN);
}

/** Converts the arguments in the caller, where a conversion may still fork. */
export function bindArguments(
  m: Machine,
  instance: FunctionInstance,
  args: readonly Passed[],
  call: TokenRange | undefined,
): Binding[] {
  const { declaration, entity, scope } = instance;
  const named = declaration.body !== undefined && m.index.launches(declaration.body);
  const types = parameterTypes(instance);
  const open = args.findIndex((argument) => argument.open);
  const unplaced = open < 0 ? undefined : looseArguments(m, instance, args, open);
  // What `va_arg` gives is not followed.
  if (declaration.variadic) for (const extra of args.slice(declaration.parameters.length)) escape(m, decay(m, extra));
  const bindings = declaration.parameters.map((parameter, i): Binding | undefined => {
    const { name, type, pack } = parameter;
    const isReference = type.kind === 'reference-type';
    if (unplaced && (pack || i >= open)) {
      const value = m.unknown(originOfValue(unplaced), pack ? UNKNOWN : passedByValue(types[i]!));
      return name && { name: name.text, token: name, value, constant: false, isReference };
    }
    const fallback = args[i] || pack ? undefined : defaultArgument(entity, i);
    const source = args[i] ?? (fallback && pass(m, ...m.code.expression(fallback).in(scope)));
    if (!name) return undefined;
    const value = pack
      ? bindPack(m, parameter, args.slice(i), scope)
      : source
        ? bindParameter(m, parameter, types[i]!, source, call, named)
        : m.unknown(lost(name.text, `\`${name.text}\` is a parameter`), types[i]!);
    return {
      name: name.text,
      token: name,
      value,
      constant: type.kind === 'const-type' || (type.kind === 'reference-type' && isConstType(type.inner)),
      isReference,
    };
  });
  return bindings.filter((binding) => binding !== undefined);
}
