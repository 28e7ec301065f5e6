import type { Gap } from '../../frontend/cpp/lower/host/lowering';
import type { TokenRange } from '../../source/token';
import type { Body, Statement } from '../../frontend/cpp/ast';
import type { Action, Argument, Outline, SlicedCall } from './actions';
import { Needs } from './needs';
import { conflicts, type Need, type Reach, type Variable, WHOLE, type Write } from './parts';
import type { Demand, Slice } from './slice';
import type { Slicer } from './slicer';

const MAX_DERIVATION_DEPTH = 4;
/** A loop that hands a value down a long line of variables takes a round for each. Past this, every statement runs. */
const MAX_ROUNDS = 16;

/** Finds the statements that must run: those that launch or may stop, and all that they read. */
class Solver {
  private readonly needs = new Needs();
  private readonly kept: boolean[];
  private readonly named = new Set<Variable>();
  private readonly callees = new Map<TokenRange, readonly Slice[]>();
  private readonly horizon: number;
  /** The last action that is kept. */
  private last = 0;
  private lastCertainStop = -1;
  private keptCount = 0;
  private withStops = false;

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
      if (parameter) for (const output of this.outputsOf(parameter, i)) needs.add(parameter, output, body.to + 1);
    });
    this.keep(actions[0]!);
    this.settle();
    // Guards are judged by what launches read, not by what other guards do.
    const guards = actions.filter((action) => action.statement.from < this.horizon && this.isGuard(action));
    for (const action of guards) this.keep(action);
    this.withStops = true;
    this.settle();
    const kept = actions.filter(({ index }) => this.kept[index]);
    return {
      body,
      demand: this.demand,
      gaps: this.gaps(),
      callees: this.callees,
      inputs: parameters.map((parameter) => (parameter ? needs.of(parameter) : [])),
      serves: kept.some((action) => this.serves(action)),
      guards: guards.length > 0 || kept.some(({ jump }) => jump === 'stop'),
    };
  }

  private settle(): void {
    const { actions } = this.outline;
    // Round and round, from the last to the first, until each has been reviewed since the last change.
    for (let turn = 0, quiet = 0; quiet < actions.length; turn++) {
      const before = this.needs.version + this.keptCount;
      if (turn === MAX_ROUNDS * actions.length) for (const action of actions) this.keep(action);
      this.review(actions[actions.length - 1 - (turn % actions.length)]!);
      quiet = before === this.needs.version + this.keptCount ? quiet + 1 : 0;
    }
  }

  /** What a lone call writes is not read by the call itself, unless a loop comes back to it. */
  private afterOf(action: Action): number {
    const { statement, calls, reads } = action;
    const isAlone =
      statement.kind === 'expression' &&
      statement.expression === calls[0]?.node &&
      calls.length === 1 &&
      reads.length === 0;
    return isAlone && action.end === statement.to && !action.loop ? statement.to : statement.from;
  }

  private endOf(action: Action): number {
    return this.outline.hasGoto ? Infinity : action.end;
  }

  private outputsOf(parameter: Variable, position: number): readonly Reach[] {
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
    for (const call of calls) this.followCall(call, action);
    if (targets.length === 0) return;
    // What is assigned may now lead to something that is read, or be the outcome of an opt-in.
    const leaks =
      action.essential ||
      calls.some(({ node }) => this.callees.get(node)?.some(({ serves }) => serves) ?? true) ||
      writes.some((write) => !targets.includes(write) && needs.isChangedBy(write, action.statement.from));
    for (const { variable, path } of leaks ? targets : [])
      if ((action.launches && this.outline.setsAttributes) || variable.shape !== 'number')
        needs.add(variable, { path, deep: true }, Infinity);
  }

  private mustRun(action: Action): boolean {
    const { needs } = this;
    const { from } = action.statement;
    if (from >= this.horizon) return false;
    if (action.essential || (action.jump && this.jumpMatters(action))) return true;
    for (const write of action.writes) if (needs.isChangedBy(write, from)) return true;
    for (const { variable, declaration } of action.declared) if (!declaration && this.named.has(variable)) return true;
    for (const call of action.calls) {
      const mayServe = call.args.some((argument) => needs.through(argument, this.afterOf(action)).length > 0);
      if (mayServe && (this.slicesOf(call, action)?.some(({ serves }) => serves) ?? true)) return true;
    }
    return false;
  }

  private isGuard(action: Action): boolean {
    if (action.watched.some((variable) => this.isRelated(variable, 0))) return true;
    return action.calls.some((call) => call.mayGuard && this.guardsOver(call, action));
  }

  private guardsOver(call: SlicedCall, action: Action): boolean {
    const isRelated = ({ reads }: Argument): boolean =>
      reads.some(({ variable }) => variable.shape !== 'data' && this.isRelated(variable, 0));
    if (!call.args.some(isRelated)) return false;
    const tests = (argument: Argument, inputs: readonly Need[]): boolean => {
      const { part } = argument;
      const isRead = part && this.needs.of(part.variable).length > 0;
      return isRead ? this.needs.sharesInput(argument, inputs) : inputs.length > 0 && isRelated(argument);
    };
    const slices = this.slicer.slicesOf(call.overloads, {
      continues: this.horizon > action.statement.from,
      result: false,
      outputs: [],
    });
    return (
      slices?.some(({ guards, inputs }) => guards && call.args.some((one, i) => tests(one, inputs[i] ?? []))) ?? true
    );
  }

  private isRelated(variable: Variable, depth: number): boolean {
    if (this.needs.of(variable).length > 0) return true;
    // A function that only checks its arguments cannot tell which of them size a launch.
    if (this.outline.horizon === 0 && this.outline.parameters.includes(variable)) return true;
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
    if (jump === 'stop') return this.withStops && !this.isBehindBlindTest(action);
    if (this.demand.result) return true;
    let isFollowed = this.last > index;
    for (let outer = loop; outer; outer = outer.loop) isFollowed ||= this.kept[outer.index]!;
    // Leaving out a `return` must not send every path into an `exit`.
    return isFollowed && (this.demand.continues || this.lastCertainStop > index || !this.isBehindBlindTest(action));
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
      this.last = Math.max(this.last, action.index);
      if (action.jump === 'stop' && !action.branch) this.lastCertainStop = Math.max(this.lastCertainStop, action.index);
      this.needs.addReads(action.reads, this.endOf(action));
      for (const variable of action.named) this.named.add(variable);
    }
  }

  private slicesOf(
    { node, overloads, args, resultUsed, receiver }: SlicedCall,
    action: Action,
  ): readonly Slice[] | undefined {
    const continues = this.horizon > node.to;
    const outputs = args.map((argument) =>
      continues || argument.opaque ? this.needs.through(argument, this.afterOf(action)) : [],
    );
    return this.slicer.slicesOf(overloads, {
      continues,
      result: resultUsed && continues && (!receiver || this.needs.of(receiver).length > 0),
      outputs,
    });
  }

  private followCall(call: SlicedCall, action: Action): void {
    const slices = this.slicesOf(call, action);
    const earlier = this.callees.get(call.node);
    if (earlier && slices?.every((slice, i) => slice === earlier[i])) return;
    if (slices) this.callees.set(call.node, slices);
    else this.callees.delete(call.node);
    call.args.forEach((argument, position) => {
      if (!slices) this.needs.addArgument(argument, [{ ...WHOLE, until: Infinity }], this.endOf(action));
      else
        for (const { inputs } of slices) this.needs.addArgument(argument, inputs[position] ?? [], this.endOf(action));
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
