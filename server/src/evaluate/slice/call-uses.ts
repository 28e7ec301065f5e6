import { copiesBytes, describeLibraryCall } from '../../models/signatures';
import { isConstType, lastName } from '../../semantics/syntax-queries';
import { isPlain } from '../../semantics/walk';
import type { Call, Expression, FunctionDeclaration, LaunchExpression, Parameter } from '../../syntax/ast';
import { isSmall } from '../relevance';
import type { Argument } from './actions';
import { isBlind } from './blind';
import type { Callee } from './callees';
import { Effect } from './slice';
import { Use, type Uses } from './uses';

const MAX_SLICED_OVERLOADS = 6;

const parameterAt = ({ parameters }: FunctionDeclaration, position: number): Parameter | undefined =>
  parameters[position] ?? parameters.find(({ pack }) => pack);

/** The most that any overload can do with the argument. */
function useOfArgument(uses: Uses, declarations: readonly FunctionDeclaration[], position: number): Use {
  let use = Use.Operand;
  for (const declaration of declarations) {
    const type = parameterAt(declaration, position)?.type;
    if (!type && !declaration.variadic) continue;
    const isReadOnly = type?.kind === 'reference-type' && isConstType(type.inner);
    const shape = type ? uses.variables.shapeOf(isReadOnly ? type.inner : type) : 'pointer';
    if (shape === 'reference') return Use.Place;
    if (shape !== 'number') use = Use.Copy;
  }
  return use;
}

export function visitLaunch(uses: Uses, launch: LaunchExpression): void {
  const { kernel } = launch;
  const isByName = kernel.kind === 'name' && !uses.variables.isLocal(lastName(kernel));
  const overloads = isByName ? uses.session.index.functionsNamed(lastName(kernel)) : [];
  if (isByName) uses.visitTemplateArguments(kernel);
  else uses.visit(kernel, Use.Copy);
  for (const size of launch.config) uses.visit(size, Use.Operand);
  launch.args.forEach((argument, position) => {
    // Of a kernel's arguments, only integers and structs are followed into it.
    const isData = (declaration: FunctionDeclaration): boolean => {
      const type = parameterAt(declaration, position)?.type;
      const own = type?.kind === 'const-type' ? type.inner : type;
      return !own || own.kind === 'pointer-type' || (own.kind === 'builtin-type' && /float|double/.test(own.name));
    };
    if (overloads.length > 0 && overloads.every(isData)) uses.visitUnwanted(argument, Use.Operand);
    else uses.visit(argument, Use.Operand);
  });
  uses.launchAt(launch);
}

/** `use` is that of the result. */
export function visitCall(uses: Uses, call: Call, use: Use, resultUsed: boolean): void {
  const { action, variables, session } = uses;
  const { callee: target, args } = call;
  const { wanted } = uses;
  uses.wanted = true;
  action.mayThrow = true;
  if (target.kind === 'member') visitMethodCall(uses, call, target);
  else if (target.kind !== 'name' || variables.mayHoldCallable(target)) {
    uses.visit(target, Use.Place);
    for (const argument of args) uses.visit(argument, Use.Place);
    uses.launchAt(call);
  } else if (variables.shapeOf({ kind: 'named-type', name: target }) === 'number') {
    for (const argument of args) uses.visit(argument, Use.Operand);
  } else {
    const callee = session.slicer.callees.named(lastName(target), target.parts.at(-2)?.name);
    const firstNamed = action.named.length;
    uses.visitTemplateArguments(target);
    uses.cause(callee.effect);
    if (canSlice(uses, call, callee, resultUsed)) visitSlicedCall(uses, call, callee, resultUsed);
    else visitArguments(uses, call, callee, use, resultUsed);
    if (callee.launches) uses.launchAt(call);
    // Inside a class, any function of the unit may be a method that writes the object.
    action.essential ||= callee.essential || (variables.hasObject && callee.declarations.length > 0);
    if (callee.stops !== 'never') noteStop(uses, call, callee, firstNamed);
  }
  uses.wanted = wanted;
}

function visitMethodCall(uses: Uses, call: Call, { object, member }: Extract<Expression, { kind: 'member' }>): void {
  const { index, slicer } = uses.session;
  const declarations = index.functionsNamed(member.name);
  const callee = declarations.length > 0 ? slicer.callees.named(member.name) : undefined;
  const isAccessor = !callee && describeLibraryCall(member.name, undefined, true) !== undefined;
  uses.visit(object, Use.Place);
  if (member.args) uses.readNamesIn(call.callee);
  for (const argument of call.args) uses.visit(argument, isAccessor ? Use.Copy : Use.Place);
  if (!isAccessor) uses.cause(Effect.Shared);
  // A member that is no method may hold a function that launches.
  if (callee ? callee.launches : index.isField(member.name)) uses.launchAt(call);
  if (callee?.essential) uses.action.essential = true;
  if (callee ? callee.stops !== 'never' : !isAccessor) uses.action.jump = 'stop';
}

function visitArguments(uses: Uses, call: Call, callee: Callee, resultUse: Use, resultUsed: boolean): void {
  const { library, declarations, computes, byValue, stops } = callee;
  const isWanted = computes && (resultUsed || !library || stops !== 'never' || library.source === 'status');
  const spills = library !== undefined && copiesBytes(call.callee.kind === 'name' ? lastName(call.callee) : '');
  call.args.forEach((argument, position) => {
    let use = declarations.length > 0 ? useOfArgument(uses, declarations, position) : byValue ? Use.Copy : Use.Place;
    if (use === Use.Copy && library?.reads?.(position)) use = Use.Operand;
    // The result may be a reference to an argument.
    if (resultUse === Use.Place && computes && resultUsed && !library) use = Use.Place;
    const firstWrite = uses.writes.length;
    if (isWanted || (spills && position > 0)) uses.visit(argument, use);
    else uses.visitUnwanted(argument, use);
    for (const write of uses.writes.slice(firstWrite)) {
      if (write.handedOut && library?.writesThroughPointers) uses.cause(Effect.Heap);
      // A run of bytes that starts at one member may cover the next ones too.
      if (spills && !write.handedOut && write.path.length > 0)
        uses.writes.push({ ...write, path: write.path.slice(0, -1) });
    }
  });
}

/** A function that may end the program matters if what it is given has a part in a launch. */
function noteStop({ action, variables, session }: Uses, { args }: Call, callee: Callee, firstNamed: number): void {
  const { stops, declarations } = callee;
  const checksStatus = stops !== 'always' && args.some((argument) => isBlind(argument, variables, session));
  if (checksStatus && args.every((one) => one.kind !== 'name' || isBlind(one, variables, session))) {
    for (const argument of args) if (argument.kind === 'name') action.watched.push(variables.findName(argument));
  } else if (stops !== 'may' || declarations.some(isSmall)) action.jump = 'stop';
  else action.watched.push(...action.named.slice(firstNamed));
}

function canSlice(uses: Uses, { args }: Call, { declarations }: Callee, resultUsed: boolean): boolean {
  const { variables } = uses;
  if (variables.hasObject || declarations.length > MAX_SLICED_OVERLOADS || args.some(({ kind }) => kind === 'pack'))
    return false;
  const isSimple = ({ parameters, variadic, result }: FunctionDeclaration): boolean =>
    !variadic &&
    !parameters.some(({ pack }) => pack) &&
    result !== undefined &&
    // A result that is no number may lead back to an argument.
    (!resultUsed || variables.shapeOf(result) === 'number');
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
      if (declarations.every((one) => keepsPaths(parameterAt(one, position)))) part = { ...found, address };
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
  action.calls.push({ node, overloads: declarations.filter(({ body }) => body), args, resultUsed });
}

function isPath(expression: Expression): boolean {
  return expression.kind === 'name' || (expression.kind === 'member' && isPath(expression.object));
}

const keepsPaths = (parameter: Parameter | undefined): boolean => {
  const type = parameter?.type.kind === 'const-type' ? parameter.type.inner : parameter?.type;
  return !type || type.kind === 'pointer-type' || (type.kind === 'reference-type' && !isConstType(type.inner));
};
