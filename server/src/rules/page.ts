import type { Rule } from './rule';

/** From the root of the installed package. */
export const rulePagePath = (code: string): string => `docs/rules/${code}.md`;

const fenced = (code: string) => `\`\`\`cuda\n${code}\n\`\`\``;

/** The rule's page, in Markdown. */
export function rulePage({ code, defaultLevel, docs }: Rule): string {
  const sections = [
    `# ${code}`,
    docs.summary,
    `Default: ${defaultLevel}.`,
    '## Why',
    docs.why,
    '## At run time',
    docs.atRunTime,
    '## Example',
    docs.gpu === 'any' ? 'Reported:' : `Reported on ${docs.gpu}:`,
    fenced(docs.bad),
    'Correct:',
    fenced(docs.good),
    ...(docs.fix ? ['## Fix', docs.fix] : []),
    '## When to turn it off',
    docs.turnOff,
    `For one launch, write \`// cuda-launch-lint-disable-next-line ${code}\` above it. To change the level everywhere, use the setting \`rules\` or \`--rule ${code}=${defaultLevel === 'off' ? 'info' : 'off'}\`.`,
  ];
  return `${sections.join('\n\n')}\n`;
}
