import { appendTo } from '../../common/collections';
import { callsIn } from '../../semantics/syntax-queries';
import type { FunctionDeclaration, TypeSyntax } from '../../syntax/ast';
import { ASSIGNMENTS } from '../relevance';
import type { UnitIndex } from '../unit-index';
import { isMutableReference, typeNamedBy, writesArgument } from '../written-parameters';
import type { Shape } from './parts';
import type { Shapes } from './shapes';

/** An operand's place, as the first of two, the second of two, or the only one. */
export type Side = 'left' | 'right' | 'only';

function mayChangeObject({ specifiers, body }: FunctionDeclaration): boolean {
  if (specifiers.has('const')) return false;
  if (!body || callsIn(body).size > 0) return true;
  return body.tokens.slice(body.from, body.to).some(({ text }) => ASSIGNMENTS.has(text) || /^(\+\+|--)$/.test(text));
}

/** The operators that a unit overloads, and the operands that they can write. */
export class Operators {
  private readonly symbols = new Set<string>();
  /** By symbol and side: for each overload that writes the operand, whether that may be a number. */
  private readonly writers = new Map<string, boolean[]>();

  constructor(
    private readonly index: UnitIndex,
    private readonly shapes: Shapes,
  ) {
    for (const name of index.functionNames()) if (name.startsWith('operator')) this.add(name);
  }

  private add(name: string): void {
    const { index } = this;
    const symbol = name.slice('operator'.length);
    this.symbols.add(symbol);
    for (const declaration of index.functionsNamed(name)) {
      const types = declaration.parameters.map(({ type }) => type);
      const operands = index.isMethod(declaration) ? [undefined, ...types] : types;
      operands.forEach((type, i) => {
        if (!(type ? writesArgument(type, index) : mayChangeObject(declaration))) return;
        const side: Side = operands.length === 1 ? 'only' : i === 0 ? 'left' : 'right';
        appendTo(this.writers, `${symbol} ${side}`, !!type && this.takesNumbers(declaration, type));
      });
    }
  }

  private takesNumbers({ template }: FunctionDeclaration, type: TypeSyntax): boolean {
    if (type.kind !== 'reference-type' || !isMutableReference(type, this.index)) return true;
    return this.shapes.of(type.inner) === 'number' || !!template?.some(({ name }) => name === typeNamedBy(type));
  }

  isOverloaded(symbol: string): boolean {
    return this.symbols.has(symbol);
  }

  writes(symbol: string, side: Side, shape: Shape | undefined): boolean {
    if (!this.isOverloaded(symbol)) return false;
    const mayBeObject = shape === undefined || shape === 'object' || shape === 'reference';
    return this.writers.get(`${symbol} ${side}`)?.some((takesNumbers) => takesNumbers || mayBeObject) ?? false;
  }
}
