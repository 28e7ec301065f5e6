import { RULES } from '../rules/index';
import { rulePage } from '../rules/page';
import { requireRule } from './require-rule';
import { alignColumns, printResult } from './terminal';

export function runExplain(code: string | undefined): void {
  if (code !== undefined) printResult(rulePage(requireRule(code)).trimEnd());
  else printResult(alignColumns(RULES.map((rule) => [rule.code, rule.defaultLevel, rule.docs.summary])).join('\n'));
}
