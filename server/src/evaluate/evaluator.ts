import { kept } from '../common/collections';
import type { ConstantQuestion } from '../domain/compile-time';
import { NO_FACTS } from '../domain/facts';
import type { Trace } from '../domain/trace';
import type { Expression, VariableDeclaration } from '../frontend/cpp/ast';
import { textOf } from '../frontend/cpp/locate';
import { numberLiteral } from '../frontend/cpp/lower/host/literals';
import { declareUnit } from '../frontend/cpp/semantics/declare';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import type { Constants, Enumerator, Scope, VariableEntity } from '../frontend/cpp/semantics/scope';
import { type IntType, qualified, type TemplateValue, UNKNOWN } from '../frontend/cpp/semantics/types';
import type { Defined } from '../frontend/cpp/unit';
import type { Site } from '../survey/sites';
import type { Slice } from '../survey/slice/slice';
import { Survey } from '../survey/survey';
import { UnitIndex } from '../survey/unit-index';
import { HELPER_STEPS } from './budgets';
import { Inquiry } from './compile-time/inquiry';
import { runUnit } from './entries/run-unit';
import { fixedValueOf } from './expressions/const-members';
import { constantOn } from './expressions/expressions';
import { enumeratorValue, globalValue } from './expressions/globals';
import { declaredType } from './expressions/static-types';
import { type EvaluatedUnit, Findings } from './findings/findings';
import { type StaticShared, staticSharedOf } from './kernels/static-shared';
import { Machine } from './machine';
import { partOf } from './memory/parts';
import { deviceProperty } from './models/device';
import { findModel } from './models/models';
import { withKnowledge } from './paths/state';
import type { EvaluationRequest } from './request';
import type { Services } from './services';
import { runStatementExpression } from './statements/statements';
import { replay, type Replay } from './summaries/replay';
import { runCall } from './summaries/run-call';
import { useStandIn } from './summaries/stand-ins';
import type { Run, SummaryCache } from './summary-cache';
import { constant, type Int, isKnownInt, lost, type Value } from './values/values';

function literalIn(expression: Expression): Int | undefined {
  const literal = expression.kind === 'number' ? numberLiteral(expression.text) : undefined;
  return literal?.kind === 'integer' ? constant(literal.value, literal.type, expression) : undefined;
}

/** The way into the evaluation of one unit. Other layers see this, and not the machine. */
export class Evaluator implements EvaluatedUnit {
  readonly index: UnitIndex;
  readonly survey: Survey;
  readonly findings = new Findings();
  readonly constantTraces = new Map<number, Map<object, Trace>>();
  readonly constants: Constants & { passingAnswers: number } = {
    passingAnswers: 0,
    valueOf: (expression, scope) => this.constantOf(expression, scope),
    typeOf: (expression, scope) =>
      this.isDeclared ? declaredType(this.m, ...this.m.code.expression(expression).in(scope)) : qualified(UNKNOWN),
    noteFunction: (name) => (this.isDeclared ? this.m : this).findings.coverage.reached.add(name),
  };
  /** No code can run before all names are declared, though the type under an enumeration may ask for a constant. */
  private readonly isDeclared: boolean = false;
  private readonly m: Machine;
  private readonly inquiry: Inquiry | undefined;

  constructor(
    readonly request: EvaluationRequest,
    staticSharedBytesOf: Services['staticSharedBytesOf'],
  ) {
    const { unit, target, answers } = request;
    this.index = new UnitIndex(declareUnit(unit, this.constants), unit.declarations);
    this.survey = new Survey(this.index, unit, target, (name, qualifier) => !!findModel(name, qualifier));
    this.m = new Machine(request, this.survey, this.findings, this.services(staticSharedBytesOf));
    this.inquiry = answers && new Inquiry(this.m, answers);
    this.isDeclared = true;
  }

  private services(staticSharedBytesOf: Services['staticSharedBytesOf']): Services {
    return {
      statics: {
        globalValue: (variable) => globalValue(this.m, variable),
        fixedValueOf: (field) => fixedValueOf(this.m, field),
        deviceProperty: (field, type) => deviceProperty(this.m, field, type),
        isAddressTaken: (variable) => this.survey.globals.isAddressTaken(variable),
      },
      improve: this.request.answers && ((value, node, env) => this.inquiry?.improve(value, node, env)),
      runCall: (invocation, kind) => runCall(this.m, invocation, kind),
      useStandIn: (instance, inputs) => useStandIn(this.m, instance, inputs),
      runStatementExpression: (node, env) => runStatementExpression(this.m, node, env),
      findModel,
      staticSharedBytesOf,
    };
  }

  get summaries(): SummaryCache {
    return this.m.summaries;
  }

  get steps(): number {
    return this.m.steps;
  }

  /** Runs all that leads to a launch, and gives the places of the launches. */
  run(): Site[] {
    return runUnit(this.m);
  }

  replay(
    runs: readonly Run[],
    declaration: Defined,
    sliceFor: (logged: Slice) => Slice | undefined,
  ): Replay | undefined {
    return replay(this.m, runs, declaration, sliceFor);
  }

  /** Does some work while variables have other declarations. */
  withDeclarations<Result>(declarations: ReadonlyMap<VariableEntity, VariableDeclaration>, work: () => Result): Result {
    return this.m.initialValues.withDeclarations(declarations, work);
  }

  /** What a compiler might know of the sizes that are still unknown. */
  questions(): ConstantQuestion[] | undefined {
    const { observations, optInRequests } = this.findings;
    return this.inquiry?.questionsAbout(
      [...observations.flatMap(({ block, shared }) => [...block.axes, shared]), ...optInRequests].flatMap(
        ({ trace }) => trace ?? [],
      ),
      observations.flatMap(({ grid }) => grid.axes.map(({ trace }) => trace)),
      observations.flatMap(({ state }) => state.assumptions.map(({ trace }) => trace)),
    );
  }

  /** For work that belongs to no path and may ask for constants. Undefined if those take too many steps. */
  alone<Result>(work: () => Result): Result | undefined {
    return this.m.apart(() => this.m.within(HELPER_STEPS, work, () => undefined));
  }

  staticSharedOf(kernel: FunctionInstance): StaticShared {
    return this.m.apart(() => staticSharedOf(this.m, kernel));
  }

  enumeratorValue(enumerator: Enumerator): Value {
    return enumeratorValue(this.m, enumerator);
  }

  memberOf(whole: Value, member: string): Value {
    return this.m.apart(() => partOf(this.m, whole, member));
  }

  unknownInt(why: string, type: IntType): Int {
    return this.m.unknownInt(lost('?', why), type);
  }

  private constantOf(expression: Expression, scope: Scope): TemplateValue {
    const known = this.isDeclared ? this.constantOnPath(expression, scope) : literalIn(expression);
    if (!known || !isKnownInt(known)) return { kind: 'unknown', name: textOf(expression) };
    const { trace } = known;
    kept(this.constantTraces, trace.value ?? NaN, () => new Map<object, Trace>()).set(expression, trace);
    return { kind: 'constant', value: known.operand, type: known.type };
  }

  /** In a template whose arguments are not in sight, the path's tests of them may decide it. */
  private constantOnPath(expression: Expression, scope: Scope): Int | undefined {
    const { m } = this;
    const { state } = m;
    const [code, env] = m.code.expression(expression).in(scope);
    const anywhere = constantOn(m, withKnowledge(state, NO_FACTS, state.assumptions), code, env);
    if (anywhere || code.isPlain) return anywhere;
    this.constants.passingAnswers++;
    return state.facts === NO_FACTS ? undefined : constantOn(m, state, code, env);
  }
}
