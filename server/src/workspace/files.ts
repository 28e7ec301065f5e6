import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LRUCache } from 'lru-cache';
import type { SourceFile } from '../source/source';
import type { FileSystem, Status } from './file-system';
import { type Outline, outlineOf } from './outline';
import { childPath } from './paths';

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 16 * MEGABYTE;
const CACHE_BYTES = 128 * MEGABYTE;
const ENTRY_BYTES = 256;
const BINARY_SAMPLE_LENGTH = 8192;
/** One random byte in ten is a control character; a damaged source file has a stray few. */
const BINARY_CONTROL_SHARE = 0.05;
// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTER = /[\0-\x08\x0e-\x19\x1c-\x1f]/g;

export interface Unreadable {
  /** A clause: "it is not a regular file". */
  readonly why: string;
  readonly missing: boolean;
}

export function isReadable(content: SourceFile | Unreadable): content is SourceFile {
  return 'text' in content;
}

interface Cached<Content = SourceFile | Unreadable> {
  readonly content: Content;
  readonly stamp: string | undefined;
  /** The round in which the disk was last asked. */
  round: number;
}

/** The text of files. Open buffers win over the disk, and an unchanged file stays the same object. */
export class Files {
  private readonly buffers = new Map<string, SourceFile>();
  private readonly saved = new LRUCache<string, Cached>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ content }) => ENTRY_BYTES + (isReadable(content) ? 2 * content.text.length : 0),
  });
  /** Of files whose text is not kept. */
  private readonly outlines = new Map<string, Cached<Outline | undefined>>();
  private round = 0;

  /** `onChange` hears of each change that a read comes upon, for disks that nobody watches. */
  constructor(
    readonly system: FileSystem,
    private readonly onChange: (path: string) => void,
  ) {}

  /** Within a round the disk is asked once for each file, so that one check sees one version of it. */
  startRound(): void {
    this.round++;
  }

  setBuffer(file: string, text: string | undefined): void {
    if (text === undefined) {
      this.buffers.delete(file);
      return;
    }
    const withoutMark = text.startsWith('\uFEFF') ? text.slice(1) : text;
    const known = [this.buffers.get(file), this.saved.peek(file)?.content];
    const same = known.find((other): other is SourceFile => !!other && hasText(other, withoutMark));
    this.buffers.set(file, same ?? { path: file, text: withoutMark });
  }

  isOpen(file: string): boolean {
    return this.buffers.has(file);
  }

  openPaths(): string[] {
    return [...this.buffers.keys()];
  }

  /** Reads the file anew next time, even if its size and time are the same. */
  distrust(file: string): void {
    this.outlines.delete(file);
    const cached = this.saved.peek(file);
    if (cached) this.saved.set(file, { content: cached.content, stamp: 'distrusted', round: -1 });
  }

  read(file: string): SourceFile | Unreadable {
    const buffer = this.buffers.get(file);
    if (!buffer) return this.readSaved(file);
    return buffer.text.length > MAX_FILE_BYTES ? tooLarge(MAX_FILE_BYTES) : (binaryProblem(buffer.text) ?? buffer);
  }

  /** For a scan of the whole workspace, which must not fill the cache. */
  readOnce(file: string): SourceFile | Unreadable {
    if (this.isOpen(file) || this.saved.has(file)) return this.read(file);
    return loadFile(this.system, file, this.system.status(file), MAX_FILE_BYTES);
  }

  /** Undefined for a file that cannot be read. It keeps no text, so that a large tree is scanned only once. */
  outline(file: string): Outline | undefined {
    const outlineIn = (content: SourceFile | Unreadable) => (isReadable(content) ? outlineOf(content) : undefined);
    if (this.isOpen(file)) return outlineIn(this.read(file));
    const known = this.outlines.get(file);
    if (known?.round === this.round) return known.content;
    const stamp = this.system.status(file)?.stamp;
    const isSame = known !== undefined && known.stamp === stamp;
    const content = isSame ? known.content : outlineIn(this.readOnce(file));
    this.outlines.set(file, { content, stamp, round: this.round });
    if (known && !isSame) this.onChange(file);
    return content;
  }

  readSaved(file: string): SourceFile | Unreadable {
    const cached = this.saved.get(file);
    if (cached?.round === this.round) return cached.content;
    const status = this.system.status(file);
    if (cached && cached.stamp === status?.stamp) {
      cached.round = this.round;
      return cached.content;
    }
    const loaded = loadFile(this.system, file, status, MAX_FILE_BYTES);
    const unchanged = cached && isReadable(loaded) && hasText(cached.content, loaded.text);
    const content = unchanged ? cached.content : loaded;
    this.saved.set(file, { content, stamp: status?.stamp, round: this.round });
    if (cached && !unchanged) this.onChange(file);
    return content;
  }

  /** Whether `file` is what a read gives now. */
  isCurrent(file: SourceFile): boolean {
    return hasText(this.read(file.path), file.text);
  }

  isSaved(file: SourceFile): boolean {
    return hasText(this.readSaved(file.path), file.text);
  }

  /** The open buffers below a folder. They count as files even before they are first saved. */
  openPathsIn(folder: string): string[] {
    const prefix = childPath(folder, '');
    return this.openPaths().filter((file) => file.startsWith(prefix));
  }
}

/** One uncached read. Only regular files are opened, because a pipe would never end. */
export function loadFile(
  system: FileSystem,
  file: string,
  status: Status | undefined,
  maxBytes: number,
): SourceFile | Unreadable {
  if (!status) return { why: 'it does not exist', missing: true };
  if (status.kind === 'folder') return { why: 'it is a folder', missing: true };
  if (status.kind === 'broken') return { why: 'it is a link that dangles or loops', missing: false };
  if (status.kind === 'special') return { why: 'it is not a regular file', missing: false };
  if (status.size > maxBytes) return tooLarge(maxBytes);
  try {
    const text = legacyHookDecode(system.read(file), 'utf-8');
    return binaryProblem(text) ?? { path: file, text };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { why: code === 'EACCES' || code === 'EPERM' ? 'permission to read it is denied' : message, missing: false };
  }
}

function hasText(content: SourceFile | Unreadable, text: string): boolean {
  return isReadable(content) && content.text === text;
}

function tooLarge(maxBytes: number): Unreadable {
  return { why: `it is over the limit of ${maxBytes / MEGABYTE} MB a file`, missing: false };
}

function binaryProblem(text: string): Unreadable | undefined {
  const sample = text.slice(0, BINARY_SAMPLE_LENGTH);
  const controls = sample.match(CONTROL_CHARACTER)?.length ?? 0;
  if (controls < 4 || controls <= sample.length * BINARY_CONTROL_SHARE) return undefined;
  return { why: 'it holds binary data, or UTF-16 with no byte-order mark', missing: false };
}
