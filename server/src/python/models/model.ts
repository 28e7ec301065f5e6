import { Machine } from '../machine';
import { formulasIn } from '../subjects';
import type { Arguments, Opaque, Plain, Value } from '../values';

/** Undefined where the result is not known. */
export type Model = (m: Machine, args: Arguments) => Value | undefined;
export type Models = Readonly<Record<string, Model>>;

/** A model of positional arguments, each with its choices made. */
export function onPlain(model: (m: Machine, values: Plain[], args: Arguments) => Value | undefined): Model {
  return (m, args) =>
    args.rest.length > 0
      ? undefined
      : m.splitAll(
          args.positional.map(({ value }) => value),
          (values) => model(m, values, args) ?? unknownResult(m, values, args),
        );
}

function unknownResult(m: Machine, values: readonly Value[], { call }: Arguments): Opaque {
  const result = m.unknown(call);
  m.unknowns.behind.set(
    result.term,
    values.flatMap((value) => formulasIn(value)),
  );
  return result;
}
