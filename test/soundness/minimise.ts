import type { Node } from './program';

type Test = (nodes: readonly Node[]) => boolean;

function shrink(nodes: readonly Node[], stillFails: Test): readonly Node[] {
  // Uses come after declarations, so from the end one pass removes both.
  let kept = nodes;
  for (let index = nodes.length - 1; index >= 0; index--) {
    const node = kept[index]!;
    const around = kept;
    if (typeof node === 'string' && node.startsWith('#include')) continue;
    if (stillFails(around.toSpliced(index, 1))) {
      kept = around.toSpliced(index, 1);
    } else if (typeof node !== 'string') {
      const body = shrink(node.body, (smaller) => stillFails(around.with(index, { ...node, body: smaller })));
      const unwrapped = around.toSpliced(index, 1, ...body);
      kept = stillFails(unwrapped) ? unwrapped : around.with(index, { ...node, body });
    }
  }
  return kept;
}

/** Leaves out every statement and declaration without which the program still fails. */
export function minimise(program: readonly Node[], stillFails: Test): readonly Node[] {
  return shrink(shrink(program, stillFails), stillFails);
}
