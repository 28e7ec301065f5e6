export const NUMBA_KERNEL = `from numba import cuda

@cuda.jit
def add(x):
    i = cuda.grid(1)
    if i < x.size:
        x[i] += 1
`;

export const numba = (launch: string) => `${NUMBA_KERNEL}\n${launch}\n`;

/** Its grid and block are exchanged. */
export const SWAPPED = numba('n = 1_000_000\nblocks = (n + 255) // 256\nadd[256, blocks](cuda.device_array(n))');

/** A cell that starts with `# ` and a capital is Markdown. */
export const isMarkdown = (cell: string) => /^# [A-Z]/.test(cell);

export function notebookJson(sources: readonly string[]): string {
  const cells = sources.map((source) =>
    isMarkdown(source)
      ? { cell_type: 'markdown', metadata: {}, source }
      : { cell_type: 'code', metadata: {}, source, outputs: [], execution_count: null },
  );
  return JSON.stringify({ cells, metadata: { language_info: { name: 'python' } }, nbformat: 4, nbformat_minor: 2 });
}
