import { constant, not, operation, type Term, UNKNOWN, valueOf } from '../../../ir/device/terms';
import {
  type Block,
  type Expression,
  type FunctionDefinition,
  lastName,
  spanOf,
  type Statement,
  type StatementOf,
} from '../ast';
import { accessElement } from './arrays';
import { itemAt, lower, lowerCondition, termOf } from './expressions';
import { DATA, type Frame, Lowering, type Operand, value } from './lowering';
import type { Globals } from './meanings';

function countAssignments(block: Block, counts: Map<string, number>): void {
  const count = (target: Expression, times: number): void => {
    if (target.kind === 'name') counts.set(target.name, (counts.get(target.name) ?? 0) + times);
    else if ('items' in target) for (const item of target.items) count(item, times);
  };
  for (const one of block) {
    if (one.kind === 'assign') for (const target of one.targets) count(target, 1);
    if (one.kind === 'update' || one.kind === 'for') count(one.target, 2);
    for (const inner of ['then' in one && one.then, 'body' in one && one.body, 'otherwise' in one && one.otherwise])
      if (inner) countAssignments(inner, counts);
  }
}

function store(l: Lowering, target: Expression, given: Operand): void {
  const { once, locals } = l.frame;
  if ('items' in target) return target.items.forEach((item, i) => store(l, item, itemAt(given, i)));
  if (target.kind === 'subscript') {
    if (given.kind === 'array') l.lend(given, target);
    return void accessElement(l, lower(l, target.object), target.index, 'write', target);
  }
  if (target.kind === 'attribute' && target.object.kind === 'subscript') return store(l, target.object, DATA);
  if (target.kind !== 'name') return l.emit({ kind: 'unseen' });
  if (once.has(target.name)) return void locals.set(target.name, l.pinned(given, target.name));
  const own = locals.get(target.name);
  if (given.kind === 'array' || given.kind === 'tuple') l.lend(given, target);
  if (own?.kind === 'value' && own.term.kind === 'variable')
    l.emit({ kind: 'assign', variable: own.term, value: termOf(given) });
}

function lowerLoop(
  l: Lowering,
  { body, otherwise }: StatementOf<'for' | 'while'>,
  begin: () => Term,
  advance?: () => void,
): void {
  const { frame } = l;
  const { breakLabel, continueLabel } = frame;
  const [label, next] = [l.newLabel(), l.newLabel()];
  Object.assign(frame, { breakLabel: label, continueLabel: next });
  const round = l.collect(() => {
    l.emit({ kind: 'if', condition: begin(), then: [], otherwise: [{ kind: 'leave', label }] });
    l.emit({ kind: 'block', label: next, body: l.collect(() => lowerBlock(l, body)) });
    advance?.();
  });
  Object.assign(frame, { breakLabel, continueLabel });
  l.emit({ kind: 'loop', label, body: round });
  if (otherwise.length > 0)
    l.emit({ kind: 'if', condition: UNKNOWN, then: l.collect(() => lowerBlock(l, otherwise)), otherwise: [] });
}

function lowerFor(l: Lowering, loop: StatementOf<'for'>): void {
  const { target, iterable } = loop;
  const callee = iterable.kind === 'call' ? lower(l, iterable.callee) : undefined;
  if (iterable.kind !== 'call' || callee?.kind !== 'library' || callee.role !== 'range') {
    l.lend(lower(l, iterable), iterable);
    return lowerLoop(l, loop, () => (store(l, target, DATA), UNKNOWN));
  }
  const given = iterable.args.map((one) => termOf(l.pinned(lower(l, one.value))));
  const [start = UNKNOWN, stop = UNKNOWN, step = constant(1)] = given.length === 1 ? [constant(0), ...given] : given;
  const counter = l.newVariable(lastName(target), start);
  const goesOn =
    (valueOf(step) ?? 1) < 0
      ? not(operation('<=', counter, stop, spanOf(iterable)))
      : operation('<', counter, stop, spanOf(iterable));
  const advance = (): void => l.emit({ kind: 'assign', variable: counter, value: operation('+', counter, step) });
  lowerLoop(l, loop, () => (store(l, target, value(counter)), goesOn), advance);
}

function lowerStatement(l: Lowering, statement: Statement): void {
  const { frame } = l;
  switch (statement.kind) {
    case 'expression':
      return void lower(l, statement.value);
    case 'assign': {
      const given = statement.value && lower(l, statement.value, lastName(statement.targets[0]!));
      return (
        given &&
        statement.targets.forEach((target) => store(l, target, given.kind === 'tuple' ? l.pinned(given) : given))
      );
    }
    case 'update': {
      const { target, value: sum } = statement;
      if (target.kind !== 'subscript') return store(l, target, lower(l, sum));
      lower(l, sum.right);
      return void accessElement(l, lower(l, target.object), target.index, 'update', target);
    }
    case 'if': {
      const condition = lowerCondition(l, statement.condition);
      if (condition.kind === 'constant')
        return lowerBlock(l, condition.value === 0 ? statement.otherwise : statement.then);
      const [then, otherwise] = [statement.then, statement.otherwise].map((block) =>
        l.collect(() => lowerBlock(l, block)),
      );
      return l.emit({ kind: 'if', condition, then: then!, otherwise: otherwise! });
    }
    case 'for':
      return lowerFor(l, statement);
    case 'while':
      return lowerLoop(l, statement, () => lowerCondition(l, statement.condition));
    case 'return': {
      const given = statement.value ? lower(l, statement.value) : DATA;
      const isLast = statement === frame.definition.body.at(-1) && frame.returned === undefined;
      frame.returned = isLast && given.kind === 'tuple' ? l.pinned(given) : value(frame.result);
      if (given.kind === 'array') l.lend(given, statement);
      l.emit({ kind: 'assign', variable: frame.result, value: termOf(given) });
      return l.emit({ kind: 'leave', label: frame.label });
    }
    case 'break':
    case 'continue':
      return l.emit({
        kind: 'leave',
        label: (statement.kind === 'break' ? frame.breakLabel : frame.continueLabel) ?? frame.label,
      });
    case 'raise':
      return l.emit({ kind: 'leave', label: 0 });
    // Numba compiles an assertion only for debugging.
    case 'assert':
      return;
    default:
      l.sharedDoubt ??= 'part of the kernel is not followed';
      return l.emit({ kind: 'unseen' });
  }
}

const lowerBlock = (l: Lowering, block: Block): void => block.forEach((statement) => lowerStatement(l, statement));

/** Writes a function out, and gives its result. */
export function lowerBody(
  l: Lowering,
  definition: FunctionDefinition,
  globals: Globals,
  args: readonly Operand[],
): Operand {
  const { parameters, outline, body } = definition;
  const counts = new Map(parameters.map(({ name }) => [name, 1]));
  countAssignments(body, counts);
  const once = new Set([...outline.bound].filter((name) => counts.get(name) === 1));
  const locals = new Map(
    [...outline.bound].filter((name) => !once.has(name)).map((name) => [name, value(l.newVariable(name))]),
  );
  const caller = l.frame;
  const frame: Frame = (l.frame = {
    definition,
    globals,
    caller,
    label: l.newLabel(),
    once,
    locals,
    result: l.newVariable('result'),
  });
  const written = l.collect(() => {
    parameters.forEach(({ name, span }, i) => store(l, { kind: 'name', name, ...span }, args[i] ?? DATA));
    lowerBlock(l, body);
  });
  l.frame = caller;
  l.emit({ kind: 'block', label: frame.label, body: written });
  return frame.returned ?? DATA;
}
