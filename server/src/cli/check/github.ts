import type { Severity } from '../../rules/rule';
import { diskReader } from '../../workspace/shown-source';
import { printable } from '../terminal';
import { cellPrefix, savedLocation } from './notebook-json';
import { cellOf, type Results, shownDiagnostics, shownPath } from './results';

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
  const read = diskReader();
  return shownDiagnostics(results)
    .map((diagnostic) => {
      const { path, line, column, endLine, endColumn } = savedLocation(read, diagnostic.location);
      // GitHub takes columns only for an annotation on one line.
      const columns = line === endLine ? { col: column, endColumn } : {};
      const properties = Object.entries({ file: pathOf(path), line, endLine, ...columns, title: diagnostic.code })
        .map(([name, value]) => `${name}=${escapeProperty(String(value))}`)
        .join();
      const related = diagnostic.related.map(
        ({ location, message }) => `${pathOf(location.path)}:${cellOf(location)}${location.line}: ${message}`,
      );
      const message = [cellPrefix(diagnostic.location) + diagnostic.message, ...related].join('\n');
      return `::${COMMANDS[diagnostic.severity]} ${properties}::${escapeData(message)}`;
    })
    .join('\n');
}
