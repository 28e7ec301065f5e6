import type { FunctionDeclaration, Name, TypeSyntax } from '../../frontend/cpp/ast';
import { isConstant, lastName } from '../../frontend/cpp/semantics/syntax-queries';
import type { UnitIndex } from '../unit-index';
import { isPointer, type Path, type Shape, type Variable } from './parts';
import type { Shapes } from './shapes';

/** The variables of one function, as a walk in source order meets them. */
export class Variables {
  readonly all: Variable[] = [];
  private readonly visible = new Map<string, Variable>();
  /** What each declaration hides, so that the end of its scope can bring it back. */
  private readonly hidden: { readonly name: string; readonly variable: Variable | undefined }[] = [];
  private readonly outer = new Map<string, Variable>();
  /** The variables that hold a blind value, each with the token up to which that is certain. */
  private readonly blindUntil = new Map<Variable, number>();
  /** The start of the statement that the walk has come to. */
  position = 0;
  private nearAllocation: boolean | undefined;

  constructor(
    private readonly index: UnitIndex,
    private readonly shapes: Shapes,
    private readonly owner: FunctionDeclaration,
    /** It is a method or a lambda, so a name that it does not declare may be a member or a capture. */
    readonly hasObject: boolean,
  ) {}

  get isNearAllocation(): boolean {
    return (this.nearAllocation ??= this.index.isNearAllocation(this.owner));
  }

  shapeOf(type: TypeSyntax): Shape {
    const own = type.kind === 'const-type' ? type.inner : type;
    const name = own.kind === 'named-type' ? lastName(own.name) : undefined;
    const isShadowed = name && (this.visible.has(name) || this.owner.template?.some((one) => one.name === name));
    return isShadowed ? 'object' : this.shapes.of(own);
  }

  declare(name: string, shape: Shape, constant = false, outer = false): Variable {
    const variable = this.create(shape, constant, outer);
    this.hidden.push({ name, variable: this.visible.get(name) });
    this.visible.set(name, variable);
    return variable;
  }

  /** Gives what `closeScope` takes. */
  openScope(): number {
    return this.hidden.length;
  }

  closeScope(mark: number): void {
    while (this.hidden.length > mark) {
      const { name, variable } = this.hidden.pop()!;
      if (variable) this.visible.set(name, variable);
      else this.visible.delete(name);
    }
  }

  isLocal(name: string): boolean {
    return this.visible.has(name);
  }

  find(name: string): Variable {
    return this.visible.get(name) ?? this.findOuter(name);
  }

  findName(name: Name): Variable {
    return name.parts.length > 1 || name.global ? this.findOuter(lastName(name)) : this.find(lastName(name));
  }

  mayHoldCallable(name: Name): boolean {
    const text = lastName(name);
    if (name.parts.length === 1 && this.visible.has(text)) return true;
    if (this.index.functionsNamed(text).length > 0) return false;
    return this.index.globalsNamed(text).length > 0 || (this.hasObject && this.index.isField(text));
  }

  isBlind(variable: Variable): boolean {
    return (this.blindUntil.get(variable) ?? -1) > this.position;
  }

  setBlind(variable: Variable, until: number): void {
    this.blindUntil.set(variable, until);
  }

  written(variable: Variable, path: Path): void {
    // The data in an allocation stays blind, whatever is stored there.
    if (path.length === 0 || !isPointer(variable.shape)) this.blindUntil.delete(variable);
  }

  private findOuter(name: string): Variable {
    let variable = this.outer.get(name);
    if (!variable) this.outer.set(name, (variable = this.createOuter(name)));
    return variable;
  }

  private createOuter(name: string): Variable {
    const [global, twin] = this.index.globalsNamed(name);
    if (twin || this.index.isField(name) || (this.hasObject && !global)) return this.create('object', false, true);
    // What is no variable is an enumerator, a template's parameter or out of sight, and has no value to go stale.
    return global
      ? this.create(this.shapes.of(global.type), isConstant(global), true)
      : this.create('number', true, true);
  }

  private create(shape: Shape, constant: boolean, outer: boolean): Variable {
    const variable = { index: this.all.length, shape, constant, outer, sources: [] };
    this.all.push(variable);
    return variable;
  }
}
