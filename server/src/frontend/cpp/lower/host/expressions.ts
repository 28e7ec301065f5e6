import { BOOL } from '../../../../domain/integers';
import { type Label, labelOfMacro } from '../../../../domain/trace';
import { LEFT_OUT } from '../../../../source/token';
import type * as ast from '../../ast';
import { isTypeSyntax, mentionsOf, plainName, unexpandedIn } from '../../semantics/syntax-queries';
import type { Expression, FoldSide, Initialiser, Member, Named } from './code';
import { forwardedBy, lowerArguments, lowerCall, lowerLaunch, tiedBy } from './calls';
import { idiomOfChoice, idiomOfSum } from './idioms';
import { characterLiteral, converterOf, numberLiteral } from './literals';
import type { Lowering } from './lowering';
import { lowerSequence } from './statements';

type Source<Kind> = Extract<ast.Expression, { kind: Kind }>;

/** Of the object-like macro whose whole body the expression is. */
export function macroOf(source: ast.Expression): Label | undefined {
  const { tokens, from, to } = source;
  const expansion = tokens[from]?.expansion;
  if (!expansion) return undefined;
  const { definition } = expansion;
  const isWholeBody =
    definition.file.text[definition.end] !== '(' &&
    tokens[to - 1]!.expansion?.definition === definition &&
    tokens[from - 1]?.expansion?.definition !== definition &&
    tokens[to]?.expansion?.definition !== definition;
  return isWholeBody ? labelOfMacro(expansion, source) : undefined;
}

export function lowerName(l: Lowering, source: ast.Name): Named {
  const { sight } = l;
  const macro = macroOf(source);
  const name = plainName(source);
  const variable = name === undefined ? undefined : sight.find(name);
  return variable
    ? { kind: 'variable', source, sight, isPlain: true, macro, variable }
    : { kind: 'name', source, sight, isPlain: true, macro, reference: l.name(source) };
}

export const lowerInitialiser = (l: Lowering, init: ast.Initializer): Initialiser =>
  init.kind === 'value'
    ? { kind: 'value', value: lowerExpression(l, init.value) }
    : { kind: 'arguments', args: lowerArguments(l, init.args) };

export const lowerMember = (l: Lowering, { object, arrow, member }: Source<'member'>): Member => ({
  object: lowerExpression(l, object),
  isIndirect: arrow,
  name: member.name,
  typeArguments: l.typeArguments([member]),
});

const lowerPattern = (l: Lowering, source: ast.Expression): FoldSide => ({
  pattern: lowerExpression(l, source),
  names: unexpandedIn(source),
});

const hasGap = ({ kind, tokens, from, to }: ast.Expression): boolean =>
  kind === 'unparsed' && tokens.slice(from, to).some(({ text }) => text === LEFT_OUT);

function lowerLiteral(
  { sight }: Lowering,
  source: Source<'number' | 'character'>,
  macro: Label | undefined,
): Expression {
  const { kind, text } = source;
  const literal = kind === 'number' ? numberLiteral(text) : characterLiteral(text);
  if (!literal) return { kind: 'literal', source, sight, isPlain: true, macro, text, converter: converterOf(text) };
  return literal.kind === 'float'
    ? { kind: 'float', source, sight, isPlain: true, macro, value: literal.value, type: literal.type }
    : {
        kind: 'integer',
        source,
        sight,
        isPlain: true,
        macro,
        value: literal.value,
        type: literal.type,
        isSpelled: kind === 'number',
      };
}

function lowerUnary(l: Lowering, source: Source<'unary'>, macro: Label | undefined): Expression {
  const { sight } = l;
  const { operator } = source;
  const operand = lowerExpression(l, source.operand);
  const { isPlain } = operand;
  if (operator === '*') return { kind: 'pointee', source, sight, isPlain, macro, pointer: operand };
  return operator === '&'
    ? { kind: 'address', source, sight, isPlain, macro, operand }
    : { kind: 'unary', source, sight, isPlain, macro, operator, operand };
}

function lowerOperation(
  l: Lowering,
  source: Source<'binary' | 'logical' | 'comma'>,
  macro: Label | undefined,
): Expression {
  const { sight } = l;
  const left = lowerExpression(l, source.left);
  const right = lowerExpression(l, source.right);
  const isPlain = left.isPlain && right.isPlain;
  if (source.kind === 'comma') return { kind: 'sequence', source, sight, isPlain: false, macro, left, right };
  if (source.kind === 'logical')
    return { kind: 'logical', source, sight, isPlain, macro, operator: source.operator, left, right };
  const { operator } = source;
  const idiom = operator === '+' ? idiomOfSum(left, right) : undefined;
  return {
    kind: 'binary',
    source,
    sight,
    isPlain,
    macro,
    operator,
    left,
    right,
    idiom,
    makesView: l.library.makesView(source),
  };
}

function lowerClosure(l: Lowering, source: ast.Lambda, macro: Label | undefined): Expression {
  const captures = new Map(
    source.captures.map(({ name, byReference, init }) => [
      name,
      { byReference, init: init && lowerExpression(l, init) },
    ]),
  );
  return {
    kind: 'closure',
    source,
    sight: l.sight,
    isPlain: false,
    macro,
    names: mentionsOf(source.function.body ?? source),
    captures,
    byReference: source.defaultCapture === '&',
    copiesSelf: captures.get('this')?.byReference === false,
  };
}

/** GNU's `({ …; value; })`. */
function lowerStatements(l: Lowering, source: Source<'statements'>, macro: Label | undefined): Expression {
  const { sight } = l;
  const all = source.block.statements;
  const last = all.at(-1);
  const value = last?.kind === 'expression' ? last.expression : undefined;
  return l.inBlock(() => {
    const statements = lowerSequence(l, value ? all.slice(0, -1) : all);
    return {
      kind: 'statements',
      source,
      sight,
      isPlain: false,
      macro,
      statements,
      result: value && lowerExpression(l, value),
    };
  });
}

const MEASURES = { sizeof: 'size', alignof: 'alignment', 'sizeof...': 'count' } as const;

export function lowerExpression(l: Lowering, source: ast.Expression): Expression {
  if (source.kind === 'name') return lowerName(l, source);
  const { sight } = l;
  const macro = macroOf(source);
  switch (source.kind) {
    case 'number':
    case 'character':
      return lowerLiteral(l, source, macro);
    case 'boolean':
      return {
        kind: 'integer',
        source,
        sight,
        isPlain: true,
        macro,
        value: source.value ? 1n : 0n,
        type: BOOL,
        isSpelled: false,
      };
    case 'string':
    case 'null':
    case 'this':
      return { kind: source.kind === 'this' ? 'self' : source.kind, source, sight, isPlain: true, macro };
    case 'member': {
      const member = lowerMember(l, source);
      return { kind: 'member', source, sight, isPlain: member.object.isPlain, macro, member };
    }
    case 'index': {
      const [object, index] = [lowerExpression(l, source.object), lowerExpression(l, source.index)];
      return { kind: 'element', source, sight, isPlain: object.isPlain && index.isPlain, macro, object, index };
    }
    case 'unary':
      return lowerUnary(l, source, macro);
    case 'binary':
    case 'logical':
    case 'comma':
      return lowerOperation(l, source, macro);
    case 'conditional': {
      const condition = lowerExpression(l, source.condition);
      const [then, otherwise] = [lowerExpression(l, source.then), lowerExpression(l, source.otherwise)];
      const idiom = idiomOfChoice({ condition, then, otherwise });
      return { kind: 'choice', source, sight, isPlain: false, macro, condition, then, otherwise, idiom };
    }
    case 'assign': {
      const { operator } = source;
      const [target, value] = [lowerExpression(l, source.target), lowerExpression(l, source.value)];
      return {
        kind: 'assign',
        source,
        sight,
        isPlain: false,
        macro,
        operator,
        target,
        value,
        parts: operator ? undefined : tiedBy(target),
      };
    }
    case 'update': {
      const { operator, prefix, operand } = source;
      return {
        kind: 'update',
        source,
        sight,
        isPlain: false,
        macro,
        operator,
        givesNew: prefix,
        target: lowerExpression(l, operand),
      };
    }
    case 'cast': {
      const operand = lowerExpression(l, source.operand);
      const { isPlain } = operand;
      return {
        kind: 'convert',
        source,
        sight,
        isPlain,
        macro,
        type: l.type(source.type),
        operand,
        isChecked: !!source.dynamic,
      };
    }
    case 'construct':
      return {
        kind: 'construct',
        source,
        sight,
        isPlain: false,
        macro,
        type: l.type(source.type),
        init: lowerInitialiser(l, source.init),
      };
    case 'new': {
      const init = source.init && lowerInitialiser(l, source.init);
      return { kind: 'allocate', source, sight, isPlain: false, macro, type: l.type(source.type), init };
    }
    case 'delete':
      return { kind: 'release', source, sight, isPlain: false, macro, operand: lowerExpression(l, source.operand) };
    case 'throw':
      return {
        kind: 'throw',
        source,
        sight,
        isPlain: false,
        macro,
        operand: source.operand && lowerExpression(l, source.operand),
      };
    case 'braces': {
      const items = source.items.map(({ designator, value }) => ({ designator, value: lowerExpression(l, value) }));
      return {
        kind: 'list',
        source,
        sight,
        isPlain: false,
        macro,
        items,
        hasGap: source.items.some(({ value }) => hasGap(value)),
      };
    }
    case 'sizeof': {
      const measured = source.operand;
      const type = isTypeSyntax(measured) ? l.type(measured) : undefined;
      const operand = isTypeSyntax(measured) ? undefined : lowerExpression(l, measured);
      return { kind: 'measure', source, sight, isPlain: true, macro, of: MEASURES[source.operator], type, operand };
    }
    case 'call':
      return lowerCall(l, source, macro);
    case 'launch':
      return lowerLaunch(l, source);
    case 'lambda':
      return lowerClosure(l, source, macro);
    case 'pack': {
      const { pattern, names } = lowerPattern(l, source.pattern);
      return { kind: 'spread', source, sight, isPlain: false, macro, pattern, names, forwarded: forwardedBy(pattern) };
    }
    case 'fold': {
      const [left, right] = [source.left, source.right].map((side) => side && lowerPattern(l, side));
      return { kind: 'fold', source, sight, isPlain: false, macro, operator: source.operator, left, right };
    }
    case 'statements':
      return lowerStatements(l, source, macro);
    case 'unparsed':
      return {
        kind: 'unseen',
        source,
        sight,
        isPlain: false,
        macro,
        launches: source.launches.map((one) => lowerLaunch(l, one)),
      };
  }
}
