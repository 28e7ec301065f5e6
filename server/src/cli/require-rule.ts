import { findRule, RULES } from '../rules/index';
import type { Rule } from '../rules/rule';
import { CannotRunError } from '../workspace/errors';

export function requireRule(code: string): Rule {
  const rule = findRule(code);
  if (rule) return rule;
  throw new CannotRunError(`Unknown rule "${code}". The rules are ${RULES.map((known) => known.code).join(', ')}.`);
}
