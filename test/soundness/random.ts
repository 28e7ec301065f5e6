/** A seeded generator (Park and Miller's), so that a seed names one program for ever. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = (Math.imul(seed, 2654435761) >>> 0) % 2147483646 || 1;
  }

  /** From `least` to `most`, both included. */
  between(least: number, most: number): number {
    this.state = (this.state * 48271) % 2147483647;
    return least + (this.state % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.between(0, items.length - 1)]!;
  }

  /** Runs one of the choices, in proportion to its weight. */
  weighted<T>(choices: readonly (readonly [weight: number, make: () => T])[]): T {
    return this.pick(choices.flatMap(([weight, make]) => Array<() => T>(weight).fill(make)))();
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(least, most) }, (_, index) => make(index));
  }
}
