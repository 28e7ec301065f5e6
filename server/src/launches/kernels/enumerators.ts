import type { Evaluator } from '../../evaluate/evaluator';
import { isKnownInt } from '../../evaluate/values/values';
import type { TemplateValue } from '../../frontend/cpp/semantics/types';

const MAX_ENUMERATORS = 256;

/** The first enumerator of a template argument's type that has its value. */
export function enumeratorFor(evaluator: Evaluator, argument: TemplateValue): string | undefined {
  if (argument.kind !== 'constant') return undefined;
  const members = [...(argument.type.enumerators?.names ?? [])].slice(0, MAX_ENUMERATORS);
  return members.find(([, member]) => {
    const value = member.kind === 'enumerator' && evaluator.enumeratorValue(member);
    return value && isKnownInt(value) && value.operand === argument.value;
  })?.[0];
}
