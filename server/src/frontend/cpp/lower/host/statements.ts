import type { TokenRange } from '../../../../source/token';
import type * as ast from '../../ast';
import { lowerCase, lowerIf, lowerSwitch, lowerTry } from './branches';
import type { Statement } from './code';
import { lowerDeclaration, lowerDefinition, lowerUnpacking, typedSlotFor } from './declarations';
import { lowerExpression } from './expressions';
import type { Lowering } from './lowering';

type Source<Kind> = Extract<ast.Statement, { kind: Kind }>;

const jumpsTo = (label: string, { tokens, from, to }: TokenRange): boolean =>
  tokens.slice(from, to).some(({ text }, i, all) => text === 'goto' && all[i + 1]?.text === label);

/** What a jump back to a label runs again. `later` are the statements after it in its block. */
function repeatedFrom({ body }: Lowering, { label, to }: Source<'label'>, later: readonly ast.Statement[]) {
  if (!body) return [];
  if (jumpsTo(label, { tokens: body.tokens, from: later.at(-1)?.to ?? to, to: body.to })) return [body.block()];
  return later.slice(0, later.findLastIndex((statement) => jumpsTo(label, statement)) + 1);
}

const isFalse = (condition: ast.Expression | undefined): boolean =>
  condition?.kind === 'boolean' ? !condition.value : condition?.kind === 'number' && condition.text === '0';

function lowerLoop(l: Lowering, source: Source<'loop'>): Statement {
  const { sight } = l;
  const { init, condition, step, body, bodyFirst } = source;
  if (bodyFirst && isFalse(condition)) return { kind: 'once', source, sight, body: lowerNested(l, body) };
  return l.inBlock(() => ({
    kind: 'loop',
    source,
    sight,
    init: init && lowerStatement(l, init),
    condition: condition && lowerExpression(l, condition),
    step: step && lowerExpression(l, step),
    body: lowerNested(l, body),
    bodyFirst,
  }));
}

function lowerEach(l: Lowering, source: Source<'range-loop'>): Statement {
  const { sight } = l;
  const { variable, body } = source;
  const range = lowerExpression(l, source.range);
  return l.inBlock(() => {
    const element = variable.kind === 'bindings' ? lowerUnpacking(l, variable) : lowerDefinition(l, variable);
    return { kind: 'each', source, sight, element, range, body: lowerNested(l, body) };
  });
}

/** `source` stands at `at` among `all`, if it is one of a sequence. */
export function lowerStatement(
  l: Lowering,
  source: ast.Statement,
  all: readonly ast.Statement[] = [],
  at = 0,
): Statement {
  const { sight } = l;
  const gap = l.gaps?.get(source);
  if (gap) {
    const { effect, mayThrow } = gap;
    return { kind: 'skip', source, sight, declared: gap.declared.map((one) => typedSlotFor(l, one)), effect, mayThrow };
  }
  switch (source.kind) {
    case 'block':
      return { kind: 'block', source, sight, statements: l.inBlock(() => lowerSequence(l, source.statements)) };
    case 'expression': {
      const { expression } = source;
      return {
        kind: 'do',
        source,
        sight,
        expression: lowerExpression(l, expression),
        writesOperands: l.library.writesOperands(expression),
      };
    }
    case 'unparsed':
      return { kind: 'do', source, sight, expression: lowerExpression(l, source), writesOperands: false };
    case 'declarations':
      return {
        kind: 'declare',
        source,
        sight,
        declarations: source.declarations.map((one) => lowerDeclaration(l, one)),
      };
    case 'if':
      return lowerIf(l, source);
    case 'switch':
      return lowerSwitch(l, source);
    case 'case':
      return lowerCase(l, source, all, at);
    case 'try':
      return lowerTry(l, source);
    case 'loop':
      return lowerLoop(l, source);
    case 'range-loop':
      return lowerEach(l, source);
    case 'return':
      return { kind: 'return', source, sight, value: source.value && lowerExpression(l, source.value) };
    case 'break':
    case 'continue':
      return { kind: source.kind, source, sight };
    case 'goto':
      return { kind: 'goto', source, sight, label: source.label };
    case 'label':
      return {
        kind: 'label',
        source,
        sight,
        label: source.label,
        repeated: repeatedFrom(l, source, all.slice(at + 1)),
      };
  }
}

/** The body of a branch or a loop, whose declarations end with it. */
export const lowerNested = (l: Lowering, source: ast.Statement): Statement =>
  source.kind === 'declarations' ? l.inBlock(() => lowerStatement(l, source)) : lowerStatement(l, source);

export function lowerSequence(l: Lowering, all: readonly ast.Statement[]): Statement[] {
  const statements: Statement[] = [];
  for (let at = 0; at < all.length; at += l.gaps?.get(all[at]!)?.length ?? 1)
    statements.push(lowerStatement(l, all[at]!, all, at));
  return statements;
}
