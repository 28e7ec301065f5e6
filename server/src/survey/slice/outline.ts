import type {
  Body,
  Declaration,
  Expression,
  FunctionDeclaration,
  Statement,
  VariableDeclaration,
} from '../../frontend/cpp/ast';
import { isConstant, lastName, mentionsOf, outlastsCall } from '../../frontend/cpp/semantics/syntax-queries';
import { allocatesOnDevice } from '../../library/names';
import { Survey } from '../survey';
import { actsOnOperands } from '../writes';
import { Action, type Outline } from './actions';
import { isBlind } from './blind';
import { isPointer, type Variable } from './parts';
import { Use, Uses } from './uses';
import { Variables } from './variables';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

const isAlwaysTrue = (condition: Expression | undefined): boolean =>
  !condition ||
  (condition.kind === 'boolean' ? condition.value : condition.kind === 'number' && condition.text !== '0');

/** Whether an unknown of the written type stands in for the variable, with nothing evaluated. */
function hasEvidentType({ type, specifiers }: VariableDeclaration): boolean {
  let inner = type;
  while (inner.kind === 'const-type' || inner.kind === 'pointer-type') inner = inner.inner;
  if (specifiers.size > 0 && !(specifiers.size === 1 && specifiers.has('constexpr'))) return false;
  return inner.kind === 'named-type'
    ? inner.name.parts.every(({ args }) => !args)
    : inner.kind === 'builtin-type' && inner.name !== 'auto';
}

class Outliner {
  readonly actions: Action[] = [];
  readonly uses: Uses;
  hasGoto = false;
  private stops = 0;

  constructor(
    private readonly survey: Survey,
    private readonly variables: Variables,
  ) {
    this.uses = new Uses(survey, variables);
  }

  private open(statement: Statement, parent: Action | undefined): Action {
    const kind = parent?.statement.kind;
    const isLoop = kind === 'loop' || kind === 'range-loop' || kind === 'switch';
    const branch = kind === 'if' ? parent : parent?.branch;
    const action = new Action(this.actions.length, statement, parent, branch, isLoop ? parent : parent?.loop);
    this.actions.push(action);
    this.variables.position = statement.from;
    this.uses.begin(action);
    return action;
  }

  private close({ parent, effect, mayThrow, jump }: Action): void {
    if (jump) this.stops++;
    if (!parent) return;
    if (effect > parent.effect) parent.effect = effect;
    parent.mayThrow ||= mayThrow;
  }

  private addNested(statement: Statement, parent: Action): void {
    const scope = this.variables.openScope();
    this.add(statement, parent);
    this.variables.closeScope(scope);
  }

  add(statement: Statement, parent: Action | undefined): void {
    const { uses, variables } = this;
    const scope = variables.openScope();
    if (statement.kind === 'if') this.addIf(statement, parent);
    else {
      const action = this.open(statement, parent);
      const { horizon } = uses;
      this.addParts(statement, action);
      // A launch in a loop comes after all the rest of the loop.
      if (uses.horizon > horizon && (statement.kind === 'loop' || statement.kind === 'range-loop'))
        uses.matterUpTo(statement.to);
      this.close(action);
    }
    if (statement.kind !== 'declarations') variables.closeScope(scope);
  }

  private addParts(statement: Exclude<Statement, Of<'if'>>, action: Action): void {
    const { uses, variables } = this;
    switch (statement.kind) {
      case 'expression':
        return this.addExpression(statement.expression, action);
      case 'declarations':
        for (const declaration of statement.declarations) this.addDeclaration(declaration, action);
        return;
      case 'block':
        for (const inner of statement.statements) this.add(inner, action);
        return;
      case 'switch':
        this.addHead(statement.init, statement.condition, action);
        for (const inner of statement.statements) this.add(inner, action);
        return;
      case 'loop':
        return this.addLoop(statement, action);
      case 'range-loop': {
        const { variable, range } = statement;
        const isCopy = variable.kind === 'variable' && variables.shapeOf(variable.type) === 'number';
        uses.visit(range, isCopy ? Use.Operand : Use.Place);
        this.addDeclaration(variable, action);
        return this.addNested(statement.body, action);
      }
      case 'try':
        this.add(statement.body, action);
        for (const { parameter, body } of statement.handlers) {
          const scope = variables.openScope();
          if (parameter?.name) variables.declare(parameter.name.text, 'object');
          this.add(body, action);
          variables.closeScope(scope);
        }
        return;
      case 'return':
        if (statement.value) uses.visit(statement.value, this.resultUse);
        action.essential ||= action.jump !== undefined;
        action.jump = 'return';
        return;
      case 'goto':
        action.essential = this.hasGoto = true;
        return uses.matterUpTo(Infinity);
      case 'case':
        if (statement.value) uses.visit(statement.value, Use.Operand);
        action.jump = 'local';
        return;
      case 'break':
      case 'continue':
        action.jump = 'local';
        return;
      case 'label':
        action.essential = true;
        return;
      case 'unparsed':
        return uses.giveUpOn(statement);
    }
  }

  resultUse = Use.Place;

  private addHead(init: Statement | undefined, condition: Expression | undefined, action: Action): void {
    if (init) this.add(init, action);
    this.uses.begin(action);
    if (condition) this.uses.visitCondition(condition);
  }

  private addLoop({ init, condition, step, body }: Of<'loop'>, action: Action): void {
    this.addHead(init, condition, action);
    if (step) this.uses.visitAlone(step);
    if (isAlwaysTrue(condition)) action.jump = 'stop';
    this.addNested(body, action);
  }

  /** Walks an `else if` chain in a loop, since it may be thousands of arms long. */
  private addIf(first: Of<'if'>, outer: Action | undefined): void {
    const arms: { action: Action; stopsBefore: number; stopsAfter: number }[] = [];
    let parent = outer;
    let statement: Statement | undefined = first;
    for (; statement?.kind === 'if'; statement = statement.otherwise) {
      const action = (parent = this.open(statement, parent));
      this.addHead(statement.init, statement.condition, action);
      action.blind = isBlind(statement.condition, this.variables, this.survey);
      const stopsBefore = this.stops;
      this.addNested(statement.then, action);
      arms.push({ action, stopsBefore, stopsAfter: this.stops });
    }
    if (statement) this.addNested(statement, parent!);
    for (const { action, stopsBefore, stopsAfter } of arms.reverse()) {
      // If both arms stop, the program does whichever is taken.
      if (stopsAfter > stopsBefore && this.stops > stopsAfter) action.blind = false;
      this.close(action);
    }
  }

  private addExpression(expression: Expression, action: Action): void {
    const { variables, survey } = this;
    const isAssertion = expression.kind === 'conditional' && isBlind(expression.condition, variables, survey);
    this.uses.visitAlone(expression);
    if (actsOnOperands(expression)) this.uses.giveUpOn(expression);
    if (isAssertion && expression.then.kind === 'cast') action.jump = undefined;
    const isAssignment = expression.kind === 'assign' && expression.target.kind === 'name' && !expression.operator;
    if (isAssignment) this.noteValue(variables.findName(expression.target), expression.value, action);
    if (expression.kind === 'assign' && expression.target.kind === 'name')
      noteReceiver(variables.findName(expression.target), expression.value, action);
    if (!mentionsAllocation(expression)) return;
    for (const { variable, path, handedOut } of action.writes)
      if (isPointer(variable.shape) && path.length === 0 && !handedOut) this.setBlind(variable, action);
  }

  private noteValue(variable: Variable, value: Expression, action: Action): void {
    if (isBlind(value, this.variables, this.survey)) this.setBlind(variable, action);
  }

  private setBlind(variable: Variable, { parent }: Action): void {
    if (parent?.statement.kind === 'block') this.variables.setBlind(variable, parent.statement.to);
  }

  private addDeclaration(declaration: Declaration, action: Action): void {
    const { uses, variables } = this;
    if (declaration.kind === 'bindings') {
      if (declaration.value) uses.visit(declaration.value, Use.Place);
      for (const { text } of declaration.names) this.addTarget(variables.declare(text, 'reference'), undefined, action);
    } else if (declaration.kind === 'variable') this.addVariable(declaration, action);
    else if (declaration.kind === 'unparsed' || declaration.kind === 'record') uses.giveUpOn(declaration);
    else if (declaration.kind === 'function') {
      if (declaration.body) uses.giveUpOn(declaration);
    } else {
      action.essential = true;
      uses.readNamesIn(declaration);
      if (declaration.kind === 'alias') variables.declare(declaration.name, 'object');
    }
  }

  private addVariable(declaration: VariableDeclaration, action: Action): void {
    const { uses, variables } = this;
    const { type, init } = declaration;
    const firstNamed = action.named.length;
    uses.visitType(type);
    uses.initialise(type, init);
    const constant = isConstant(declaration);
    const lasts = !constant && outlastsCall(declaration);
    const variable = variables.declare(lastName(declaration.name), variables.shapeOf(type), constant, lasts);
    for (let i = firstNamed; i < action.named.length; i++) variable.sources.push(action.named[i]!);
    this.addTarget(variable, hasEvidentType(declaration) ? declaration : undefined, action);
    if (init?.kind !== 'value') return;
    this.noteValue(variable, init.value, action);
    noteReceiver(variable, init.value, action);
    // Running it would give no more than the unknown that stands in for it.
    if (variable.shape === 'data' && hasEvidentType(declaration) && this.isOffsetIntoData(init.value))
      action.writes.pop();
  }

  private isOffsetIntoData(value: Expression): boolean {
    let base = value;
    while (base.kind === 'binary' && base.operator === '+') base = base.left;
    return base !== value && base.kind === 'member' && this.survey.slicer.shapes.ofField(base.member.name) === 'data';
  }

  private addTarget(variable: Variable, declaration: VariableDeclaration | undefined, action: Action): void {
    const write = { variable, path: [], handedOut: false };
    action.declared.push({ variable, declaration });
    action.writes.push(write);
    action.targets.push(write);
  }
}

function noteReceiver(variable: Variable, value: Expression, { calls }: Action): void {
  const call = calls.at(-1);
  if (call?.node === value && variable.shape === 'number' && !variable.outer) call.receiver = variable;
}

const mentionsAllocation = (expression: Expression): boolean =>
  expression.kind === 'call' && [...mentionsOf(expression)].some(allocatesOnDevice);

export function outlineOf(survey: Survey, declaration: FunctionDeclaration, body: Body, hasObject: boolean): Outline {
  const variables = new Variables(survey.index, survey.slicer.shapes, declaration, hasObject);
  const parameters = declaration.parameters.map(({ name, type, pack }) => {
    const decayed = type.kind === 'array-type' ? ({ kind: 'pointer-type', inner: type.inner } as const) : type;
    const shape = pack ? 'reference' : variables.shapeOf(decayed);
    return name && variables.declare(name.text, shape === 'array' ? 'pointer' : shape);
  });
  const outliner = new Outliner(survey, variables);
  if (declaration.result && variables.shapeOf(declaration.result) === 'number') outliner.resultUse = Use.Operand;
  outliner.add(body.block(), undefined);
  const root = outliner.actions[0]!;
  outliner.uses.begin(root);
  for (const { init } of declaration.memberInits) outliner.uses.initialise({ kind: 'unknown-type' }, init);
  // The program's answer to a refused opt-in may come at any later point.
  const setsAttributes = survey.index.setsAttributes(body);
  const horizon = setsAttributes ? Infinity : outliner.uses.horizon;
  return {
    actions: outliner.actions,
    variables: variables.all,
    parameters,
    horizon,
    hasGoto: outliner.hasGoto,
    setsAttributes,
  };
}
