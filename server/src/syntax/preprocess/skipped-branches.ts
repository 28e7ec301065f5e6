import { ALTERNATIVE_OPERATORS } from '../keywords';
import type { Directive, LexedFile } from '../lexer';
import type { SkippedBranch } from '../unit';
import { conditionHolds } from './condition';
import type { ExpansionHost } from './expander';

const isKeyword = (name: string): boolean => name === 'true' || name === 'false' || ALTERNATIVE_OPERATORS.has(name);

/** As `conditionHolds`, with the names that counted as 0 for want of a definition. */
export function testCondition(directive: Directive, host: ExpansionHost): { holds: boolean; undefinedNames: string[] } {
  const undefinedNames: string[] = [];
  const macro: ExpansionHost['macro'] = (name) => {
    const found = host.macro(name);
    if (!found?.definition && !isKeyword(name)) undefinedNames.push(name);
    return found;
  };
  return { holds: conditionHolds(directive, { ...host, macro }), undefinedNames };
}

/** What lies between the directives `opening` and `end`. */
export function skippedBranch(
  { tokens, directives }: LexedFile,
  opening: number,
  end: number,
  undefinedNames: readonly string[],
): SkippedBranch {
  return {
    undefinedNames,
    text: { tokens, from: directives[opening]!.at, to: directives[end]?.at ?? tokens.length },
    defines: directives.slice(opening + 1, end).flatMap(({ name, tokens }) => (name === 'define' ? [tokens] : [])),
  };
}

function spell({ undefinedNames, text, defines }: SkippedBranch): string {
  const lines = [text.tokens.slice(text.from, text.to), ...defines];
  return JSON.stringify([undefinedNames, lines.map((line) => line.map((token) => token.text))]);
}

export const areSkippedAlike = (before: readonly SkippedBranch[], after: readonly SkippedBranch[]): boolean =>
  before.length === after.length && before.every((one, i) => one === after[i] || spell(one) === spell(after[i]!));
