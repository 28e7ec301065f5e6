import { resolveType } from '../semantics/lookup';
import { defaultArgument, type FunctionInstance } from '../semantics/overloads';
import type { Scope } from '../semantics/scope';
import { isConstType } from '../semantics/syntax-queries';
import { AUTO, decayed } from '../semantics/types';
import type { Parameter } from '../syntax/ast';
import type { Token, TokenRange } from '../syntax/token';
import { pass } from './expressions';
import { convert } from './initialise';
import { lost, type Machine } from './machine';
import { type Label } from './trace';
import { labelled, list, type Passed, passed, reference, type Value } from './values';

/** A parameter or a capture, ready for its slot. */
export interface Binding {
  readonly name: string;
  readonly token: Token | undefined;
  readonly value: Value;
  readonly constant: boolean;
}

function bindParameter(
  m: Machine,
  parameter: Parameter,
  source: Passed,
  scope: Scope,
  call: TokenRange | undefined,
  named: boolean,
): Value {
  const declared = resolveType(parameter.type, scope);
  const generic =
    declared.kind === 'unknown' && !['int', 'float'].includes(source.value.kind) && source.value.kind !== 'list';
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
  return reference({ ...value.place, labels: [...(value.place.labels ?? []), label] });
}

/** Converts the arguments in the caller, where a conversion may still fork. */
export function bindArguments(
  m: Machine,
  instance: FunctionInstance,
  args: readonly Passed[],
  call: TokenRange | undefined,
): Binding[] {
  const { declaration, entity, scope } = instance;
  const named = declaration.body !== undefined && m.session.index.launches(declaration.body);
  const bindings = declaration.parameters.map((parameter, i): Binding | undefined => {
    const { name, type, pack } = parameter;
    const fallback = args[i] || pack ? undefined : defaultArgument(entity, i);
    const source = args[i] ?? (fallback && pass(m, fallback, scope));
    if (!name) return undefined;
    const keep = (item: Passed): Passed =>
      passed(
        convert(
          m,
          item,
          type.kind === 'reference-type' ? { kind: 'reference', inner: AUTO, constant: isConstType(type.inner) } : AUTO,
        ),
      );
    const value = pack
      ? list(args.slice(i).map(keep))
      : source
        ? bindParameter(m, parameter, source, scope, call, named)
        : m.unknown(lost(name.text, `\`${name.text}\` is a parameter`), resolveType(type, scope));
    return {
      name: name.text,
      token: name,
      value,
      constant: type.kind === 'const-type' || (type.kind === 'reference-type' && isConstType(type.inner)),
    };
  });
  return bindings.filter((binding) => binding !== undefined);
}
