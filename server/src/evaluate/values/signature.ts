import { attached, Attached, serialOf } from '../../common/attached';
import { operandKey } from '../../domain/terms';
import { keyOfScope, nameOfFunctions } from '../../frontend/cpp/semantics/identity';
import type { Place, Value } from './values';

const placeKey = ({ root, path }: Place): string => {
  const own =
    root.kind === 'local'
      ? root.slot
      : root.kind === 'heap'
        ? `#${root.pointer.id}`
        : root.kind === 'variable'
          ? `@${serialOf(root)}`
          : `(${signature(root.value, true)})`;
  return `&${own}.${path.map((step) => (typeof step === 'string' ? step : operandKey(step))).join('.')}`;
};

function partsKey(parts: Iterable<[string | number, Value]>, precise: boolean): string {
  const texts: string[] = [];
  for (const [key, part] of parts) {
    const text = signature(part, precise);
    if (text !== '') texts.push(`${key}:${text}`);
  }
  return texts.sort().join(';');
}

const keyOfClosureScope = attached(keyOfScope);
const preciseSignatures = new Attached<Value, string>();
const constantSignatures = new Attached<Value, string>();

/** Equal for equal values. Unless `precise`, it is empty for all that is not a constant. */
export function signature(value: Value, precise: boolean): string {
  switch (value.kind) {
    case 'int':
      return precise || typeof value.operand === 'bigint'
        ? `${operandKey(value.operand)}${value.type.rank}${value.type.signed}`
        : '';
    case 'float':
      return `${value.trace.value ?? (precise ? '?' : '')}`;
    case 'opaque':
      return precise ? `#${value.term.id}` : '';
    case 'aggregate': {
      const cache = precise ? preciseSignatures : constantSignatures;
      let text = cache.get(value);
      if (text === undefined) {
        const parts = partsKey(value.parts, precise);
        const rest = value.rest === 'zero' ? '0' : precise ? `#${value.rest.id}` : '';
        cache.set(value, (text = parts || rest ? `{${parts}|${rest}}` : ''));
      }
      return text;
    }
    case 'pointer':
    case 'reference':
      return value.place ? placeKey(value.place) : precise ? 'null' : '';
    case 'function':
      return nameOfFunctions(value.functions);
    case 'closure':
      return `[${serialOf(value.lambda)} ${keyOfClosureScope(value.scope)} ${partsKey(value.captures, precise)}]`;
    case 'list':
      return `(${partsKey(value.items.map((item) => item.value).entries(), precise)})`;
    case 'void':
      return '';
  }
}

export const sameValue = (a: Value, b: Value): boolean =>
  a === b || (a.kind === b.kind && signature(a, true) === signature(b, true));
