import { LRUCache } from 'lru-cache';
import { lex, type LexedFile } from '../lexer';
import type { SourceFile } from '../source';
import { includeGuardOf } from './branches';
import type { Reading } from './reading';
import type { Effects } from './state';

/** A reading with what it takes to use it again. */
export interface Recording {
  readonly reading: Reading;
  readonly effects: Effects;
  /** What it and its headers add to the unit's counts. */
  readonly cost: { readonly tokens: number; readonly includes: number };
}

export interface Header {
  readonly lexed: LexedFile;
  readonly guard: string | undefined;
  /** The latest first. */
  readonly recordings: readonly Recording[];
}

const MAX_BYTES = 160 * 1024 * 1024;
const MAX_RECORDINGS = 12;
// Estimates. A token of a reading stands for its share of the AST too.
const BYTES_PER_TOKEN = 110;
const BYTES_PER_ENTRY = 40;

function sizeOf({ lexed, recordings }: Header): number {
  let bytes = 1 + lexed.file.text.length + lexed.tokenCount * BYTES_PER_TOKEN;
  for (const { reading, effects } of recordings) {
    bytes += (effects.reads.size + effects.writes.size) * BYTES_PER_ENTRY;
    bytes += reading.ownTokens * BYTES_PER_TOKEN;
  }
  return bytes;
}

/** The latest version of each header that was read lately, lexed, with its readings. */
export class HeaderCache {
  private readonly headers = new LRUCache<string, Header>({ maxSize: MAX_BYTES, sizeCalculation: sizeOf });

  get(file: SourceFile): Header {
    const known = this.headers.get(file.path);
    if (known?.lexed.file === file) return known;
    const lexed = lex(file);
    const header = { lexed, guard: includeGuardOf(lexed), recordings: [] };
    this.headers.set(file.path, header);
    return header;
  }

  add(header: Header, recording: Recording): void {
    const recordings = [recording, ...header.recordings].slice(0, MAX_RECORDINGS);
    this.headers.set(header.lexed.file.path, { ...header, recordings });
  }
}
