import type { Capture, Expression, FunctionDeclaration, Lambda } from '../ast';
import { deeper, isUnseenMacro, opensGroup, textAt, withScope, type Context } from './context';
import { lowerExpression } from './expressions';
import { lazyBody } from './functions';
import { unparsed } from './launches';
import { splitGroup } from './lists';
import { simpleName } from './names';
import { newQualifiers, skipQualifiers } from './qualifiers';
import { Meaning } from './scope';
import { readSignature } from './signatures';
import { readTemplateHead } from './templates';

/** The index after the body of a lambda whose captures open at `from`. */
export function lambdaEnd(cx: Context, from: number, to: number): number | undefined {
  for (let at = from; at < to && textAt(cx, at) !== ';'; at = cx.brackets.after(at)) {
    if (opensGroup(cx, at, '{')) return cx.brackets.after(at);
  }
  return undefined;
}

export function lowerLambda(outer: Context, from: number, to: number): Expression {
  const { tokens } = outer;
  const cx = withScope(deeper(outer), 'block');
  const { defaultCapture, captures } = lowerCaptures(cx, from);
  const head = readTemplateHead(cx, cx.brackets.after(from), to);
  const qualifiers = newQualifiers();
  let open = skipQualifiers(cx, head?.next ?? cx.brackets.after(from), to, qualifiers);
  while (isUnseenMacro(cx, open, to)) open = skipQualifiers(cx, open + 1, to, qualifiers);
  const signature = readSignature(cx, open, to, qualifiers);
  if (!opensGroup(cx, signature.next, '{', to)) return unparsed(outer, from, to);
  const operator: FunctionDeclaration = {
    kind: 'function',
    tokens,
    from,
    to,
    template: head?.value,
    outerTemplates: [],
    name: simpleName(cx, from, 'operator()'),
    result: signature.result ?? { kind: 'builtin-type', name: 'auto' },
    parameters: signature.parameters,
    variadic: signature.variadic,
    specifiers: qualifiers.specifiers,
    attributes: qualifiers.attributes,
    memberInits: [],
    body: lazyBody(signature.inside, signature.next),
  };
  return { kind: 'lambda', tokens, from, to, defaultCapture, captures, function: operator };
}

function lowerCaptures(cx: Context, open: number): Pick<Lambda, 'defaultCapture' | 'captures'> {
  let defaultCapture: Lambda['defaultCapture'];
  const captures: Capture[] = [];
  for (const [from, to] of splitGroup(cx, open, 'expression')) {
    const first = textAt(cx, from);
    if (to === from + 1 && (first === '=' || first === '&')) {
      defaultCapture = first;
      continue;
    }
    let at = from;
    while (['&', '*', '...'].includes(textAt(cx, at, to))) at++;
    const name = textAt(cx, at, to);
    const initFrom = textAt(cx, at + 1, to) === '=' ? at + 2 : at + 1;
    const init = initFrom < to && textAt(cx, initFrom) !== '...' ? lowerExpression(cx, initFrom, to) : undefined;
    if (init) cx.scope.bind(name, Meaning.value);
    captures.push({ name, byReference: first === '&' || first === 'this', init });
  }
  return { defaultCapture, captures };
}
