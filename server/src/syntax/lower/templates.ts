import type { TemplateParameter } from '../ast';
import { wordSet } from '../keywords';
import { deeper, isIdentifier, isTooDeep, opensGroup, textAt, withScope, type Context, type Read } from './context';
import { find, skip } from './lists';
import { meaningOf, scanName } from './names';
import { Meaning } from './scope';
import { lowerParameter } from './signatures';
import { lowerTypeOrExpression } from './types';

const TYPE_KEYS = wordSet('typename class');
const STANDARD_CONCEPTS = wordSet('integral signed_integral unsigned_integral floating_point invocable');

/** Reads `<…>` after `template`, and binds the parameters in the scope of `cx`. */
export function readTemplateHead(cx: Context, open: number, to: number): Read<TemplateParameter[]> | undefined {
  if (textAt(cx, open, to) !== '<' || isTooDeep(cx, open)) return undefined;
  const parameters: TemplateParameter[] = [];
  let at = open + 1;
  while (textAt(cx, at, to) !== '>') {
    const isTemplate = textAt(cx, at, to) === 'template';
    const from = isTemplate ? readTemplateHead(withScope(deeper(cx), 'template'), at + 1, to)?.next : at;
    if (from === undefined) return undefined;
    for (at = from; ![',', '>'].includes(textAt(cx, at, to)); at = skip(cx, at, to, 'template-head')) {
      if (['', ';', 'template'].includes(textAt(cx, at, to)) && textAt(cx, at - 1) !== '::') return undefined;
      if (at >= to) return undefined;
    }
    parameters.push(lowerTemplateParameter(deeper(cx), from, at, isTemplate));
    if (textAt(cx, at) === ',') at++;
  }
  const next = constraintEnd(cx, at + 1, to);
  return { value: next > at + 1 ? parameters.map((one) => ({ ...one, constrained: true })) : parameters, next };
}

function lowerTemplateParameter(cx: Context, from: number, to: number, isTemplate: boolean): TemplateParameter {
  const end = find(cx, '=', from, to, 'type');
  const fallback = end < to ? lowerTypeOrExpression(cx, end + 1, to) : undefined;
  const keyEnd = typeKeyEnd(cx, from, end);
  const pack = textAt(cx, keyEnd, end) === '...';
  const nameAt = pack ? keyEnd + 1 : keyEnd;
  if (keyEnd > from && end <= nameAt + 1) {
    const name = isIdentifier(cx, nameAt, end) ? textAt(cx, nameAt) : undefined;
    if (name) cx.scope.bind(name, Meaning.type | (isTemplate ? Meaning.template : 0));
    const parameter = { name, type: undefined, fallback, pack, ...(isTemplate && { takesTemplate: true }) };
    return TYPE_KEYS.has(textAt(cx, from)) ? parameter : { ...parameter, constrained: true };
  }
  const parameter = lowerParameter(cx, from, end);
  return { name: parameter.name?.text, type: parameter.type, fallback, pack: parameter.pack };
}

/** The index after `typename`, `class` or a concept, or else `from`. */
function typeKeyEnd(cx: Context, from: number, to: number): number {
  if (TYPE_KEYS.has(textAt(cx, from, to))) return from + 1;
  const name = scanName(cx, from, to, 'type');
  if (!name) return from;
  return meaningOf(cx, name) & Meaning.concept || STANDARD_CONCEPTS.has(name.parts.at(-1)!.name) ? name.to : from;
}

/** The index after `requires A<T> && (N > 0)`, where one stands at `from`. */
function constraintEnd(cx: Context, from: number, to: number): number {
  let at = from;
  for (let joint = 'requires'; textAt(cx, at, to) === joint; joint = textAt(cx, at, to) === '||' ? '||' : '&&') {
    at += textAt(cx, at + 1, to) === 'requires' ? 2 : 1;
    if (opensGroup(cx, at, '(', to)) at = cx.brackets.after(at);
    else at = scanName(cx, at, to, 'type')?.to ?? at;
    if (opensGroup(cx, at, '{', to)) at = cx.brackets.after(at);
  }
  return at;
}
