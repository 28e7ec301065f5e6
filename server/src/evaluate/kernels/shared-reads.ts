import type { Expression } from '../../frontend/cpp/ast';
import { resolveName } from '../../frontend/cpp/semantics/lookup';
import type { Entity, Scope } from '../../frontend/cpp/semantics/scope';
import { mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { childrenOf, type SyntaxNode } from '../../frontend/cpp/semantics/walk';
import type { Machine } from '../machine';
import type { State } from '../paths/state';
import { branchLoosely } from '../statements/loose';

interface SharedVariable {
  readonly entity: Entity;
  readonly name: string;
  readonly size: number;
}

/** The compiler drops a shared variable that no live code reads, so one counts only from its first read. */
export class SharedReads {
  bytes = 0;
  unread: readonly SharedVariable[] = [];

  constructor(private readonly m: Machine) {}

  expect(variable: SharedVariable): void {
    this.unread = [...this.unread, variable];
  }

  mayBeIn(code: SyntaxNode): boolean {
    return this.unread.some(({ name }) => mentionsOf(code).has(name));
  }

  private count(isRead: (variable: SharedVariable) => boolean): void {
    for (const { size } of this.unread.filter(isRead)) this.bytes += size;
    this.unread = this.unread.filter((variable) => !isRead(variable));
  }

  findIn(root: SyntaxNode, scope: Scope, state: State): void {
    const pending = [root];
    while (pending.length > 0) {
      const code = pending.pop()!;
      if (!this.mayBeIn(code)) continue;
      if (code.kind === 'name') {
        const named = resolveName(code, scope);
        this.count(({ entity }) => entity === named);
      } else if (code.kind === 'unparsed') this.count(({ name }) => mentionsOf(code).has(name));
      else for (const part of this.readParts(code, scope, state)) pending.push(part);
    }
  }

  private readParts(code: SyntaxNode, scope: Scope, state: State): readonly SyntaxNode[] {
    switch (code.kind) {
      case 'assign':
        return [...(code.operator ? [code.target] : indexesIn(code.target)), code.value];
      case 'cast':
        return code.type.kind === 'builtin-type' && code.type.name === 'void'
          ? indexesIn(code.operand)
          : [code.operand];
      case 'conditional': {
        const { yes, no } = branchLoosely(this.m, code.condition, scope, [state]);
        return [code.condition, ...(yes.length > 0 ? [code.then] : []), ...(no.length > 0 ? [code.otherwise] : [])];
      }
      case 'logical': {
        const { yes, no } = branchLoosely(this.m, code.left, scope, [state]);
        return (code.operator === '&&' ? yes : no).length > 0 ? [code.left, code.right] : [code.left];
      }
      default:
        return childrenOf(code);
    }
  }
}

/** What is read to find a place, which leaves out the variable that the place lies in. */
function indexesIn(place: Expression): Expression[] {
  switch (place.kind) {
    case 'name':
      return [];
    case 'index':
      return [...indexesIn(place.object), place.index];
    case 'member':
      return indexesIn(place.object);
    case 'unary':
    case 'cast':
      return indexesIn(place.operand);
    case 'binary':
      return [...indexesIn(place.left), place.right];
    default:
      return [place];
  }
}
