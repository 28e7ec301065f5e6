import type { Expression } from '../../frontend/cpp/ast';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { isTypeSyntax } from '../../frontend/cpp/semantics/syntax-queries';
import type { TemplateValue } from '../../frontend/cpp/semantics/types';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import { isConstant } from '../../survey/variables';
import { evaluate, pass } from '../expressions/expressions';
import { enumeratorValue, globalValue } from '../expressions/globals';
import { expandPack } from '../expressions/packs';
import type { Machine } from '../machine';
import { introduce } from '../memory/introduce';
import { joinStates } from '../memory/join';
import { newLocal, truncated } from '../paths/state';
import { type Int, isKnownInt, type Passed, passed } from '../values/values';

/** Each optional argument doubles the paths through a call, so past this many they are joined one by one. */
const MAX_OPTIONALS_KEPT_APART = 3;

const isNothing = (arm: Expression): boolean => arm.kind === 'null' || (arm.kind === 'number' && arm.text === '0');

/** As `bias ? bias->data() : nullptr`. */
const isOptional = (argument: Expression): boolean =>
  argument.kind === 'conditional' && (isNothing(argument.then) || isNothing(argument.otherwise));

function passJoined(m: Machine, argument: Expression, scope: Scope): Passed {
  return m.fork(() => {
    const holder = newLocal('… ? … : …', undefined, m.state.cells.length);
    const states = introduce(m, holder, [m.state], () => evaluate(m, argument, scope));
    if (states.length === 0) return [];
    const joined = joinStates(m, states);
    return [{ state: truncated(joined, holder.slot), value: passed(joined.cells[holder.slot]!.value, argument) }];
  });
}

export function passAll(m: Machine, args: readonly Expression[], scope: Scope): Passed[] {
  const all: Passed[] = [];
  const joins = args.length > MAX_OPTIONALS_KEPT_APART && args.filter(isOptional).length > MAX_OPTIONALS_KEPT_APART;
  for (const argument of args) {
    if (argument.kind === 'pack') all.push(...expandPack(m, argument.pattern, scope));
    else all.push(joins && isOptional(argument) ? passJoined(m, argument, scope) : pass(m, argument, scope));
  }
  return all;
}

/** The known numbers among the template arguments that a name spells out. */
export function templateNumbersOf(m: Machine, callee: Expression, scope: Scope): Int[] {
  const args = callee.kind === 'name' ? (callee.parts.at(-1)?.args ?? []) : [];
  const values = args.flatMap((argument) =>
    !isTypeSyntax(argument) && isPlain(argument) ? [evaluate(m, argument, scope)] : [],
  );
  return values.filter(isKnownInt);
}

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
