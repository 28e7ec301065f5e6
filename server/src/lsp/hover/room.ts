// VS Code scrolls a hover that is over 250 px tall, and puts the diagnostics under the cursor first.

import type { Position } from 'vscode-languageserver';
import type { Diagnostic, FileReport } from '../../analysis/report';
import { findingsOf, shownOf } from '../diagnostics';
import { isAt, type Part } from '../ranges';
import { heightOf } from './markdown';

/** Besides the links. */
const LINES = 11;
/** Diagnostics are set in the editor's font, which is wider. */
const MESSAGE_WIDTH = 78;
/** "View Problem" and "Quick Fix". */
const ACTIONS_HEIGHT = 1.2;
const NOTE_HEIGHT = 1.45;
const MARGIN_HEIGHT = 0.4;

/** The lines that are left for a hover at this position. */
export function roomAt(report: FileReport, part: Part, position: Position): number {
  const own = findingsOf(report).filter(({ location }) => location.path === part.path);
  const above = shownOf(own).filter(({ location }) => isAt(location, part, position));
  return Math.floor(
    above.reduce((room, finding) => room - linesOf(finding), LINES - (above.length > 0 ? ACTIONS_HEIGHT : 0)),
  );
}

function linesOf({ message, code, related }: Diagnostic): number {
  const { length } = `${message} cuda-launch-lint(${code})`;
  return Math.ceil(length / MESSAGE_WIDTH) + related.length * NOTE_HEIGHT + MARGIN_HEIGHT;
}

/** The first line, and as many of the next as fit. */
export function fitted(lines: readonly string[], room: number): string[] {
  return lines.filter((_, index) => index === 0 || heightOf(lines.slice(0, index + 1)) <= room);
}
