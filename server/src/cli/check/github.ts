import type { Severity } from '../../rules/rule';
import { printable } from '../terminal';
import { type Results, shownDiagnostics, shownPath } from './results';

const COMMANDS: Readonly<Record<Severity, string>> = {
  error: 'error',
  warning: 'warning',
  info: 'notice',
  hint: 'notice',
};

const escapeData = (text: string): string => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** Workflow commands, which GitHub Actions shows as annotations. */
export function renderGithub(results: Results): string {
  const pathOf = (file: string): string => shownPath(results.workingFolder, file);
  return shownDiagnostics(results)
    .map((diagnostic) => {
      const { path, line, column, endLine, endColumn } = diagnostic.location;
      // GitHub takes columns only for an annotation on one line.
      const columns = line === endLine ? { col: column, endColumn } : {};
      const properties = Object.entries({ file: pathOf(path), line, endLine, ...columns, title: diagnostic.code })
        .map(([name, value]) => `${name}=${escapeProperty(String(value))}`)
        .join();
      const related = diagnostic.related.map(
        ({ location, message }) => `${pathOf(location.path)}:${location.line}: ${message}`,
      );
      const message = [diagnostic.message, ...related].join('\n');
      return `::${COMMANDS[diagnostic.severity]} ${properties}::${escapeData(message)}`;
    })
    .join('\n');
}
