import type { Argument } from './actions';
import { conflicts, covers, joined, type Reach, startsWith, THROUGH, type Variable, WHOLE, type Write } from './parts';

const NONE: readonly Reach[] = [];
const MAX_PARTS = 24;

/** The parts of a function's variables that something reads. */
export class Needs {
  /** Grows with every addition. */
  version = 0;
  private readonly parts: (readonly Reach[] | undefined)[] = [];

  of(variable: Variable): readonly Reach[] {
    return this.parts[variable.index] ?? NONE;
  }

  add(variable: Variable, reach: Reach): void {
    const parts = this.of(variable);
    for (const part of parts) if (covers(part, reach)) return;
    this.parts[variable.index] =
      parts.length >= MAX_PARTS ? [WHOLE] : [...parts.filter((part) => !covers(reach, part)), reach];
    this.version++;
  }

  isChangedBy(write: Write): boolean {
    for (const part of this.of(write.variable)) if (conflicts(write, part)) return true;
    return false;
  }

  /** What is read here of what an argument gives the callee a way to write, in the parameter's terms. */
  through({ part, writes, opaque }: Argument): readonly Reach[] {
    if (opaque) return [WHOLE];
    const write = writes.find((one) => this.isChangedBy(one));
    if (!write || !part) return write ? [WHOLE] : NONE;
    const start = part.address ? [THROUGH] : [];
    return this.of(part.variable)
      .filter((read) => conflicts(write, read))
      .map(({ path, deep }) =>
        startsWith(path, part.path) ? joined(start, { path: path.slice(part.path.length), deep }) : WHOLE,
      );
  }

  /** Adds what a callee reads of a parameter. */
  addArgument({ part, reads }: Argument, inputs: readonly Reach[]): void {
    for (const input of inputs) {
      const { path, deep } = input;
      if (!part) for (const read of reads) this.add(read.variable, read);
      else if (!part.address) this.add(part.variable, joined(part.path, input));
      else if (path.length > 0 || deep) this.add(part.variable, joined(part.path, { path: path.slice(1), deep }));
    }
  }
}
