import { FALSE, not, operation, TRUE, UNKNOWN, type Term } from '../../../../ir/device/terms';
import type { Declaration, Expression, Statement, VariableDeclaration } from '../../ast';
import { declare } from '../../semantics/declare';
import { resolveName, resolveType } from '../../semantics/lookup';
import type { Scope } from '../../semantics/scope';
import { isConstType, lastName, outlastsCall } from '../../semantics/syntax-queries';
import { lower, lowerCondition, lowerValue } from './expressions';
import { giveUp, handOver, mayHideJump } from './give-up';
import { bindConstant, convert, copyOf, initialised } from './initialise';
import type { Lowering } from './lowering';
import { data, forget, isScalar, lend, read, referenceTo, store } from './operands';
import { applyBinary } from './operators';
import { asCompilerKnowsIt, sharedVariable } from './places';

type Of<Kind> = Extract<Statement, { kind: Kind }>;

export function lowerStatements(l: Lowering, statements: readonly (Statement | undefined)[], scope: Scope): void {
  for (const statement of statements) {
    if (!statement) continue;
    l.enter();
    dispatch(l, statement, scope);
    l.leave();
    if (l.hasJumped) return;
  }
}

const nested = (l: Lowering, statement: Statement | undefined, scope: Scope) =>
  l.collect(() => lowerStatements(l, [statement], scope.child()));

function dispatch(l: Lowering, statement: Statement, scope: Scope): void {
  const { frame } = l;
  switch (statement.kind) {
    case 'expression':
      // A name alone does nothing, unless it is a macro that is out of sight.
      if (statement.expression.kind === 'name' && !resolveName(statement.expression, scope)) l.emit({ kind: 'unseen' });
      return void lower(l, statement.expression, scope);
    case 'declarations':
      return statement.declarations.forEach((declaration) => lowerDeclaration(l, declaration, scope));
    case 'block':
      return lowerStatements(l, statement.statements, scope.child());
    case 'if':
      return lowerIf(l, statement, scope.child());
    case 'switch':
      return lowerSwitch(l, statement, scope.child());
    case 'loop':
    case 'range-loop':
      return lowerLoop(l, statement, scope.child());
    case 'return':
      if (statement.value) lowerResult(l, statement.value, scope);
      return l.emit({ kind: 'leave', label: frame.label });
    case 'break':
    case 'continue': {
      const label = statement.kind === 'break' ? frame.breakLabel : frame.continueLabel;
      return l.emit(label === undefined ? { kind: 'unseen' } : { kind: 'leave', label });
    }
    case 'label':
      return;
    default:
      if (mayHideJump(statement)) l.emit({ kind: 'unseen' });
      return giveUp(l, statement, scope);
  }
}

function lowerResult(l: Lowering, expression: Expression, scope: Scope): void {
  const { frame } = l;
  const given = initialised(l, frame.resultType, { kind: 'value', value: expression }, scope, expression);
  const isFirst = frame.returns++ === 0;
  if (frame.resultType.kind !== 'reference') {
    if (isFirst) frame.result = copyOf(l, given, 'result', expression);
    else store(l, frame.result!, given, expression);
  } else if (isFirst) frame.result = referenceTo(l, given);
  else {
    // Which of several references is returned is not followed.
    for (const operand of [given, frame.result!]) {
      lend(l, operand, expression);
      forget(l, operand, true);
    }
    frame.result = data(given.type);
  }
}

function lowerVariable(l: Lowering, declaration: VariableDeclaration, scope: Scope): void {
  const { specifiers, init } = declaration;
  const name = lastName(declaration.name);
  if (specifiers.has('__shared__')) return l.bind(scope, name, sharedVariable(l, declaration, scope, declaration.name));
  const type = resolveType(declaration.type, scope);
  const isFixed = specifiers.has('constexpr') || isConstType(declaration.type);
  if (!isFixed && outlastsCall(declaration)) return l.bind(scope, name, data(type));

  const known =
    specifiers.has('constexpr') && init?.kind === 'value' ? asCompilerKnowsIt(init.value, scope) : undefined;
  const given = known ? convert(l, known, type, declaration) : initialised(l, type, init, scope, declaration);
  if (isFixed && bindConstant(scope, name, given)) return;
  if (isFixed && given.kind !== 'object' && isScalar(given.type)) l.bind(scope, name, referenceTo(l, read(l, given)));
  else if (type.kind === 'reference' || type.kind === 'array') l.bind(scope, name, referenceTo(l, given));
  else l.bind(scope, name, copyOf(l, given, name, declaration));
}

function lowerDeclaration(l: Lowering, declaration: Declaration, scope: Scope): void {
  if (declaration.kind === 'variable') lowerVariable(l, declaration, scope);
  else if (declaration.kind === 'bindings') {
    if (declaration.value) handOver(l, lower(l, declaration.value, scope), declaration);
    for (const { text } of declaration.names) l.bind(scope, text, data());
  } else if (declaration.kind === 'unparsed') dispatch(l, declaration, scope);
  else if (declaration.kind !== 'function') declare(declaration, scope);
}

function lowerIf(l: Lowering, { init, condition, then, otherwise, constexpr }: Of<'if'>, scope: Scope): void {
  lowerStatements(l, [init], scope);
  const test =
    (constexpr ? asCompilerKnowsIt(condition, scope)?.term : undefined) ?? lowerCondition(l, condition, scope);
  if (test.kind === 'constant') return lowerStatements(l, [test.value === 0 ? otherwise : then], scope);
  l.emit({ kind: 'if', condition: test, then: nested(l, then, scope), otherwise: nested(l, otherwise, scope) });
}

/** Each run of statements is entered from the one before it, or at its label. */
function lowerSwitch(l: Lowering, { init, condition, statements }: Of<'switch'>, scope: Scope): void {
  const { frame } = l;
  const { breakLabel } = frame;
  lowerStatements(l, [init], scope);
  const subject = lowerValue(l, condition, scope);
  const tests = new Map<Statement, Term>();
  for (const label of statements)
    if (label.kind === 'case' && label.value)
      tests.set(label, l.pinned(applyBinary('==', subject, lowerValue(l, label.value, scope)).term));
  const matchesNone = not([...tests.values()].reduce((a, b) => operation('or', a, b), FALSE));

  const label = (frame.breakLabel = l.newLabel());
  const body = l.collect(() => {
    let isEntered = FALSE;
    for (let from = 0, to = 1; from < statements.length; from = to++) {
      while (to < statements.length && statements[to]!.kind !== 'case') to++;
      if (statements[from]!.kind !== 'case') continue;
      isEntered = operation('or', isEntered, tests.get(statements[from]!) ?? matchesNone);
      if (isEntered.kind === 'constant' && isEntered.value === 0) continue;
      const then = l.collect(() => lowerStatements(l, statements.slice(from + 1, to), scope));
      l.emit({ kind: 'if', condition: isEntered, then, otherwise: [] });
      if (then.at(-1)?.kind === 'leave') isEntered = FALSE;
    }
  });
  frame.breakLabel = breakLabel;
  l.emit({ kind: 'block', label, body });
}

function lowerLoop(l: Lowering, loop: Of<'loop' | 'range-loop'>, scope: Scope): void {
  const { frame } = l;
  const { breakLabel, continueLabel } = frame;
  const [label, next] = [l.newLabel(), l.newLabel()];
  const isCounted = loop.kind === 'loop';
  if (isCounted) lowerStatements(l, [loop.init], scope);
  else {
    handOver(l, lower(l, loop.range, scope), loop.range);
    const { variable } = loop;
    for (const name of variable.kind === 'variable'
      ? [lastName(variable.name)]
      : variable.names.map(({ text }) => text))
      l.bind(scope, name, data());
  }
  const test = (): void => {
    const goesOn = !isCounted ? UNKNOWN : loop.condition ? lowerCondition(l, loop.condition, scope) : TRUE;
    l.emit({ kind: 'if', condition: goesOn, then: [], otherwise: [{ kind: 'leave', label }] });
  };

  Object.assign(frame, { breakLabel: label, continueLabel: next });
  const body = l.collect(() => {
    if (!isCounted || !loop.bodyFirst) test();
    l.emit({ kind: 'block', label: next, body: nested(l, loop.body, scope) });
    if (isCounted && loop.step) lower(l, loop.step, scope);
    if (isCounted && loop.bodyFirst) test();
  });
  Object.assign(frame, { breakLabel, continueLabel });
  l.emit({ kind: 'loop', label, body });
}
