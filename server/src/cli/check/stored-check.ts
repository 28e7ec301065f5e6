// The outcome of a whole `check`, which stands for as long as the disk answers all its questions alike.
import { deserialize, serialize } from 'node:v8';
import type { Report } from '../../analysis/report';
import { answersAlike, type Recording } from '../../cache/recording';
import type { Store } from '../../cache/store';
import { diskFileSystem } from '../../workspace/file-system';

export interface Outcome {
  readonly report: Report;
  readonly files: readonly string[];
  readonly warnings: readonly string[];
}

export async function storedOutcome(store: Store, key: unknown): Promise<Outcome | undefined> {
  const bytes = await store.get(key);
  const stored = bytes && (deserialize(bytes) as { recording: Recording; outcome: Uint8Array });
  return stored && answersAlike(diskFileSystem, stored.recording)
    ? (deserialize(stored.outcome) as Outcome)
    : undefined;
}

export function storeOutcome(store: Store, key: unknown, recording: Recording, outcome: Outcome): Promise<void> {
  return store.put(key, serialize({ recording, outcome: serialize(outcome) }));
}
