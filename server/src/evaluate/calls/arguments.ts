import type { Expression } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { isConstant } from '../../frontend/cpp/semantics/syntax-queries';
import type { TemplateValue } from '../../frontend/cpp/semantics/types';
import { evaluate, pass } from '../expressions/expressions';
import { enumeratorValue, globalValue } from '../expressions/globals';
import { expandPack } from '../expressions/packs';
import type { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { joinStates } from '../memory/join';
import { newLocal, truncated } from '../paths/state';
import { type Int, isKnownInt, type Passed, type Value } from '../values/values';

/** One value for all the ways in which an argument turns out. */
export function evaluateJoined(m: Machine, argument: Expression, env: Environment): Value {
  return m.fork(() => {
    const holder = newLocal('… ? … : …', undefined, m.state.cells.length);
    const states = introduce(m, holder, [m.state], () => evaluate(m, argument, env));
    if (states.length === 0) return [];
    const joined = joinStates(m, states);
    return [{ state: truncated(joined, holder.slot), value: joined.cells[holder.slot]!.value }];
  });
}

export function passAll(m: Machine, args: readonly Expression[], env: Environment): Passed[] {
  const all: Passed[] = [];
  for (const argument of args) {
    if (argument.kind === 'spread') all.push(...expandPack(m, argument, env));
    else all.push(pass(m, argument, env));
  }
  return all;
}

export const knownAmong = (m: Machine, numbers: readonly Expression[], env: Environment): Int[] =>
  numbers.map((number) => evaluate(m, number, env)).filter(isKnownInt);

const MAX_CLASS_CONSTANTS = 32;

/** The constants of the classes that a call is given, as types or as objects. Unseen code may test any of them. */
export function classConstantsOf(m: Machine, spelled: readonly TemplateValue[], args: readonly Passed[]): Int[] {
  const types = [
    ...spelled.flatMap((one) => (one.kind === 'type' ? one.type : [])),
    ...args.map(({ value }) => value.type),
  ];
  return types
    .flatMap((type) => (type.kind === 'record' ? [...type.members.names.values()].slice(0, MAX_CLASS_CONSTANTS) : []))
    .flatMap((member) => {
      if (member.kind === 'enumerator') return enumeratorValue(m, member);
      return member.kind === 'variable' && !member.declaration.template && isConstant(member.declaration)
        ? globalValue(m, member)
        : [];
    })
    .filter(isKnownInt);
}
