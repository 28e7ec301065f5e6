import { groupBy } from '../../common/collections';
import { shorten } from './markdown';

const MIN_STEM_LENGTH = 8;

const stemOf = (kernel: string): string => kernel.split('<', 1)[0]!;

/** The template's own arguments, without those of the types among them. */
function argumentsOf(kernel: string): string[] {
  const list = kernel.slice(stemOf(kernel).length + 1, -1);
  const items: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: mark, index } of list.matchAll(/[<>(),]/g)) {
    if (mark !== ',') depth += '<('.includes(mark) ? 1 : -1;
    else if (depth === 0) items.push(list.slice(start, (start = index + 1) - 1).trim());
  }
  return [...items, list.slice(start).trim()];
}

/** Shortens the names of these kernels so that they can still be told apart: what they have in common gives way first. */
export function shortKernelNames(kernels: readonly string[], length: number): (kernel: string) => string {
  const byStem = groupBy([...new Set(kernels)], stemOf);
  const argumentsByStem = new Map([...byStem].map(([stem, instances]) => [stem, instances.map(argumentsOf)]));
  return (kernel) => {
    const stem = stemOf(kernel);
    if (kernel.length <= length || stem === kernel) return shorten(kernel, length);
    const peers = argumentsByStem.get(stem) ?? [];
    const telling = argumentsOf(kernel).map((item, index) =>
      peers.some((other) => other[index] !== item) ? item : '…',
    );
    const list = `<${telling.filter((item, index) => item !== '…' || telling[index - 1] !== '…').join(', ')}>`;
    // Where the templates differ too, their names are what tells most.
    const name = byStem.size > 1 ? stem : shorten(stem, Math.max(MIN_STEM_LENGTH, length - list.length));
    return shorten(name + list, length);
  };
}
