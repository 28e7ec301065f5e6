import type { Body, Statement } from '../../syntax/ast';
import type { TokenRange } from '../../syntax/token';
import type { Action, Outline, SlicedCall } from './actions';
import { Needs } from './needs';
import { conflicts, type Variable, WHOLE, type Write } from './parts';
import type { Demand, Gap, Slice } from './slice';
import type { Slicer } from './slicer';

const MAX_DERIVATION_DEPTH = 4;

/** Finds the statements that must run: those that launch or may stop, and all that they read. */
class Solver {
  private readonly needs = new Needs();
  private readonly kept: boolean[];
  private readonly named = new Set<Variable>();
  private readonly callees = new Map<TokenRange, readonly Slice[]>();
  private readonly horizon: number;
  /** The last action that is kept. */
  private last = 0;
  private keptCount = 0;

  constructor(
    private readonly slicer: Slicer,
    private readonly outline: Outline,
    private readonly demand: Demand,
  ) {
    this.kept = outline.actions.map(() => false);
    this.horizon = demand.continues ? Infinity : outline.horizon;
  }

  solve(body: Body): Slice {
    const { actions, parameters } = this.outline;
    const { needs } = this;
    parameters.forEach((parameter, i) => {
      if (parameter) for (const output of this.outputsOf(parameter, i)) needs.add(parameter, output);
    });
    this.keep(actions[0]!);
    for (let before = -1; before !== needs.version + this.keptCount;) {
      before = needs.version + this.keptCount;
      for (let i = actions.length - 1; i >= 0; i--) this.review(actions[i]!);
    }
    const kept = actions.filter(({ index }) => this.kept[index]);
    return {
      body,
      gaps: this.gaps(),
      callees: this.callees,
      inputs: parameters.map((parameter) => (parameter ? needs.of(parameter) : [])),
      serves: kept.some((action) => this.serves(action)),
      guards: kept.some(({ jump, watched }) => jump === 'stop' || watched.length > 0),
    };
  }

  private outputsOf(parameter: Variable, position: number) {
    const { outputs } = this.demand;
    return outputs ? (outputs[position] ?? []) : parameter.shape === 'number' ? [] : [WHOLE];
  }

  private review(action: Action): void {
    if (!this.kept[action.index]) {
      if (!this.mustRun(action)) return;
      this.keep(action);
    }
    const { needs } = this;
    const { targets, calls, writes } = action;
    for (const call of calls) this.followCall(call);
    if (targets.length === 0) return;
    // What is assigned may now lead to something that is read, or be the outcome of an opt-in.
    const leaks = action.essential || writes.some((write) => !targets.includes(write) && needs.isChangedBy(write));
    for (const { variable, path } of leaks ? targets : [])
      if (action.essential || variable.shape !== 'number') needs.add(variable, { path, deep: true });
  }

  private mustRun(action: Action): boolean {
    const { needs } = this;
    if (action.statement.from >= this.horizon) return false;
    if (action.essential || (action.jump && this.jumpMatters(action))) return true;
    for (const write of action.writes) if (needs.isChangedBy(write)) return true;
    for (const { variable, declaration } of action.declared) if (!declaration && this.named.has(variable)) return true;
    if (action.watched.some((variable) => this.isRelated(variable, 0)) && this.mayGuard(action)) return true;
    return action.calls.some(
      (call) =>
        call.args.some((argument) => needs.through(argument).length > 0) &&
        (this.slicesOf(call)?.some(({ serves }) => serves) ?? true),
    );
  }

  private mayGuard({ calls }: Action): boolean {
    return calls.length !== 1 || (this.slicesOf(calls[0]!)?.some(({ guards }) => guards) ?? true);
  }

  private isRelated(variable: Variable, depth: number): boolean {
    if (this.needs.of(variable).length > 0) return true;
    const isDerived = variable.shape === 'number' && depth < MAX_DERIVATION_DEPTH;
    return isDerived && variable.sources.some((source) => this.isRelated(source, depth + 1));
  }

  private jumpMatters(action: Action): boolean {
    const { jump, loop, index, statement } = action;
    if (jump === 'local') {
      let target = loop;
      while (statement.kind === 'continue' && target?.statement.kind === 'switch') target = target.loop;
      return !target || this.kept[target.index]!;
    }
    if (jump === 'stop') return !this.isBehindBlindTest(action);
    if (this.demand.result) return true;
    let isFollowed = this.last > index;
    for (let outer = loop; outer; outer = outer.loop) isFollowed ||= this.kept[outer.index]!;
    return isFollowed && (this.demand.continues || this.mayStopAfter(index) || !this.isBehindBlindTest(action));
  }

  /** Leaving out a `return` must not send every path into an `exit`. */
  private mayStopAfter(position: number): boolean {
    return this.outline.actions.some(
      ({ index, jump, branch }) => index > position && jump === 'stop' && !branch && this.kept[index],
    );
  }

  /** A way out that nothing known decides, and that nothing else in its branch needs, may as well not be taken. */
  private isBehindBlindTest(action: Action): boolean {
    for (let test = action.branch; test && !this.kept[test.index]; test = test.branch)
      if (test.blind && !test.named.some((variable) => this.needs.of(variable).length > 0)) return true;
    return false;
  }

  private keep(first: Action): void {
    for (let action: Action | undefined = first; action && !this.kept[action.index]; action = action.parent) {
      this.kept[action.index] = true;
      this.keptCount++;
      if (action.index > this.last) this.last = action.index;
      for (const read of action.reads) this.needs.add(read.variable, read);
      for (const variable of action.named) this.named.add(variable);
    }
  }

  private slicesOf({ node, overloads, args, resultUsed }: SlicedCall): readonly Slice[] | undefined {
    const continues = this.horizon > node.to;
    const outputs = args.map((argument) => (continues || argument.opaque ? this.needs.through(argument) : []));
    return this.slicer.slicesOf(overloads, { continues, result: resultUsed && continues, outputs });
  }

  private followCall(call: SlicedCall): void {
    const slices = this.slicesOf(call);
    if (slices) this.callees.set(call.node, slices);
    else this.callees.delete(call.node);
    call.args.forEach((argument, position) => {
      if (!slices) this.needs.addArgument(argument, [WHOLE]);
      else for (const { inputs } of slices) this.needs.addArgument(argument, inputs[position] ?? []);
    });
  }

  private serves({ writes, calls }: Action): boolean {
    const { parameters } = this.outline;
    const isOutput = (write: Write): boolean => {
      const position = parameters.indexOf(write.variable);
      return position >= 0 && this.outputsOf(write.variable, position).some((output) => conflicts(write, output));
    };
    return (
      writes.some(isOutput) ||
      calls.some(
        ({ node, args }) =>
          args.some((argument) => argument.writes.some(isOutput)) &&
          (this.callees.get(node)?.some(({ serves }) => serves) ?? true),
      )
    );
  }

  private gaps(): Map<Statement, Gap> {
    const gaps = new Map<Statement, Gap>();
    let open: { readonly gap: Gap; readonly parent: Action } | undefined;
    for (const { index, parent, statement, declared, effect, mayThrow } of this.outline.actions) {
      if (this.kept[index]) open = undefined;
      if (this.kept[index] || !parent || !this.kept[parent.index]) continue;
      if (open?.parent !== parent || parent.statement.kind !== 'block') {
        open = { gap: { length: 0, declared: [], effect, mayThrow }, parent };
        gaps.set(statement, open.gap);
      }
      const { gap } = open;
      gap.length++;
      if (effect > gap.effect) gap.effect = effect;
      gap.mayThrow ||= mayThrow;
      for (const { variable, declaration } of statement.kind === 'declarations' ? declared : [])
        if (declaration && this.named.has(variable)) gap.declared.push(declaration);
    }
    return gaps;
  }
}

export const solve = (slicer: Slicer, outline: Outline, body: Body, demand: Demand): Slice =>
  new Solver(slicer, outline, demand).solve(body);
