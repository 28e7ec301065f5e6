// The arguments of a call, and the parameters that get them.
import { type Call, type Parameter, spanOf } from '../frontend/python/ast';
import type { Span } from '../source/source';
import { dictOf, entriesOf, itemsOf, pairsOfKeywords } from './collections';
import { evaluate } from './expressions';
import { Machine } from './machine';
import { named } from './naming';
import { lost } from './unknowns';
import { type Arguments, type Choice, type Passed, type Plain, stringOf, tuple, type Value } from './values';

export function evaluateArguments(m: Machine, call: Call): Arguments {
  const [positional, rest]: [Passed[], Value[]] = [[], []];
  const named = new Map<string, Passed>();
  let hasMoreNames = false;
  for (const { name, value: node } of call.args) {
    const value = evaluate(m, node.kind === '*' || node.kind === '**' ? node.operand : node);
    if (name !== undefined) named.set(name, { value, node });
    else if (node.kind === '**') {
      const entries = entriesOf(m, value);
      hasMoreNames ||= entries?.isOpen !== false;
      for (const [key, item] of entries?.pairs.values() ?? [])
        named.set(stringOf(m.resolve(key)) ?? '', { value: item, node });
    } else {
      const items = node.kind === '*' ? itemsOf(m, value) : [value];
      if (items && rest.length === 0) positional.push(...items.map((item) => ({ value: item, node })));
      else rest.push(value);
    }
  }
  return { call, positional, named, rest, hasMoreNames };
}

/** For a call that is not written as one. */
export function argumentsAt(node: Span, positional: readonly Passed[] = []): Arguments {
  const span = spanOf(node);
  const call: Call = { kind: 'call', ...span, callee: { kind: 'other', ...span }, args: [] };
  return { call, positional, named: new Map(), rest: [], hasMoreNames: false };
}

/** Undefined only if it is certainly left out. A `position` of -1 is for a keyword alone. */
export function argumentOf(m: Machine, args: Arguments, position: number, name: string): Passed | undefined {
  const given = args.positional[position] ?? args.named.get(name);
  if (given || !(args.hasMoreNames || (position >= 0 && args.rest.length > 0))) return given;
  return { value: m.unknowns.opaque(lost(name, `\`${name}\` may be among the unpacked arguments`)), node: args.call };
}

/** What is given, with the choices made that can be. */
export function valueOfArgument(
  m: Machine,
  args: Arguments,
  position: number,
  name: string,
): Plain | Choice | undefined {
  const given = argumentOf(m, args, position, name);
  return given && m.resolve(given.value);
}

/** The value of each parameter that the call gives one. */
export function bindArguments(m: Machine, parameters: readonly Parameter[], args: Arguments): Map<string, Value> {
  const bound = new Map<string, Value>();
  parameters.forEach(({ name, takes, span }, position) => {
    if (takes === '*')
      return bound.set(
        name,
        args.rest.length > 0 ? m.unknown(span) : tuple(args.positional.slice(position).map(({ value }) => value)),
      );
    if (takes === '**') {
      const others = new Map([...args.named].filter(([key]) => !parameters.some((other) => other.name === key)));
      return bound.set(name, dictOf(m, pairsOfKeywords({ named: others }), args.hasMoreNames));
    }
    const given = argumentOf(m, args, takes === 'position' ? position : -1, name);
    return (
      given &&
      bound.set(name, named(m, given.value, { name, role: 'argument', span: given.node, spelling: given.node }))
    );
  });
  return bound;
}
