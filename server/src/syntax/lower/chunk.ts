import type { Declaration } from '../ast';
import { Brackets } from '../brackets';
import type { Grammar } from '../grammar';
import { NESTING_NOTE } from '../limits';
import type { Token } from '../token';
import type { SyntaxNote } from '../unit';
import { note, type Context } from './context';
import { lowerDeclarations } from './declarations';
import { noteLostLaunches, noteMalformedLaunches } from './launches';
import { Scope, type Meanings } from './scope';

export interface ParsedChunk {
  readonly declarations: readonly Declaration[];
  /** The names that it declares for what follows. */
  readonly exported: Meanings;
  /** Parsing a body later may add to them. */
  readonly notes: readonly SyntaxNote[];
}

const RETRIES_PER_TOKEN = 10;
const SPARE_RETRIES = 100_000;

/** Parses the declarations of a chunk, and adds their names to the unit's. Function bodies wait until they are asked for. */
export function parseChunk(tokens: readonly Token[], grammar: Grammar, unitNames: Meanings): ParsedChunk {
  const retryBudget = SPARE_RETRIES + tokens.length * RETRIES_PER_TOKEN;
  const cx: Context = {
    chunk: { grammar, notes: [], angles: new Map(), accounted: new Map(), retryBudget },
    tokens,
    brackets: new Brackets(tokens),
    scope: Scope.ofChunk(unitNames),
    depth: 0,
  };
  if (cx.brackets.tooDeep !== undefined) note(cx, cx.brackets.tooDeep, NESTING_NOTE);
  const declarations = lowerDeclarations(cx, 0, tokens.length);
  noteMalformedLaunches(cx);
  noteLostLaunches(cx, 0, tokens.length);
  return { declarations, exported: cx.scope.exported, notes: cx.chunk.notes };
}
