import type { Observation } from '../../evaluate/findings/observation';
import type { Body, Statement } from '../../frontend/cpp/ast';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { descendantsOf, type SyntaxNode } from '../../frontend/cpp/semantics/walk';
import { expectsThrow } from '../../library/assertions';
import { contains, type TokenRange } from '../../source/token';
import type { UnitIndex } from '../../survey/unit-index';
import { isTruthy, type Status, StatusReader } from './status-reader';

/** How a statement ends. `stop` ends the program badly, and `exit` well. */
export type Flow = 'next' | 'break' | 'continue' | 'return' | 'throw' | 'stop' | 'exit';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

const MAX_STEPS = 2000;

/**
 * Follows the code after a launch, up through its callers, once the launch has failed or once it has started. Only the
 * tests of its status are decided. Of any other test both sides are passed through, and their jumps are not taken.
 */
export class Sequel {
  /** The statements that hold no others, as far as they were passed. */
  readonly passed = new Set<Statement>();
  /** For each loop around the launch that was not abandoned, whether its condition held. */
  readonly loops = new Map<Statement, boolean | undefined>();
  readonly reader: StatusReader;
  /** A `goto` led back to before the launch. */
  retries = false;
  /** A test's macro took what was thrown for a pass. */
  isCaughtByTest = false;
  readonly end: Flow;
  /** What the function that was left last returned. */
  result: Status;
  /** Whether that is a value of the program's own, and no status. */
  private returnsValue = false;
  /** Until it is reached, the launch or the call that leads to it. */
  private start: TokenRange | undefined;
  private body: Body | undefined;
  private steps = 0;

  constructor(index: UnitIndex, { node, frame }: Observation, failed: boolean) {
    this.reader = new StatusReader(index, failed, (body) => this.runCallee(body));
    this.result = node.kind === 'call' ? (failed ? 'error' : 'success') : undefined;
    let flow: Flow = 'next';
    let start: TokenRange | undefined = node;
    for (let current = frame; current && start && flow !== 'stop' && flow !== 'exit'; current = current.caller) {
      this.reader.resumeAt(start, this.result, flow === 'throw');
      [this.start, this.body, this.result] = [start, current.body, undefined];
      flow = this.run(current.body.block());
      const isMain = lastName(current.instance.declaration.name) === 'main';
      if (isMain && flow === 'return' && isTruthy(this.result)) flow = 'stop';
      start = current.call;
    }
    this.end = flow === 'throw' ? 'stop' : flow;
  }

  private runCallee(body: Body): { flow: Flow; result: Status } {
    const { start, result, returnsValue } = this;
    this.start = this.result = undefined;
    const outcome = { flow: this.run(body.block()), result: this.result };
    Object.assign(this, { start, result, returnsValue });
    return outcome;
  }

  private holdsStart(node: SyntaxNode | undefined): boolean {
    return !!node && !!this.start && contains(node, this.start);
  }

  private read(node: SyntaxNode | undefined): Status {
    if (!node || (this.start && !this.holdsStart(node))) return undefined;
    const { start } = this;
    this.start = undefined;
    const status = this.reader.read(node);
    const isExpected = (call: SyntaxNode): boolean =>
      call.kind === 'call' && call.callee.kind === 'name' && expectsThrow(lastName(call.callee));
    this.isCaughtByTest ||= !!start && descendantsOf(node, (inner) => contains(inner, start)).some(isExpected);
    return status;
  }

  private run(statement: Statement | undefined): Flow {
    if (!statement || (this.start && !this.holdsStart(statement)) || this.steps++ > MAX_STEPS) return 'next';
    switch (statement.kind) {
      case 'block':
        return this.runAll(statement.statements);
      case 'if':
        return this.runIf(statement);
      case 'switch':
        return this.runSwitch(statement);
      case 'loop':
      case 'range-loop':
        return this.runLoop(statement);
      case 'try': {
        const flow = this.run(statement.body);
        const handler = statement.handlers.find(({ body }) => flow === 'throw' || this.holdsStart(body));
        return handler ? this.run(handler.body) : flow;
      }
      default:
        return this.runSimple(statement);
    }
  }

  private runAll(statements: readonly Statement[]): Flow {
    for (const statement of statements) {
      const flow = this.run(statement);
      if (flow !== 'next') return flow;
    }
    return 'next';
  }

  private runSimple(statement: Statement): Flow {
    this.passed.add(statement);
    const status = this.read(statement);
    const abrupt = this.reader.takeAbruptEnd();
    if (abrupt) return abrupt;
    if (statement.kind === 'break' || statement.kind === 'continue') return statement.kind;
    if (statement.kind !== 'return' && statement.kind !== 'goto') return 'next';
    this.retries ||= statement.kind === 'goto' && this.leadsBack(statement);
    this.result = status;
    this.returnsValue = statement.kind === 'return' && statement.value !== undefined && status === undefined;
    return 'return';
  }

  private leadsBack({ label, tokens, from }: Of<'goto'>): boolean {
    const earlier = this.body?.tokens === tokens ? tokens.slice(this.body.from, from) : [];
    return earlier.some(({ text }, at) => text === label && earlier[at + 1]?.text === ':');
  }

  private runIf(statement: Of<'if'>): Flow {
    const { init, condition, then, otherwise } = statement;
    const inArm = [then, otherwise].find((arm) => this.holdsStart(arm));
    if (inArm) return this.run(inArm);
    const before = this.run(init);
    const truth = isTruthy(this.read(condition));
    const abrupt = before === 'next' ? this.reader.takeAbruptEnd() : before;
    if (abrupt) return abrupt;
    if (truth !== undefined) return this.run(truth ? then : otherwise);
    const [one, other] = [this.run(then), this.run(otherwise)];
    this.result = undefined;
    return one === other ? one : 'next';
  }

  private runSwitch({ init, condition, statements }: Of<'switch'>): Flow {
    this.run(init);
    const status = this.read(condition);
    const labels = statements.filter((one) => one.kind === 'case');
    const label =
      status === undefined
        ? undefined
        : (labels.find(({ value }) => value && isTruthy(this.reader.read(value)) === isTruthy(status)) ??
          labels.find(({ value }) => !value));
    const flow = this.start || label ? this.runAll(statements.slice(label ? statements.indexOf(label) : 0)) : 'next';
    return flow === 'break' ? 'next' : flow;
  }

  private runLoop(loop: Of<'loop' | 'range-loop'>): Flow {
    const condition = loop.kind === 'loop' ? loop.condition : undefined;
    const runsOnce =
      loop.kind === 'loop' &&
      loop.bodyFirst &&
      (condition?.kind === 'boolean' ? !condition.value : condition?.kind === 'number' && condition.text === '0');
    const isAround = this.start !== undefined;
    const first = loop.kind === 'loop' && loop.bodyFirst ? undefined : isTruthy(this.read(condition));
    if (isAround && !this.holdsStart(loop.body)) this.start = undefined;
    const flow = first === false ? 'break' : this.run(loop.body);
    const goesRound = flow === 'next' || flow === 'continue';
    if (runsOnce) return goesRound || flow === 'break' ? 'next' : flow;
    if (!isAround) return first && !goesRound && flow !== 'break' ? flow : 'next';
    // A probe may return the last size that worked.
    if (goesRound || flow === 'break' || (flow === 'return' && this.returnsValue))
      this.loops.set(loop, goesRound ? (first ?? isTruthy(condition && this.reader.peek(condition))) : false);
    // What follows may well be another try's status.
    this.reader.forgetStatuses();
    return goesRound || flow === 'break' ? 'next' : flow;
  }
}
