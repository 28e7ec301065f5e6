import { parseSource } from '../support/parse';
import { print } from './print';

/** The printed declarations of `source`, less those of `before`. */
export async function declarationsOf(source, before = '') {
  const { declarations } = await parseSource(source, { prelude: { path: '<prelude>', text: before } });
  return declarations.map(print).join(' ');
}

/** The printed statements of a function whose body is `source`. */
export async function statementsOf(source, before = '') {
  return (await declarationsOf(`void test() {\n${source}\n}`, before)).slice('fn test() -> void { '.length, -2);
}
