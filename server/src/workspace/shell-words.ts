import { split } from 'shlex';

/** Splits a command line as its system would. Throws on a POSIX quote that is never closed. */
export function splitCommand(command: string, windows: boolean): string[] {
  return windows ? splitWindows(command) : split(command);
}

/** As the C runtime does: a backslash is itself, except in a run that ends at a quote. */
function splitWindows(command: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quoted = false;
  for (const [piece] of command.matchAll(/\\+"?|"|\s|[^\\"\s]+/g)) {
    if (piece.endsWith('"')) {
      const slashes = piece.length - 1;
      const escaped = slashes % 2 === 1;
      word = (word ?? '') + '\\'.repeat(slashes >> 1) + (escaped ? '"' : '');
      if (!escaped) quoted = !quoted;
    } else if (quoted || piece.trim() !== '') {
      word = (word ?? '') + piece;
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}
