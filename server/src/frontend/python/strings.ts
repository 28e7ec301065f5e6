// The value of a string literal, with the way back to where each character is spelled.
import { type Excerpt, joined, standingFor, verbatim } from '../../source/embedded';
import type { Span } from '../../source/source';

const SIMPLE: Readonly<Record<string, string>> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '\\': '\\',
  "'": "'",
  '"': '"',
};
const ESCAPE = /\\(?:\r\n|[\n\rntrabfv\\'"]|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5})/.source;

function unescaped(spelling: string): string {
  if (spelling[0] !== '\\') return spelling[0] === '\r' ? '\n' : spelling[0]!;
  const rest = spelling.slice(1);
  if (/^[\r\n]/.test(rest)) return '';
  return SIMPLE[rest] ?? String.fromCodePoint(/^\d/.test(rest) ? parseInt(rest, 8) : parseInt(rest.slice(1), 16));
}

/** `opening` is the prefix and the quotes, as in `rf"""`. */
export function decoded(content: Span, opening: string): Excerpt {
  const [isRaw, isFormatted] = [/r/i.test(opening), /f/i.test(opening)];
  const special = [isRaw ? [] : ESCAPE, isFormatted ? '\\{\\{|\\}\\}' : [], '\\r\\n?'].flat().join('|');
  const reserved = `${opening.at(-1)}\\${isFormatted ? '{}' : ''}${/"""|'{3}/.test(opening) ? '' : '\r\n'}`;
  const { file } = content;
  const parts: Excerpt[] = [];
  let start = content.start;
  for (const { 0: spelling, index } of file.text.slice(start, content.end).matchAll(new RegExp(special, 'g'))) {
    const at = content.start + index;
    parts.push(verbatim({ file, start, end: at }, reserved));
    start = at + spelling.length;
    parts.push(standingFor(unescaped(spelling), { file, start: at, end: start }));
  }
  return joined([...parts, verbatim({ file, start, end: content.end }, reserved)]);
}
