import { kernelNameOf } from './kernel-name';
import type { AddRuns, KernelRuns } from './profile';

/** These two bound the memory, however long the profile is. */
const MAX_ENTRIES = 100_000;
const MAX_NAME_CHARACTERS = 32 * 1024 * 1024;

class Mean {
  private sum = 0;
  private weight = 0;

  add(value: number | null | undefined, weight: number): void {
    if (typeof value !== 'number') return;
    this.sum += value * weight;
    this.weight += weight;
  }

  value(): number | null {
    return this.weight === 0 ? null : Number((this.sum / this.weight).toFixed(4));
  }
}

type Largest = 'registers' | 'staticShared' | 'dynamicShared' | 'totalShared';
const LARGEST: readonly Largest[] = ['registers', 'staticShared', 'dynamicShared', 'totalShared'];

interface Entry extends Pick<KernelRuns, 'name' | 'kernel' | 'grid' | 'block'>, Record<Largest, number | null> {
  device: string | null;
  count: number;
  readonly time: Mean;
  readonly occupancy: Mean;
}

/** A part of a string keeps the whole alive, which here is a chunk of the file. */
const detached = (text: string): string => Buffer.from(text).toString();

/** Sums up runs as they are read. */
export class Tally {
  /** The runs for which there was no room. */
  dropped = 0;
  private readonly entries: Entry[] = [];
  private readonly byName = new Map<string, { name: string; kernel: string; bySizes: Map<string, Entry> }>();
  private nameCharacters = 0;

  readonly add: AddRuns = (runs) => {
    const { count = 1 } = runs;
    const entry = this.entryFor(runs);
    if (!entry) return void (this.dropped += count);
    entry.count += count;
    entry.time.add(runs.microseconds, count);
    entry.occupancy.add(runs.achievedOccupancy, count);
    if (runs.device) entry.device ??= detached(runs.device);
    for (const figure of LARGEST) {
      const value = runs[figure];
      if (typeof value === 'number') entry[figure] = Math.max(entry[figure] ?? 0, value);
    }
  };

  kernels(): KernelRuns[] {
    return this.entries.map(({ time, occupancy, ...entry }) => ({
      ...entry,
      microseconds: time.value(),
      achievedOccupancy: occupancy.value(),
    }));
  }

  private entryFor({ name: given, grid = null, block = null }: Parameters<AddRuns>[0]): Entry | undefined {
    const sizes = `${grid?.join()} ${block?.join()}`;
    let named = this.byName.get(given);
    const known = named?.bySizes.get(sizes);
    if (known || this.entries.length >= MAX_ENTRIES) return known;
    if (!named) {
      if ((this.nameCharacters += given.length) > MAX_NAME_CHARACTERS) return undefined;
      const name = detached(given);
      named = { name, kernel: kernelNameOf(name).bare, bySizes: new Map() };
      this.byName.set(name, named);
    }
    const entry: Entry = {
      ...{ name: named.name, kernel: named.kernel, grid, block, device: null, count: 0 },
      ...{ registers: null, staticShared: null, dynamicShared: null, totalShared: null },
      time: new Mean(),
      occupancy: new Mean(),
    };
    named.bySizes.set(sizes, entry);
    this.entries.push(entry);
    return entry;
  }
}
