import type { Location } from '../../analysis/report';
import type { Severity } from '../../rules/rule';
import { type Colors, printable } from '../terminal';
import { createExcerpter, type Excerpt } from './excerpt';
import { type Finding, type Results, shownDiagnostics, shownPlace } from './results';
import { notesOf, totals } from './totals';

const COLORS = { error: 'red', warning: 'yellow', info: 'blue', hint: 'cyan' } as const satisfies Record<
  Severity,
  string
>;

export async function renderText(results: Results, colors: Colors): Promise<string> {
  const excerptAt = createExcerpter();
  const sections: string[][] = [];
  for (const diagnostic of shownDiagnostics(results)) {
    sections.push(diagnosticLines(results, diagnostic, await excerptAt(diagnostic.location), colors));
  }
  if (results.measuredOf) sections.push((await import('./measured-text')).measuredLines(results));
  sections.push(notesOf(results).map(colors.dim), totals(results));
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

function diagnosticLines(
  results: Results,
  diagnostic: Finding,
  excerpt: Excerpt | undefined,
  colors: Colors,
): string[] {
  const { code, severity, location, related, fixes } = diagnostic;
  const paint = colors[COLORS[severity]];
  const place = (where: Location): string => printable(`${shownPlace(results.workingFolder, where)}:`);
  const message = printable(diagnostic.message);
  const lines = [`${colors.bold(place(location))} ${paint(`${severity}:`)} ${message} ${colors.dim(`[${code}]`)}`];

  if (excerpt) {
    const number = String(location.line).padStart(5);
    lines.push(
      `${colors.dim(`${number} |`)} ${excerpt.text}`,
      `${colors.dim(`${' '.repeat(number.length)} |`)} ${' '.repeat(excerpt.indent)}${paint('^'.repeat(excerpt.width))}`,
    );
  }
  for (const note of related) lines.push(`  ${place(note.location)} ${printable(note.message)}`);
  // `--fix` picks the same one.
  const fix = fixes.find(({ safe }) => safe) ?? fixes[0];
  if (fix) lines.push(`  ${colors.green(fix.safe ? '--fix:' : '--fix --unsafe-fixes:')} ${printable(fix.title)}`);
  return lines;
}
