// Names, paths and reasons come from the user's files. They enter a hover only through these functions.

const SYNTAX = /[\\`*[\]<>&|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/)|(?<=\bwww)\.|@/giu;
const WORD_JOINER = '\u2060';

/** A line break within a paragraph, which costs less height than a new one. */
export const BREAK = '  \n';

/** About this many characters fit on a line of a hover. */
export const LINE_WIDTH = 92;

/** The characters that are seen once it is rendered, roughly. */
export function widthOf(markdown: string): number {
  return markdown.replace(/<\/?span[^>]*>|\]\(command:[^)]*\)|\$\(\w+\)|[*`\\]/g, '').length;
}

/** The lines that these take once they wrap. */
export function heightOf(lines: readonly string[]): number {
  return lines.reduce((sum, line) => sum + Math.ceil(widthOf(line) / LINE_WIDTH), 0);
}

export function text(source: string): string {
  return inert(source).replace(SYNTAX, '\\$&');
}

/** Inside a code span nothing can be escaped, and renderers disagree on a pipe there. Such text is set plain. */
export function code(source: string): string {
  return /[`|]/.test(source) || source.trim() === '' ? text(source) : `\`${inert(source)}\``;
}

/** A clause that puts names in backticks: "`n` is a parameter". */
export function clause(source: string): string {
  return source
    .split(/`([^`]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? code(part) : text(part)))
    .join('');
}

export function shorten(source: string, length: number): string {
  const characters = [...source];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : source;
}

export function commandLink(title: string, command: string, ...args: unknown[]): string {
  const query = encodeURIComponent(JSON.stringify(args)).replaceAll('(', '%28').replaceAll(')', '%29');
  return `[${title}](command:${command}${args.length > 0 ? `?${query}` : ''})`;
}

/** VS Code draws `$(name)` as an icon after rendering, even in code. An invisible character keeps it text. */
function inert(source: string): string {
  return source.replace(/\s+/g, ' ').replaceAll('$(', () => `$${WORD_JOINER}(`);
}
