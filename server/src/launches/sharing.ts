// The thousands of configurations of a unit have most of their parts in common: formulas, callers, a kernel's facts. One copy
// of each is all that is kept, sent to another thread and stored.
import { appendTo } from '../common/collections';
import { isSpan } from '../source/source';

type Data = Record<string, unknown>;

const mixed = (hash: number, part: number): number => (Math.imul(hash, 0x01000193) + part) & 0x3fffffff;

/** Their parts are shared already. */
function areTwins(a: object, b: object): boolean {
  if (Array.isArray(a) || Array.isArray(b))
    return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
  for (const key in a) if (!Object.is((a as Data)[key], (b as Data)[key])) return false;
  for (const key in b) if (!(key in a)) return false;
  return true;
}

/** Gives equal pieces of plain data one identity. */
export class Sharing {
  /** Of the strings, the files and the objects that are kept. */
  private readonly serials = new Map<unknown, number>();
  private readonly byHash = new Map<number, object[]>();

  /** The first that was equal to it. Its own parts are replaced by theirs. */
  of<Part>(part: Part): Part {
    if (typeof part !== 'object' || part === null || this.serials.has(part)) return part;
    // A span may be a token, which has more than is wanted and belongs to its unit.
    if (!isSpan(part)) return this.twinOf(part, this.shareParts(part));
    const { file, start, end } = part;
    return this.twinOf({ file, start, end }, mixed(mixed(this.hashOf(file), start), end)) as Part;
  }

  /** Gives a hash of them. */
  private shareParts(whole: object): number {
    let hash = 0;
    if (Array.isArray(whole))
      for (let i = 0; i < whole.length; i++) hash = mixed(hash, this.hashOf((whole[i] = this.of<unknown>(whole[i]))));
    else
      for (const key in whole) hash = mixed(hash, this.hashOf(((whole as Data)[key] = this.of((whole as Data)[key]))));
    return hash;
  }

  private hashOf(part: unknown): number {
    if (typeof part === 'number') return part | 0;
    if (!part || part === true) return Number(!!part);
    let serial = this.serials.get(part);
    if (serial === undefined) this.serials.set(part, (serial = this.serials.size + 2));
    return serial;
  }

  private twinOf<Part extends object>(part: Part, hash: number): Part {
    const twin = this.byHash.get(hash)?.find((other) => areTwins(other, part));
    if (twin) return twin as Part;
    appendTo(this.byHash, hash, part);
    this.hashOf(part);
    return part;
  }
}
