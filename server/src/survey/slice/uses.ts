import { Effect } from '../../ir/host/statements';
import type { TokenRange } from '../../source/token';
import type { Expression, Initializer, Name, TypeSyntax } from '../../frontend/cpp/ast';
import { lastName, mentionsOf, nameInArgument, plainName } from '../../frontend/cpp/semantics/syntax-queries';
import { isPlain } from '../../frontend/cpp/semantics/walk';
import { Survey } from '../survey';
import type { Action } from './actions';
import { visitCall, visitLaunch } from './call-uses';
import { callOperator, visitBinary, visitOperand } from './operator-uses';
import { isPointer, type Read, type Shape, THROUGH, type Variable, type Write } from './parts';
import type { Variables } from './variables';

/** How an expression's value is used. */
export const enum Use {
  /** As a number. */
  Operand,
  /** It is copied, and the copy may be used to write what it points at. */
  Copy,
  /** It may be written, or bound to a reference. */
  Place,
  /** It is an address that is only compared with null. */
  NullTest,
}

export interface Part {
  readonly variable: Variable;
  readonly path: string[];
  /** It is an element at an index that is no literal. */
  anyElement?: boolean;
}

/** Finds what expressions read, write and call, and notes it in the current action. A use in doubt counts as a write. */
export class Uses {
  action!: Action;
  /** Where reads and writes go: the action's own lists, or those of an argument. */
  reads: Read[] = [];
  writes: Write[] = [];
  /** False where only the type of the value matters. */
  wanted = true;
  /** Set in the arguments of a function whose body is not run, which reads nothing later on. */
  fleeting = false;
  horizon = 0;
  launchesInAction = 0;

  constructor(
    readonly survey: Survey,
    readonly variables: Variables,
  ) {}

  begin(action: Action): void {
    this.action = action;
    this.reads = action.reads;
    this.writes = action.writes;
    this.launchesInAction = 0;
  }

  cause(effect: Effect): void {
    if (effect > this.action.effect) this.action.effect = effect;
  }

  /** Code here, and all before it, can bear on a launch. */
  matterUpTo(position: number): void {
    if (position > this.horizon) this.horizon = position;
  }

  launchAt({ to }: TokenRange): void {
    this.action.essential = this.action.launches = true;
    // The parts of an expression need not run from left to right.
    this.matterUpTo(++this.launchesInAction > 1 ? this.action.statement.to : to);
  }

  visit(expression: Expression, use: Use): void {
    switch (expression.kind) {
      case 'number':
      case 'character':
      case 'string':
      case 'boolean':
      case 'null':
        return;
      case 'name':
      case 'member':
      case 'index':
        return this.use(this.partOf(expression), use);
      case 'this':
        this.action.essential = true;
        return;
      case 'unary':
        if (expression.operator === '*') return this.use(this.partOf(expression), use);
        if (expression.operator === '&') return this.visitAddress(expression.operand, use);
        callOperator(this, expression.operator);
        return visitOperand(
          this,
          expression.operand,
          expression.operator,
          'only',
          expression.operator === '!' ? Use.NullTest : Use.Operand,
        );
      case 'binary':
        return visitBinary(this, expression, use);
      case 'logical':
        this.visitCondition(expression.left);
        return this.visitCondition(expression.right);
      case 'conditional':
        this.visitCondition(expression.condition);
        this.visit(expression.then, use);
        return this.visit(expression.otherwise, use);
      case 'comma':
        this.visit(expression.left, Use.Operand);
        return this.visit(expression.right, use);
      case 'assign':
      case 'update':
        return this.assign(expression, use);
      case 'cast':
        return this.visitCast(expression, use);
      case 'call':
        return visitCall(this, expression, use, true);
      case 'launch':
        return visitLaunch(this, expression);
      case 'construct':
      case 'new':
        this.visitType(expression.type);
        if (expression.kind === 'new') this.cause(Effect.Heap);
        return this.initialise(expression.type, expression.init);
      case 'braces':
        for (const { value } of expression.items) this.visit(value, use === Use.Operand ? use : Use.Place);
        return;
      case 'sizeof':
        return 'tokens' in expression.operand
          ? this.readNamesIn(expression.operand)
          : this.visitType(expression.operand);
      case 'delete':
        return this.visitDelete(expression.operand);
      case 'throw':
        this.action.jump = 'stop';
        this.action.mayThrow = true;
        return expression.operand && this.visit(expression.operand, Use.Copy);
      case 'lambda':
      case 'statements':
      case 'unparsed':
      case 'pack':
      case 'fold':
        return this.giveUpOn(expression);
    }
  }

  /** What is deleted may have a destructor. */
  private visitDelete(operand: Expression): void {
    const part = this.partOf(operand);
    const shape = part && this.shapeOf(part);
    this.use(part, Use.Operand);
    if (shape !== 'data' && shape !== 'numbers') this.cause(Effect.Shared);
  }

  private visitAddress(operand: Expression, use: Use): void {
    if (use === Use.Operand) return this.visit(operand, use);
    if (operand.kind !== 'member' || this.fleeting) return this.visit(operand, Use.Place);
    // `&grid.x` is indexed to reach the members after it.
    const part = this.partOf(operand);
    if (part && (this.shapeOf(part) ?? 'number') === 'number') part.path.pop();
    this.use(part, Use.Place);
  }

  /** An expression whose value is dropped. */
  visitAlone(expression: Expression): void {
    if (expression.kind === 'call') visitCall(this, expression, Use.Operand, false);
    else this.visit(expression, expression.kind === 'assign' ? Use.NullTest : Use.Operand);
  }

  visitCondition(expression: Expression): void {
    const { wanted } = this;
    this.wanted = true;
    this.visit(expression, Use.NullTest);
    this.wanted = wanted;
  }

  /** An argument whose value makes no difference to the call. */
  visitUnwanted(expression: Expression, use: Use): void {
    const { wanted } = this;
    this.wanted = wanted && expression.kind !== 'name' && !isPlain(expression);
    this.visit(expression, use);
    this.wanted = wanted;
  }

  /** The code runs whole, and may read and write all that it names. */
  giveUpOn(code: TokenRange): void {
    this.action.essential = true;
    for (const name of mentionsOf(code)) {
      if (this.survey.slicer.callees.isWorthNaming(name)) this.matterUpTo(Infinity);
      else this.use({ variable: this.variables.find(name), path: [] }, Use.Place);
    }
  }

  readNamesIn(code: TokenRange): void {
    for (const name of mentionsOf(code)) {
      if (this.survey.slicer.callees.isWorthNaming(name) && !this.variables.isLocal(name)) this.giveUpOn(code);
      const variable = this.variables.find(name);
      this.action.named.push(variable);
      this.action.reads.push({ variable, path: [], deep: true, lasting: false });
    }
  }

  /** The constants in a type. */
  visitType(type: TypeSyntax): void {
    if (type.kind === 'named-type') return this.visitTemplateArguments(type.name);
    if (type.kind === 'decltype') return this.readNamesIn(type.expression);
    if (type.kind === 'array-type' && type.length) this.visitCondition(type.length);
    if ('inner' in type) this.visitType(type.inner);
  }

  visitTemplateArguments(name: Name): void {
    for (const { args } of name.parts) {
      if (!args) continue;
      for (const argument of args) {
        if ('tokens' in argument) this.readNamesIn(argument);
        else this.visitType(argument);
      }
    }
  }

  initialise(type: TypeSyntax, init: Initializer | undefined): void {
    const shape = this.variables.shapeOf(type);
    const own = type.kind === 'const-type' ? type.inner : type;
    let element = own;
    while (element.kind === 'array-type' || element.kind === 'const-type') element = element.inner;
    if (element.kind === 'named-type' && this.variables.shapeOf(element) === 'object') this.construct(element.name);
    if (!init) return;
    const isCopied = own.kind === 'builtin-type' || (own.kind === 'named-type' && this.isCopied(own.name, init));
    const binds = shape === 'reference' || (shape === 'object' && !isCopied);
    const use = shape === 'number' ? Use.Operand : binds ? Use.Place : Use.Copy;
    if (init.kind === 'value') this.visit(init.value, use);
    else for (const argument of init.args) this.visit(argument, use);
  }

  private isCopied(type: Name, init: Initializer): boolean {
    const { index } = this.survey;
    const name = plainName(type);
    return (
      init.kind === 'value' &&
      name !== undefined &&
      index.isTypeName(name) &&
      index.functionsNamed(name).length === 0 &&
      !this.variables.isLocal(name)
    );
  }

  private construct(type: Name): void {
    const name = lastName(type);
    const { index, slicer } = this.survey;
    if (index.launching.has(name)) return this.launchAt({ ...type, to: Infinity });
    const { declarations, essential, stops, effect } = slicer.callees.named(name);
    this.action.mayThrow = true;
    if (declarations.length > 0) this.cause(effect);
    // A container constructs its elements.
    const element = nameInArgument(type.parts.at(-1)?.args?.[0]);
    if (element && index.functionsNamed(lastName(element)).length > 0)
      this.cause(slicer.callees.named(lastName(element)).effect);
    // A destructor counts as an unseen call where the scope ends, which only running the declaration brings about.
    const hasDestructor = index.functionsNamed(`~${name}`).length > 0;
    if (essential || hasDestructor || (declarations.length > 0 && stops !== 'never')) this.action.essential = true;
  }

  private visitCast({ type, operand }: Extract<Expression, { kind: 'cast' }>, use: Use): void {
    this.visitType(type);
    const shape = this.variables.shapeOf(type);
    if (type.kind === 'builtin-type' && type.name === 'void') return this.visitAlone(operand);
    // An address that is cast to a number may be cast back.
    if (shape === 'number') return this.visit(operand, operand.kind === 'unary' ? Use.Copy : Use.Operand);
    const binds = shape === 'reference' || shape === 'object';
    this.visit(operand, binds ? Use.Place : use === Use.Place ? Use.Copy : use);
  }

  private assign(expression: Extract<Expression, { kind: 'assign' | 'update' }>, use: Use): void {
    const isUpdate = expression.kind === 'update';
    const [target, value] = isUpdate ? [expression.operand] : [expression.target, expression.value];
    const symbol = isUpdate ? expression.operator : `${expression.operator ?? ''}=`;
    callOperator(this, symbol);
    const { fleeting } = this;
    this.fleeting = false;
    const part = this.partOf(target);
    const isNumber = part !== undefined && this.shapeOf(part) === 'number';
    if (value && isNumber) this.visit(value, Use.Operand);
    else if (value) visitOperand(this, value, symbol, 'right', Use.Copy);
    this.fleeting = fleeting;
    if (!part) return this.cause(Effect.Shared);
    // What passed for a constant is a variable that is out of sight, such as `errno`, and may hold a verdict.
    if (part.variable.outer && part.variable.constant && this.action.branch) this.action.essential = true;
    if (symbol !== '=' || use !== Use.NullTest)
      this.action.reads.push({
        variable: part.variable,
        path: part.path,
        deep: !isPointer(this.shapeOf(part)),
        lasting: false,
      });
    const write = this.write(part, false);
    if (write) this.action.targets.push(write);
    // A reference may be bound to the result, which is the target itself.
    if (use === Use.Place && (!isUpdate || expression.prefix)) this.use(part, use);
  }

  /** Undefined if the expression is no part of a variable. Indexes and whatever else it holds are visited. */
  partOf(expression: Expression): Part | undefined {
    switch (expression.kind) {
      case 'name':
        return this.partOfName(expression);
      case 'member': {
        const part = this.partOf(expression.object);
        if (expression.arrow) part?.path.push(THROUGH);
        part?.path.push(expression.member.name);
        return part;
      }
      case 'index': {
        callOperator(this, '[]');
        visitOperand(this, expression.index, '[]', 'right', Use.Operand);
        const part = this.partOf(expression.object);
        if (part && this.survey.slicer.operators.writes('[]', 'left', this.shapeOf(part)))
          this.use({ variable: part.variable, path: [...part.path] }, Use.Place);
        if (part) part.anyElement = expression.index.kind !== 'number';
        part?.path.push(THROUGH);
        return part;
      }
      case 'unary': {
        if (expression.operator !== '*') break;
        const part = this.partOf(expression.operand);
        part?.path.push(THROUGH);
        return part;
      }
      default:
    }
    this.visit(expression, Use.Place);
    return undefined;
  }

  private partOfName(name: Name): Part {
    const variable = this.variables.findName(name);
    this.visitTemplateArguments(name);
    if (variable.outer && this.survey.slicer.callees.isWorthNaming(lastName(name))) {
      // Whoever holds the function may call it at any time.
      this.action.essential = true;
      this.matterUpTo(Infinity);
    }
    this.action.named.push(variable);
    return { variable, path: [] };
  }

  use(part: Part | undefined, use: Use): void {
    if (!part) return use === Use.Place || use === Use.Copy ? this.cause(Effect.Heap) : undefined;
    const { variable, path } = part;
    const shape = this.shapeOf(part);
    if (path.length === 0) this.action.named.push(variable);
    if (this.wanted) this.reads.push(this.readOf(part, shape, use));
    if (use === Use.Place) this.write(part, false);
    // An array that is copied is a pointer to its elements.
    else if (use === Use.Copy && shape !== 'number') this.write(part, shape !== 'array');
  }

  /** Undefined where the type is not evident. */
  shapeOf({ variable, path }: Part): Shape | undefined {
    const last = path[path.length - 1];
    if (last !== THROUGH) return last === undefined ? variable.shape : this.survey.slicer.shapes.ofField(last);
    const holder = this.shapeOf({ variable, path: path.slice(0, -1) });
    return holder === 'numbers' ? 'number' : holder === 'data' ? holder : undefined;
  }

  /** The pointer at the start of the part, if the part is data behind it. */
  private dataPointerOf({ variable, path }: Part, shapes: readonly Shape[]): Part | undefined {
    let length = path.length;
    while (path[length - 1] === THROUGH) length--;
    const pointer = length < path.length ? { variable, path: path.slice(0, length) } : undefined;
    return pointer && shapes.includes(this.shapeOf(pointer)!) ? pointer : undefined;
  }

  private readOf(part: Part, shape: Shape | undefined, use: Use): Read {
    // If such a pointer leads to a variable, taking that one's address has made the pointer needed in full.
    const pointer = this.dataPointerOf(part, part.anyElement ? ['data', 'numbers'] : ['data']);
    const isAddress =
      pointer || shape === 'data' || shape === 'numbers' || (shape === 'pointer' && use === Use.NullTest);
    const lasting = !this.fleeting && (use === Use.Place || (use === Use.Copy && shape !== 'number' && !isAddress));
    return { variable: part.variable, path: (pointer ?? part).path, deep: !isAddress, lasting };
  }

  private write(part: Part, copied: boolean): Write | undefined {
    const { variable, path } = part;
    const { shape, outer, constant } = variable;
    if (constant && shape === 'number') return undefined;
    const handedOut = copied || (constant && path.length === 0 && isPointer(shape));
    const data = handedOut && this.shapeOf(part) === 'data' ? part : this.dataPointerOf(part, ['data']);
    if (data && !handedOut) this.cause(Effect.Escaped);
    // A variable whose address is stored in such a member counts as escaped.
    if (data && (data.path.length > 0 || (handedOut && path.length > 0))) return undefined;
    const isIndirect =
      shape === 'reference' ||
      (shape !== 'array' && path.includes(THROUGH)) ||
      path.some((step) => this.survey.index.referenceFields.has(step));
    if (!handedOut && !data && isIndirect) this.cause(Effect.Heap);
    const onlyElements = isPointer(shape) && (handedOut || (path.length > 0 && path.every((step) => step === THROUGH)));
    if (outer && !onlyElements) this.action.essential = true;
    if (!handedOut) this.variables.written(variable, path);
    const write = { variable, path, handedOut };
    this.writes.push(write);
    return write;
  }
}
