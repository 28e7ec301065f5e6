// IPython's additions to Python. They are written over with text of the same length, so that positions stay.
import { COMMENT_OR_STRING, depthChange } from './lexical';

/** `%timeit -n 3 statement` runs its statement, so only its head goes. */
const TIMED =
  /^([ \t]*(?:\w+[ \t]*=[ \t]*)?)(%%?(?:time|timeit|prun)(?:[ \t]+-[qotc]+\b|[ \t]+-[a-zA-Z][ \t]*\d+)*[ \t]+)(?=[^\s-])/gm;
/** They may assign any name, as `exec` may. */
const ASSIGNING = /^%(?:run|store -r|load) ./;
/** Strings and brackets come first, since a line inside them may begin with `%` or `!=` too. */
const TOKEN = new RegExp(
  [
    /^([ \t]*(?:[\w, \t]+=[ \t]*)?)((?:!(?!=)|%%?[a-zA-Z]|\?)(?:.*\\\r?\n)*.*)/,
    /^([ \t]*)([\w.]+\?{1,2}[ \t]*$|(?:pip|conda) install .*|(?:ls|cd|cat|pwd) +[\w./~-]+$)/,
    COMMENT_OR_STRING,
    /\\\r?\n[ \t]*\S|[()[\]{}]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/** The shortest name stands for what it gives, and keeps a block that holds nothing else from being empty. */
function standIn(magic: string): string {
  const code = ASSIGNING.test(magic) ? 'exec()' : '_';
  return code + magic.slice(code.length).replace(/[^\r\n]/g, ' ');
}

export function withoutMagics(text: string): string {
  const timed = text.replace(TIMED, (_, indent: string, head: string) => indent + '_;'.padEnd(head.length));
  let [plain, depth] = ['', 0];
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(timed); token; token = TOKEN.exec(timed)) {
    const [lead, magic] = [token[1] ?? token[3], token[2] ?? token[4]];
    if (lead === undefined || magic === undefined) depth = Math.max(0, depth + depthChange(token[0]));
    else if (depth > 0) TOKEN.lastIndex = token.index + lead.length + 1;
    else plain += `${timed.slice(plain.length, token.index)}${lead}${standIn(magic)}`;
  }
  return plain + timed.slice(plain.length);
}
