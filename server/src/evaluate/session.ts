import { formatCount } from '../gpu/format';
import type { Token, TokenRange } from '../source/token';
import type { Trace } from '../domain/trace';
import type { Call, Declaration, Expression, VariableDeclaration } from '../frontend/cpp/ast';
import { spanOf, textOf } from '../frontend/cpp/locate';
import { declareUnit } from '../frontend/cpp/semantics/declare';
import { keyOfInstance } from '../frontend/cpp/semantics/identity';
import { typeOfEntity } from '../frontend/cpp/semantics/lookup';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import type { Constants, Scope, VariableEntity } from '../frontend/cpp/semantics/scope';
import { type Type, UNKNOWN } from '../frontend/cpp/semantics/types';
import { lookUp } from '../frontend/cpp/semantics/visibility';
import type { SyntaxNote, Unit } from '../frontend/cpp/unit';
import { Survey } from '../survey/survey';
import { whyUndeclared } from '../survey/undeclared';
import { UnitIndex } from '../survey/unit-index';
import { CallHistory } from './calls/call-history';
import { Inquiry } from './compile-time/inquiry';
import { Coverage } from './coverage';
import { constantOn } from './expressions/expressions';
import { declaredType } from './expressions/static-types';
import type { Observation } from './launching/observations';
import type { OptInRequest } from './launching/opt-in-requests';
import { Machine } from './machine';
import { Verdicts } from './marks/verdicts';
import { Globals } from './memory/globals';
import { findModel } from './models/models';
import type { EvaluationRequest } from './request';
import type { RunLog } from './run-log';
import { ConstantFormulas } from './values/constant-formulas';

function constantsOf(m: Machine): Constants {
  return {
    valueOf(expression, scope) {
      const known = constantOn(m, m.state, expression, scope);
      if (known) m.session.noteConstant(expression, known.trace);
      return known
        ? { kind: 'constant', value: known.operand, type: known.type }
        : { kind: 'unknown', name: textOf(expression) };
    },
    typeOf: (expression, scope) => declaredType(m, expression, scope),
    noteFunction: (name) => m.session.coverage.reached.add(name),
  };
}

/** One evaluation of one unit: all that outlasts a path. */
export abstract class Session {
  readonly machine: Machine;
  readonly constants: Constants;
  readonly index: UnitIndex;
  readonly survey: Survey;
  readonly dim3: Type;
  readonly inquiry: Inquiry | undefined;
  coverage = new Coverage();
  readonly globals = new Globals();
  readonly constantFormulas = new ConstantFormulas();
  calls = new CallHistory();
  optInRequests: OptInRequest[] = [];
  observations: Observation[] = [];
  /** The calls out of sight that are taken to launch. */
  readonly guessedLaunches = new Map<Call, { kernel: Expression; owner: Declaration | undefined }>();
  /** By value, the expressions that name lookup has had evaluated, such as the arguments of templates. */
  readonly constantTraces = new Map<number, Map<object, Trace>>();
  notes = new Map<TokenRange, SyntaxNote>();
  /** The unknowns and the named constants of which the host takes a remainder. */
  remainders = new Set<object>();
  verdicts = new Verdicts();
  globalEscaped = false;
  loopChanges = new Map<TokenRange, Set<Token>>();
  /** Set while runs are kept for repeating. */
  runLog: RunLog | undefined;
  /** The entry point that is running. */
  entry: Observation['entry'] = { kind: 'root', uncalled: false };
  private readonly undeclared = new Map<string, string>();
  private readonly statics = new Map<VariableDeclaration, Map<string, VariableEntity>>();

  constructor(readonly request: EvaluationRequest) {
    this.machine = new Machine(this, request.target);
    this.inquiry = request.answers && new Inquiry(this.machine, request.answers);
    this.constants = constantsOf(this.machine);
    const global: Scope = declareUnit(request.unit, this.constants);
    this.index = new UnitIndex(global, request.unit.declarations);
    this.survey = new Survey(this.index, request.target, (name, qualifier) => !!findModel(name, qualifier));
    const dim3 = lookUp('dim3', global.parent ?? global);
    this.dim3 = (dim3 && typeOfEntity(dim3)) ?? UNKNOWN;
  }

  /** It decides whether the GPU accepts an opt-in. */
  abstract staticSharedBytesOf(kernel: FunctionInstance): number;

  noteConstant(expression: Expression, trace: Trace): void {
    const traces = this.constantTraces.get(trace.value ?? NaN) ?? new Map<object, Trace>();
    this.constantTraces.set(trace.value ?? NaN, traces.set(expression, trace));
  }

  /** The variables that a loop has been seen to change. */
  changedBy(loop: TokenRange): Set<Token> {
    let changed = this.loopChanges.get(loop);
    if (!changed) this.loopChanges.set(loop, (changed = new Set()));
    return changed;
  }

  notDeclared(name: string): string {
    const why = this.undeclared.get(name) ?? whyUndeclared(name, this.request.unit);
    this.undeclared.set(name, why);
    return why;
  }

  /** Whether all that `notDeclared` has said is true of another version of the unit too. */
  explainsAlike(unit: Unit): boolean {
    return [...this.undeclared].every(([name, why]) => whyUndeclared(name, unit) === why);
  }

  /** Only code that launches earns a note; elsewhere the unknown values say why. */
  outOfBudget(code: TokenRange, subject: string, steps: number): void {
    if (!this.index.launches(code)) return;
    const message = `${subject} was cut short at the evaluation limit of ${formatCount(steps)} steps, so some of its launch sizes are unknown.`;
    this.notes.set(code, { span: spanOf(code), message });
  }

  staticLocal(
    declaration: VariableDeclaration,
    owner: FunctionInstance | undefined,
    create: () => VariableEntity,
  ): VariableEntity {
    const instances = this.statics.get(declaration) ?? new Map<string, VariableEntity>();
    const key = owner ? keyOfInstance(owner) : '';
    const entity = instances.get(key) ?? create();
    this.statics.set(declaration, instances.set(key, entity));
    return entity;
  }
}
