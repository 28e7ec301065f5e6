import pLimit from 'p-limit';
import type { Store } from '../cache/store';
import type { Workspace } from '../workspace/workspace';
import { pack, unpack } from './packing';
import type { UnitCache } from './unit-cache';
import { filesBehind, type UnitResult } from './unit-result';

const OPEN_FILES = 8;

/** Carries units' results from one run to the next. The cache in memory decides whether each still holds. */
export class StoredUnits {
  constructor(
    private readonly workspace: Workspace,
    private readonly cache: UnitCache,
    private readonly store: Store,
  ) {}

  async restore(units: readonly string[]): Promise<void> {
    const { workspace, cache, store } = this;
    const absent = units.filter((unit) => !cache.has(unit));
    await pLimit(OPEN_FILES).map(absent, async (unit) => {
      const { targets } = workspace.configuration;
      const bytes = await store.get(this.keyOf(unit));
      const result = bytes && targets === workspace.configuration.targets && unpack(workspace.files, bytes);
      if (result) cache.offer(result);
    });
  }

  /** A result for text that is not saved waits until it is. Gives whether anything was stored. */
  async persist(): Promise<boolean> {
    const { workspace, cache, store } = this;
    const isSaved = (result: UnitResult): boolean => filesBehind(result).every((file) => workspace.files.isSaved(file));
    const due = cache.takeUnstored(isSaved).map((result) => ({ result, key: this.keyOf(result.main.path) }));
    await pLimit(OPEN_FILES).map(due, ({ result, key }) => store.put(key, pack(result)));
    return due.length > 0;
  }

  /** For a result that is packed already. */
  keep(unit: string, bytes: Uint8Array): Promise<void> {
    return this.store.put(this.keyOf(unit), bytes);
  }

  private keyOf(unit: string): unknown {
    const { workspace } = this;
    return [workspace.root, unit, workspace.configuration.targets, workspace.flagsOf(unit)];
  }
}
