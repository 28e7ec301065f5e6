import type { Rule } from './rule';

/** From the root of the installed package. */
export const rulePagePath = (code: string): string => `docs/rules/${code}.md`;

const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

function examples(
  title: string,
  language: string,
  gpu: string,
  { bad, good }: { bad?: string; good?: string } = {},
): string[] {
  return bad && good
    ? [
        title,
        gpu === 'any' ? 'Reported:' : `Reported on ${gpu}:`,
        fenced(language, bad),
        'Correct:',
        fenced(language, good),
      ]
    : [];
}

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
    ...examples('## Example', 'cuda', docs.gpu, docs),
    ...examples('## Example in Python', 'python', docs.gpu, docs.python),
    ...(docs.fix ? ['## Fix', docs.fix] : []),
    '## When to turn it off',
    docs.turnOff,
    `For one launch, write \`${docs.bad ? '//' : '#'} cuda-launch-lint-disable-next-line ${code}\` above it${docs.bad && docs.python ? ', with `#` in Python' : ''}. To change the level everywhere, use the setting \`rules\` or \`--rule ${code}=${defaultLevel === 'off' ? 'info' : 'off'}\`.`,
  ];
  return `${sections.join('\n\n')}\n`;
}
