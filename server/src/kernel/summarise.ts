// Runs a kernel's statements once, on terms. Where paths meet, each variable becomes a choice among its values.
import { appendTo } from '../common/collections';
import { withTerms, type Label, type Statement } from '../ir/device/statements';
import {
  allOf,
  choice,
  FALSE,
  not,
  operation,
  somewhereIn,
  substituted,
  UNKNOWN,
  variable,
  type Term,
  type Variable,
} from '../ir/device/terms';
import type { Counter, KernelFacts, Loop, Site } from './facts';

interface Path {
  /** By the id of the variable. */
  readonly values: (Term | undefined)[];
  guards: readonly Term[];
}

type Of<Kind> = Statement & { kind: Kind };

function assignedIn(statements: readonly Statement[], found = new Set<Variable>()): Set<Variable> {
  for (const statement of statements) {
    if (statement.kind === 'assign') found.add(statement.variable);
    else if (statement.kind === 'if') assignedIn(statement.otherwise, assignedIn(statement.then, found));
    else if ('body' in statement) assignedIn(statement.body, found);
  }
  return found;
}

/** `a and b` and `not (a or b)` each say two things. */
function conjunctsOf(condition: Term): Term[] {
  const negated = condition.kind === 'not';
  const inner = negated ? condition.operand : condition;
  if (inner.kind !== 'operation' || inner.operator !== (negated ? 'or' : 'and')) return [condition];
  return [inner.left, inner.right].flatMap((side) => conjunctsOf(negated ? not(side) : side));
}

class Summariser {
  readonly sites: Site[] = [];
  readonly conditions: Term[] = [];
  uses = 0;
  unseen = 0;
  private loops: readonly Loop[] = [];
  /** The paths that have left a block or a loop which has not ended yet. */
  private readonly leaving = new Map<Label, Path[]>();
  private counters = 0;

  /** Gives the path that comes to the end, if any does. */
  run(statements: readonly Statement[], start: Path): Path | undefined {
    let path: Path | undefined = start;
    for (let i = 0; path && i < statements.length; i++) path = this.step(statements[i]!, path);
    return path;
  }

  private valueOn({ values }: Path, term: Term): Term {
    const value = substituted(term, ({ id }) => values[id] ?? UNKNOWN);
    this.uses |= value.uses;
    return value;
  }

  private step(statement: Statement, path: Path): Path | undefined {
    switch (statement.kind) {
      case 'assign':
        path.values[statement.variable.id] = this.valueOn(path, statement.value);
        return path;
      case 'if':
        return this.branch(statement, path);
      case 'block':
        return this.block(statement, path);
      case 'loop':
        return this.loop(statement, path);
      case 'leave':
        return void appendTo(this.leaving, statement.label, path);
      case 'unseen':
        this.unseen++;
        path.guards = [...path.guards, UNKNOWN];
        return path;
      default: {
        const effect = withTerms(statement, (term) => this.valueOn(path, term));
        if (effect.kind !== 'access' || effect.mode !== 'read' || effect.address.buffer)
          this.sites.push({ effect, guards: path.guards, loops: this.loops });
        return path;
      }
    }
  }

  /** It is the same after a statement as before if every thread that begins the statement comes to its end. */
  private get losses(): number {
    let count = this.unseen;
    for (const paths of this.leaving.values()) count += paths.length;
    return count;
  }

  private branch({ condition, then, otherwise }: Of<'if'>, path: Path): Path | undefined {
    const test = this.valueOn(path, condition);
    if (test.kind === 'constant') return this.run(test.value === 0 ? otherwise : then, path);
    this.conditions.push(test);
    const { losses } = this;
    const arm = (statements: readonly Statement[], guard: Term): Path | undefined =>
      this.run(statements, { values: path.values.slice(), guards: [...path.guards, ...conjunctsOf(guard)] });
    return this.joined([arm(then, test), arm(otherwise, not(test))], path.guards, losses);
  }

  private block({ label, body }: Of<'block'>, path: Path): Path | undefined {
    const [{ guards }, { losses }] = [path, this];
    const end = this.run(body, path);
    return this.joined([...this.takeLeaving(label), end], guards, losses);
  }

  private takeLeaving(label: Label): Path[] {
    const paths = this.leaving.get(label) ?? [];
    this.leaving.delete(label);
    return paths;
  }

  private joined(ends: readonly (Path | undefined)[], before: readonly Term[], losses: number): Path | undefined {
    const paths = ends.filter((end) => end !== undefined);
    const last = paths.at(-1);
    if (!last || paths.length === 1) return last;
    const ways = paths.map(({ guards }) => allOf(guards.slice(before.length)));
    const { values } = last;
    for (let i = paths.length - 2; i >= 0; i--) {
      paths[i]!.values.forEach((value, id) => {
        const other = values[id];
        if (value === other) return;
        // A variable that only one path has assigned is dead, or was never initialised.
        values[id] = value && other && choice(ways[i]!, value, other);
        if (value && other && value.buffer !== other.buffer) this.loseTrackOf([value, other]);
      });
    }
    const either = ways.reduce((a, b) => operation('or', a, b), FALSE);
    return { values, guards: this.losses === losses ? before : [...before, either] };
  }

  private loseTrackOf(addresses: readonly Term[]): void {
    for (const { buffer } of addresses) {
      if (!buffer) continue;
      const address = somewhereIn(buffer, 0);
      const effect = {
        kind: 'access',
        mode: 'lend',
        address,
        bytes: undefined,
        subscripts: [],
        span: buffer.span,
      } as const;
      this.sites.push({ effect, guards: [UNKNOWN], loops: [] });
    }
  }

  private loop({ label, body }: Of<'loop'>, path: Path): Path | undefined {
    const [outer, { losses }] = [this.loops, this];
    const waiting = new Set([...this.leaving.values()].flat());
    const changed = [...assignedIn(body)];
    const inside = { values: path.values.slice(), guards: path.guards };
    const carried = changed.flatMap(({ id, name }) => {
      const start = path.values[id];
      return start ? { id, start, variable: (inside.values[id] = variable(this.counters++, name, start)) } : [];
    });
    const loop = { counters: [] as Counter[], repeats: [FALSE] as readonly Term[] };
    this.loops = [...outer, loop];
    const end = this.run(body, inside);
    this.loops = outer;

    if (end) loop.repeats = end.guards.slice(path.guards.length);
    for (const { id, start, variable: own } of carried) {
      const next = end?.values[id] ?? UNKNOWN;
      if (next.buffer !== start.buffer) this.loseTrackOf([start, next]);
      loop.counters.push({ variable: own, start, next: next.buffer === start.buffer ? next : UNKNOWN });
    }

    const exits = this.takeLeaving(label);
    const jumps = [...this.leaving.values()].flat().filter((one) => !waiting.has(one));
    for (const { id } of changed) {
      const values = [...exits, ...jumps].map((one) => one.values[id] ?? UNKNOWN);
      const isOneBuffer = values.every(({ buffer }) => buffer === values[0]!.buffer);
      if (!isOneBuffer) this.loseTrackOf(values);
      path.values[id] = somewhereIn(isOneBuffer ? values[0]?.buffer : undefined, 0);
    }
    // In which iteration a thread leaves is not worked out, so nothing is certain after a loop with two ways out.
    const unsure = [...path.guards, UNKNOWN];
    for (const jump of jumps) {
      jump.guards = unsure;
      for (const { id } of changed) jump.values[id] = path.values[id];
    }
    if (this.losses !== losses) path.guards = unsure;
    return exits.length > 0 ? path : undefined;
  }
}

export function summarise(kernel: readonly Statement[]): KernelFacts {
  const summariser = new Summariser();
  summariser.run(kernel, { values: [], guards: [] });
  const { sites, conditions, uses, unseen } = summariser;
  return { sites, conditions, uses, isWhole: unseen === 0 };
}
