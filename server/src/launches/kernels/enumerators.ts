import { enumeratorValue } from '../../evaluate/memory/globals';
import type { Machine } from '../../evaluate/machine';
import { isKnownInt } from '../../evaluate/values/values';
import type { TemplateValue } from '../../frontend/cpp/semantics/types';

const MAX_ENUMERATORS = 256;

/** The first enumerator of a template argument's type that has its value. */
export function enumeratorFor(m: Machine, argument: TemplateValue): string | undefined {
  if (argument.kind !== 'constant') return undefined;
  const members = [...(argument.type.enumerators?.names ?? [])].slice(0, MAX_ENUMERATORS);
  return members.find(([, member]) => {
    const value = member.kind === 'enumerator' && enumeratorValue(m, member);
    return value && isKnownInt(value) && value.operand === argument.value;
  })?.[0];
}
