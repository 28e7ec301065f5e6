import { serialOf } from '../../common/attached';
import { rangeOf } from '../../domain/ranges';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import { typeName } from '../../frontend/cpp/semantics/types';
import type { Machine } from '../machine';
import { peek } from '../memory/memory';
import { Premises } from '../paths/premises';
import { capabilityTestedBy } from '../paths/subjects';
import { signature } from '../values/signature';
import type { Place, Root, Value } from '../values/values';

/** Every constant, range and type that a value holds or leads to. */
function describe(m: Machine, value: Value, visited: Set<Root>): string {
  const all = (parts: Iterable<[string | number, Value]>): string =>
    [...parts].map(([key, part]) => `${key}:${describe(m, part, visited)}`).join();
  switch (value.kind) {
    case 'int': {
      const { min, max } = rangeOf(value.operand, m.state.facts);
      return `${value.type.name} ${min}..${max}`;
    }
    case 'pointer':
    case 'reference':
      return value.place ? `&${describePlace(m, value.place, visited)}` : 'null';
    case 'aggregate':
      return `${typeName(value.type)}{${all(value.parts)} ${value.rest === 'zero'}}`;
    case 'closure':
      return `${signature(value, false)}[${all(value.captures)} ${value.self && describe(m, value.self, visited)}]`;
    case 'list':
      return `(${all(value.items.map((item) => item.value).entries())})`;
    default:
      return `${typeName(value.type)} ${signature(value, false)}`;
  }
}

/** The whole variable counts, since a pointer to one element leads to the others. */
function describePlace(m: Machine, place: Place, visited: Set<Root>): string {
  const { root, path } = place;
  const steps = path.map((step) => (typeof step === 'string' ? step : '?')).join('.');
  if (visited.has(root)) return `${[...visited].indexOf(root)}.${steps}`;
  visited.add(root);
  return `${describe(m, peek(m, { ...place, path: [] }), visited)}.${steps}`;
}

/** All that a launcher can learn from its caller, and all that could keep its launches from being witnesses. */
export function contextOf(m: Machine, instance: FunctionInstance, args: readonly Value[]): string {
  const { assumptions, globals, heap, optIns, attempts } = m.state;
  const { entry } = m;
  const { verdicts } = m.findings;
  const visited = new Set<Root>();
  const values = m.unjournaled(() =>
    [...args, ...globals.values(), ...heap.values()].map((value) => describe(m, value, visited)),
  );
  return [
    serialOf(instance.entity.scope),
    keyOfInstance(instance),
    ...values,
    ...[...globals.keys()].map(serialOf),
    ...[...optIns].map(([kernel, { bytes }]) => `${kernel}=${bytes}`),
    attempts.size,
    capabilityTestedBy(assumptions) !== undefined,
    new Premises(assumptions, verdicts).key(entry.generic === true),
    entry.kind,
    entry.uncalled,
  ].join('|');
}
