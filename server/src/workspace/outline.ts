import { memoised } from '../common/collections';
import type { SourceFile } from '../syntax/source';
import type { Include } from './include-search';

/** What a glance at the text tells, with no preprocessing. It may see too much, never too little. */
export interface Outline {
  readonly includes: readonly Include[];
  /** It spells a launch, or includes a header that only the preprocessor can name. */
  readonly mayLaunch: boolean;
}

const LINE_CONTINUATION = /\\[ \t]*(?:\r\n?|\n)/g;
const LAUNCH = /<<\s*(?:<|\/[*/])|Launch(?:Cooperative)?Kernel/;
const INCLUDE =
  /#[ \t]*(?:include(?:_next)?|import)\b[ \t]*(?:"([^"\r\n]{1,1000})"|<([^>\r\n]{1,1000})>|[\w/])|#[ \t]*\/\*/g;

export const outlineOf = memoised((file: SourceFile): Outline => scan(file.text.replace(LINE_CONTINUATION, '')));

export function spellsLaunch(text: string): boolean {
  return LAUNCH.test(text);
}

function scan(text: string): Outline {
  const includes: Include[] = [];
  let hasComputedInclude = false;
  for (const [, quoted, angled] of text.matchAll(INCLUDE)) {
    const name = quoted ?? angled;
    if (name === undefined) hasComputedInclude = true;
    else includes.push({ name, angled: quoted === undefined });
  }
  return { includes, mayLaunch: hasComputedInclude || spellsLaunch(text) };
}
