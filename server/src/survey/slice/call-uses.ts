import { isComparison } from '../../domain/comparisons';
import type { Call, Expression, FunctionDeclaration, LaunchExpression, Name, Parameter } from '../../frontend/cpp/ast';
import { isConstType, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import { Effect } from '../../ir/host/statements';
import { describeLibraryCall, isCheckName, mayFillLocals, takesByValue, writesRun } from '../../library/signatures';
import { isSmall } from '../relevance';
import { parameterAt, recipientOf, writesArgument } from '../written-parameters';
import type { Argument } from './actions';
import { isBlind } from './blind';
import type { Callee } from './callees';
import { isPointer } from './parts';
import { Use, type Uses } from './uses';

const MAX_SLICED_OVERLOADS = 6;

/** The most that any overload can do with the argument. */
function useOfArgument(uses: Uses, declarations: readonly FunctionDeclaration[], position: number): Use {
  let use = Use.Operand;
  for (const declaration of declarations) {
    const type = parameterAt(declaration, position)?.type;
    if (!type && !declaration.variadic) continue;
    const isReadOnly = type?.kind === 'reference-type' && isConstType(type.inner);
    const shape = type ? uses.variables.shapeOf(isReadOnly ? type.inner : type) : 'pointer';
    if (shape === 'reference' || writesArgument(type, uses.survey.index)) return Use.Place;
    if (shape !== 'number') use = Use.Copy;
  }
  return use;
}

/** `p`, `(float *)p` or `p + 16`. */
function isBarePointer(argument: Expression): boolean {
  if (argument.kind === 'cast') return isBarePointer(argument.operand);
  if (argument.kind === 'binary') return argument.right.kind === 'number' && isBarePointer(argument.left);
  return argument.kind === 'name';
}

export function visitLaunch(uses: Uses, launch: LaunchExpression): void {
  const { kernel } = launch;
  const isByName = kernel.kind === 'name' && !uses.variables.isLocal(lastName(kernel));
  const overloads = isByName ? uses.survey.index.functionsNamed(lastName(kernel)) : [];
  if (isByName) uses.visitTemplateArguments(kernel);
  else uses.visit(kernel, Use.Copy);
  for (const size of launch.config) uses.visit(size, Use.Operand);
  launch.args.forEach((argument, position) => {
    // Of a kernel's arguments, integers and structs are followed into it, and pointers whose memory may be in sight.
    const isData = (declaration: FunctionDeclaration): boolean => {
      const type = parameterAt(declaration, position)?.type;
      const own = type?.kind === 'const-type' ? type.inner : type;
      return !own || own.kind === 'pointer-type' || (own.kind === 'builtin-type' && /float|double/.test(own.name));
    };
    if (
      overloads.length > 0 &&
      overloads.every(isData) &&
      !(isBarePointer(argument) && uses.variables.isNearAllocation)
    )
      uses.visitUnwanted(argument, Use.Operand);
    else uses.visit(argument, Use.Operand);
  });
  uses.launchAt(launch);
}

/** `use` is that of the result. */
export function visitCall(uses: Uses, call: Call, use: Use, resultUsed: boolean): void {
  const { action, variables, survey } = uses;
  const { callee: target, args } = call;
  const { wanted, fleeting } = uses;
  uses.wanted = true;
  uses.fleeting = false;
  action.mayThrow = true;
  if (target.kind === 'member') visitMethodCall(uses, call, target);
  else if (target.kind !== 'name' || variables.mayHoldCallable(target)) {
    uses.visit(target, Use.Place);
    for (const argument of args) uses.visit(argument, Use.Place);
    uses.launchAt(call);
  } else if (variables.shapeOf({ kind: 'named-type', name: target }) === 'number') {
    for (const argument of args) uses.visit(argument, Use.Operand);
  } else {
    const recipient = recipientOf(target, survey.index);
    const callee = survey.slicer.callees.named(lastName(recipient), recipient.parts.at(-2)?.name);
    const firstNamed = action.named.length;
    uses.visitTemplateArguments(target);
    uses.cause(callee.effect);
    if (canSlice(uses, call, callee)) visitSlicedCall(uses, call, callee, resultUsed);
    else visitArguments(uses, call, callee, use, resultUsed);
    if (callee.launches) uses.launchAt(call);
    // Inside a class, any function of the unit may be a method that writes the object.
    action.essential ||= callee.essential || (variables.hasObject && callee.declarations.length > 0);
    action.essential ||=
      (args.length === 0 || !resultUsed) && callee.stops === 'unseen' && mayFillLocals(lastName(target));
    if (callee.stops !== 'never') noteStop(uses, call, target, callee, firstNamed);
  }
  uses.wanted = wanted;
  uses.fleeting = fleeting;
}

function visitMethodCall(uses: Uses, call: Call, { object, member }: Extract<Expression, { kind: 'member' }>): void {
  const { index, slicer } = uses.survey;
  const declarations = index.functionsNamed(member.name);
  const callee = declarations.length > 0 ? slicer.callees.named(member.name) : undefined;
  const isAccessor = !callee && describeLibraryCall(member.name, undefined, true) !== undefined;
  uses.visit(object, Use.Place);
  if (member.args) uses.readNamesIn(call.callee);
  const copies = isAccessor && takesByValue(member.name, undefined);
  for (const argument of call.args) uses.visit(argument, copies ? Use.Copy : Use.Place);
  if (!isAccessor) uses.cause(Effect.Shared);
  // A member that is no method may hold a function that launches.
  const mayBeClosure = member.name === 'operator()';
  if (mayBeClosure || (callee ? callee.launches : index.isField(member.name) || index.launching.has(member.name)))
    uses.launchAt(call);
  if (callee?.essential) uses.action.essential = true;
  const stops = callee?.stops ?? (isAccessor ? 'never' : 'unseen');
  if (stops === 'unseen' ? raisesDoubt(uses, member.name, call) : stops !== 'never') uses.action.jump = 'stop';
}

function visitArguments(uses: Uses, call: Call, callee: Callee, resultUse: Use, resultUsed: boolean): void {
  const { library, declarations, computes, byValue, stops } = callee;
  const isWanted =
    computes && (resultUsed || callee.isModelled || !library || stops !== 'never' || library.source === 'status');
  const spills = library !== undefined && writesRun(call.callee.kind === 'name' ? lastName(call.callee) : '');
  const isUnseen =
    !callee.isModelled && !declarations.some(({ body }) => body) && (library !== undefined || stops === 'unseen');
  uses.fleeting = isUnseen;
  call.args.forEach((argument, position) => {
    let use = declarations.length > 0 ? useOfArgument(uses, declarations, position) : byValue ? Use.Copy : Use.Place;
    if (use === Use.Copy && library?.reads?.(position)) use = Use.Operand;
    // The result may be a reference to an argument.
    if (resultUse === Use.Place && computes && resultUsed && !library) use = Use.Place;
    if (use !== Use.Operand && library?.writesThroughPointers && mayBeAddress(uses, argument)) uses.cause(Effect.Heap);
    const firstWrite = uses.writes.length;
    const isCount = callee.readsCommandLine && position === 0 && call.args.length > 1;
    if (isWanted && !isCount && !((isUnseen || callee.readsCommandLine) && isPointerName(uses, argument)))
      uses.visit(argument, use);
    else uses.visitUnwanted(argument, use);
    for (const write of uses.writes.slice(firstWrite)) {
      // A run of bytes that starts at one member may cover the next ones too.
      if (spills && !write.handedOut && write.path.length > 0)
        uses.writes.push({ ...write, path: write.path.slice(0, -1) });
    }
  });
}

function isPointerName(uses: Uses, argument: Expression): boolean {
  if (argument.kind === 'cast') return isPointerName(uses, argument.operand);
  const shape =
    argument.kind === 'name'
      ? uses.variables.findName(argument).shape
      : argument.kind === 'member'
        ? uses.survey.slicer.shapes.ofField(argument.member.name)
        : undefined;
  return isPointer(shape);
}

/** False for a number, and for the address of a variable, whose write is noted as such. */
function mayBeAddress(uses: Uses, argument: Expression): boolean {
  if (argument.kind === 'cast') return mayBeAddress(uses, argument.operand);
  if (argument.kind === 'name') return uses.variables.findName(argument).shape !== 'number';
  if (argument.kind === 'unary' && argument.operator === '&') return argument.operand.kind !== 'name';
  return !['number', 'sizeof', 'null', 'boolean'].includes(argument.kind);
}

/** Unseen code is taken to end the program only under a condition, or where it looks like a check. */
function raisesDoubt({ action }: Uses, name: string, { args }: Call): boolean {
  const mayBeCondition = (argument: Expression): boolean => {
    return (
      argument.kind === 'logical' ||
      argument.kind === 'call' ||
      (argument.kind === 'unary' && argument.operator === '!') ||
      (argument.kind === 'binary' && isComparison(argument.operator))
    );
  };
  return action.branch !== undefined || isCheckName(name) || args.some(mayBeCondition);
}

/** A function that may end the program matters if what it is given has a part in a launch. */
function noteStop(uses: Uses, call: Call, name: Name, callee: Callee, firstNamed: number): void {
  const { action, variables, survey } = uses;
  const { stops, declarations } = callee;
  const { args } = call;
  const sliced = action.calls.find(({ node }) => node === call);
  const checksStatus = stops !== 'always' && args.some((argument) => isBlind(argument, variables, survey));
  if (checksStatus && args.every((one) => one.kind !== 'name' || isBlind(one, variables, survey))) {
    for (const argument of args) if (argument.kind === 'name') action.watched.push(variables.findName(argument));
  } else if (
    stops === 'unseen' ? raisesDoubt(uses, lastName(name), call) : stops === 'always' || declarations.some(isSmall)
  )
    action.jump = 'stop';
  else if (sliced) sliced.mayGuard = true;
  else
    action.watched.push(
      ...action.named
        .slice(firstNamed)
        .filter(({ shape }) => (stops === 'unseen' ? shape === 'number' : shape !== 'data')),
    );
}

function canSlice(uses: Uses, { args }: Call, { declarations, readsCommandLine }: Callee): boolean {
  const { variables } = uses;
  if (
    variables.hasObject ||
    readsCommandLine ||
    declarations.length > MAX_SLICED_OVERLOADS ||
    args.some(({ kind }) => kind === 'pack')
  )
    return false;
  const isSimple = ({ parameters, variadic, result }: FunctionDeclaration): boolean =>
    !variadic && !parameters.some(({ pack }) => pack) && result !== undefined && result.kind !== 'reference-type';
  return declarations.some((one) => one.body && !isSmall(one)) && declarations.every(isSimple);
}

function visitSlicedCall(uses: Uses, node: Call, { declarations }: Callee, resultUsed: boolean): void {
  const { reads, writes, action } = uses;
  const args = node.args.map((argument, position): Argument => {
    const own = { reads: (uses.reads = []), writes: (uses.writes = []) };
    const { essential } = action;
    action.essential = false;
    const use = useOfArgument(uses, declarations, position);
    const address = argument.kind === 'unary' && argument.operator === '&';
    const named = address ? argument.operand : argument;
    let part: Argument['part'];
    if (isPath(named)) {
      const found = uses.partOf(named)!;
      uses.use(found, address && use !== Use.Operand ? Use.Place : use);
      // A parameter of another kind may convert the argument, and so read any of it.
      if (declarations.every((one) => keepsPaths(parameterAt(one, position))))
        part = { variable: found.variable, path: found.path, address, pointer: isPointer(uses.shapeOf(found)) };
    } else {
      // What the argument itself does happens whether or not the callee reads it.
      if (!isPlain(argument)) [uses.reads, uses.writes] = [reads, writes];
      uses.visit(argument, use);
    }
    const opaque = action.essential || uses.reads === reads;
    action.essential ||= essential;
    return { part, reads: own.reads, writes: own.writes, opaque: opaque && use !== Use.Operand };
  });
  uses.reads = reads;
  uses.writes = writes;
  action.calls.push({ node, overloads: declarations.filter(({ body }) => body), args, resultUsed, mayGuard: false });
}

function isPath(expression: Expression): boolean {
  return expression.kind === 'name' || (expression.kind === 'member' && isPath(expression.object));
}

const keepsPaths = (parameter: Parameter | undefined): boolean => {
  const type = parameter?.type.kind === 'const-type' ? parameter.type.inner : parameter?.type;
  return !type || type.kind === 'pointer-type' || (type.kind === 'reference-type' && !isConstType(type.inner));
};
