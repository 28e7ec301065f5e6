import type { SourceFile } from '../../../source/source';
import { lex, type LexedFile } from '../lexer';
import { includeGuardOf } from './branches';
import { type Reading, withHeaders } from './reading';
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

const MAX_BYTES = 64 * 1024 * 1024;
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

/**
 * The latest version of each header that was read lately, lexed, with its readings. It is trimmed only between units and
 * spares what the last one read: under a fixed bound, a library larger than that would be read anew for every unit.
 */
export class HeaderCache {
  /** The least recently used first. */
  private readonly headers = new Map<string, Header>();
  private bytes = 0;

  constructor(private readonly maxBytes = MAX_BYTES) {}

  get(file: SourceFile): Header {
    const known = this.headers.get(file.path);
    const header = known?.lexed.file === file ? known : lexHeader(file);
    this.store(header);
    return header;
  }

  add(header: Header, recording: Recording): void {
    this.store({ ...header, recordings: [recording, ...header.recordings].slice(0, MAX_RECORDINGS) });
  }

  trim(lastUnit: readonly Reading[]): void {
    if (this.bytes <= this.maxBytes) return;
    const spared = withHeaders(lastUnit);
    for (const header of [...this.headers.values()]) {
      if (this.bytes <= this.maxBytes) return;
      const recordings = header.recordings.filter(({ reading }) => spared.has(reading));
      if (recordings.length > 0) this.store({ ...header, recordings });
      else this.remove(header.lexed.file.path);
    }
  }

  private store(header: Header): void {
    const { path } = header.lexed.file;
    this.remove(path);
    this.headers.set(path, header);
    this.bytes += sizeOf(header);
  }

  private remove(path: string): void {
    const header = this.headers.get(path);
    if (header) this.bytes -= sizeOf(header);
    this.headers.delete(path);
  }
}

function lexHeader(file: SourceFile): Header {
  const lexed = lex(file);
  return { lexed, guard: includeGuardOf(lexed), recordings: [] };
}
