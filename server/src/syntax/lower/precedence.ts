import { ASSIGNMENT, PRECEDENCE } from '../operators';
import type { Piece } from './pieces';

/** An operand, or an operator with its operands in the order in which they are written. */
export interface Tree {
  readonly piece: Piece;
  readonly operands: readonly Tree[];
  readonly from: number;
  readonly to: number;
}

const LOOSEST = 0;
const NO_OPERANDS: readonly Tree[] = [];

class Grouper {
  at = 0;

  constructor(private readonly pieces: readonly Piece[]) {}

  /** Takes in the operators of this level and the tighter ones. */
  infixed(least: number): Tree | undefined {
    for (let left = this.prefixed(); ;) {
      const piece = this.pieces[this.at];
      const level = piece && PRECEDENCE.get(piece.text);
      if (!piece || level === undefined || level < least) return left;
      // `CHECK(e) *p = 1` is two statements, the first an unseen macro with no semicolon.
      if (level === ASSIGNMENT && piece.text !== '?' && left.piece.role === 'infix') return undefined;
      this.at++;
      const operands = [left];
      if (piece.text === '?') {
        const then = this.infixed(LOOSEST);
        if (!then || this.pieces[this.at++]?.text !== ':') return undefined;
        operands.push(then);
      }
      const right = this.infixed(level === ASSIGNMENT ? level : level + 1);
      if (!right) return undefined;
      operands.push(right);
      left = { piece, operands, from: left.from, to: right.to };
    }
  }

  private prefixed(): Tree {
    const piece = this.pieces[this.at++]!;
    if (piece.role === 'prefix') {
      const operand = this.prefixed();
      return { piece, operands: [operand], from: piece.from, to: operand.to };
    }
    let tree: Tree = { piece, operands: NO_OPERANDS, from: piece.from, to: piece.to };
    for (let next = this.pieces[this.at]; next?.role === 'postfix'; next = this.pieces[++this.at])
      tree = { piece: next, operands: [tree], from: tree.from, to: next.to };
    return tree;
  }
}

/** Groups the pieces as C++ does. Undefined where `?` and `:` do not pair up, or a sum or its like is assigned to. */
export function treeOf(pieces: readonly Piece[]): Tree | undefined {
  const grouper = new Grouper(pieces);
  const tree = grouper.infixed(LOOSEST);
  return grouper.at === pieces.length ? tree : undefined;
}
