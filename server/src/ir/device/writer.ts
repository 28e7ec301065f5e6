import type { Label, Statement } from './statements';
import { type Term, variable, type Variable } from './terms';

/** Ready-made, since its stack trace would cost more than the lowering. */
export const TOO_LARGE = new Error('The kernel is too large.');
const MAX_NODES = 6000;

/** What the lowering of any language uses to write statements down. */
export class Writer {
  private statements: Statement[] = [];
  private variables = 0;
  private nodes = 0;

  /** `lastLabel` is the highest that is taken already. */
  constructor(private lastLabel: Label) {}

  /** Helpers are no longer written out, so that the kernel's own body gets to its end. */
  get isShortOfRoom(): boolean {
    return this.nodes > MAX_NODES / 2;
  }

  /** What is written next would never run. */
  get hasJumped(): boolean {
    return this.statements.at(-1)?.kind === 'leave';
  }

  count(): void {
    if (++this.nodes > MAX_NODES) throw TOO_LARGE;
  }

  emit(statement: Statement): void {
    this.statements.push(statement);
  }

  /** Gives what `write` emits, in place of emitting it. */
  collect(write: () => void): Statement[] {
    const outer = this.statements;
    const own: Statement[] = (this.statements = []);
    write();
    this.statements = outer;
    return own;
  }

  newLabel(): Label {
    return ++this.lastLabel;
  }

  newVariable(name: string, value?: Term): Variable {
    const own = variable(this.variables++, name);
    if (value) this.emit({ kind: 'assign', variable: own, value });
    return own;
  }
}
