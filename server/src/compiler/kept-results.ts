import { existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { LRUCache } from 'lru-cache';
import { digestOf, type Store } from '../cache/store';
import type { Failure } from './nvcc';

const CACHE_BYTES = 32 * 1024 * 1024;
const MAX_DIGESTS = 20_000;

/** What a compile gave, and the files that nvcc says it read. */
export interface Traced<Result> {
  readonly result: Result;
  readonly read: readonly string[] | undefined;
}

interface Entry {
  readonly result: unknown;
  readonly read: readonly string[];
  readonly fingerprint: string;
}

/**
 * Results of nvcc, in memory and on disk. The key covers what the analysis has read. nvcc reads more, such as the
 * toolkit's headers, so a result also stands only while those files are the same and none has been shadowed.
 */
export class KeptResults {
  private readonly entries = new LRUCache<string, Entry>({ maxSize: CACHE_BYTES });
  /** Most units read the same thousand headers. */
  private readonly digests = new LRUCache<string, string>({ max: MAX_DIGESTS });

  constructor(private readonly store: Store | undefined) {}

  /** A result is the same object for as long as it stays in memory. Failures are not kept, as they may pass. */
  async resultOf<Result extends object>(
    key: string,
    includeFolders: readonly string[],
    compile: () => Promise<Traced<Result> | Failure | undefined>,
  ): Promise<Result | Failure | undefined> {
    const kept = this.entries.get(key) ?? (await this.restore(key));
    if (kept && kept.fingerprint === this.fingerprintOf(kept.read, includeFolders)) return kept.result as Result;

    const began = Date.now();
    const traced = await compile();
    if (!traced || 'why' in traced) return traced;
    const { result } = traced;
    const read = traced.read?.filter((file) => path.isAbsolute(file)) ?? [];
    const fingerprint = this.fingerprintOf(read, includeFolders, began);
    if (fingerprint === undefined) return result;
    const entry = { result, read, fingerprint };
    const bytes = serialize(entry);
    this.entries.set(key, entry, { size: bytes.length });
    if (traced.read) await this.store?.put(['nvcc', key], bytes);
    return result;
  }

  private async restore(key: string): Promise<Entry | undefined> {
    const bytes = await this.store?.get(['nvcc', key]);
    if (!bytes) return undefined;
    const entry = deserialize(bytes) as Entry;
    this.entries.set(key, entry, { size: bytes.length });
    return entry;
  }

  /** Undefined if a file cannot be read, or has changed since that time. */
  private fingerprintOf(
    read: readonly string[],
    includeFolders: readonly string[],
    since = Infinity,
  ): string | undefined {
    const digests = read.map((file) => this.digestOfFile(file, since));
    if (digests.includes(undefined)) return undefined;
    return digestOf(JSON.stringify([digests, includeFolders.map((folder) => namesakesIn(folder, read))]));
  }

  private digestOfFile(file: string, since: number): string | undefined {
    try {
      const status = statSync(file);
      if (!status.isFile() || Math.floor(status.ctimeMs) > since) return undefined;
      const version = `${status.size} ${status.mtimeMs} ${status.ctimeMs} ${file}`;
      const digest = this.digests.get(version) ?? digestOf(readFileSync(file));
      this.digests.set(version, digest);
      return digest;
    } catch {
      return undefined;
    }
  }
}

/** The files in an include folder that could be found in place of one that was read. */
function namesakesIn(folder: string, read: readonly string[]): string[] {
  const answers = new Map<string, boolean>();
  const holds = (name: string): boolean => {
    if (!answers.has(name)) answers.set(name, existsSync(path.join(folder, name)));
    return answers.get(name)!;
  };
  return read.flatMap((file) => {
    const parts = path.normalize(file).split(path.sep).slice(1);
    return parts.flatMap((first, at) => (holds(first) ? [path.join(...parts.slice(at))].filter(holds) : []));
  });
}
