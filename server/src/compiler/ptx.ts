import path from 'node:path';
import type { Line } from './complaints';

const HEAD = /^(?:\.\w+\s+)*\.(entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)/;
const SOURCE_FILE = /^\s*\.file\s+(\d+)\s+"([^"]*)"/;
const SOURCE_LINE = /(?:\.loc|inlined_at)\s+(\d+) (\d+)/g;
const CALLED = /^\s*([\w$]+),\s*$/;

interface Routine {
  readonly symbol: string;
  readonly isKernel: boolean;
  readonly callees: Set<string>;
  /** Its lines in the PTX. */
  readonly from: number;
  to: number;
  /** The lines of the source that its code comes from, by the number of their file. */
  readonly sources: { readonly file: string; readonly line: number; readonly isInlined: boolean }[];
}

/** Tells which kernels a line of the PTX, or of its source, ends up in. */
export class Ptx {
  private readonly routines: Routine[] = [];
  private readonly files = new Map<string, string>();

  constructor(text: string) {
    text.split(/\r?\n/).forEach((line, index) => {
      const [, kind, symbol] = HEAD.exec(line) ?? [];
      const from = index + 1;
      if (symbol)
        this.routines.push({ symbol, isKernel: kind === 'entry', callees: new Set(), from, to: from, sources: [] });
      const [, number, file] = SOURCE_FILE.exec(line) ?? [];
      if (number && file) this.files.set(number, path.normalize(file));

      const routine = this.routines.at(-1);
      if (!routine) return;
      routine.to = from;
      const callee = CALLED.exec(line)?.[1];
      if (callee) routine.callees.add(callee);
      for (const [, file, at] of line.matchAll(SOURCE_LINE))
        routine.sources.push({ file: file!, line: Number(at), isInlined: line.includes('inlined_at') });
    });
  }

  get kernels(): string[] {
    return this.kernelsReaching(() => true);
  }

  kernelsAt(line: number): string[] {
    return this.kernelsReaching(({ from, to }) => from <= line && line <= to);
  }

  /** Needs PTX that was made with line information. A declaration gives no code, so the lines around it stand in. */
  kernelsFrom({ path: source, line }: Line): string[] {
    const wanted = path.normalize(source);
    return this.kernelsReaching(({ sources }) => {
      const inFile = sources.filter(({ file }) => this.files.get(file) === wanted);
      const own = inFile.filter(({ isInlined }) => !isInlined);
      return (
        inFile.some((one) => one.line === line) ||
        (!!own[0] && own[0].line <= line && own.some((one) => one.line > line))
      );
    });
  }

  private kernelsReaching(isWanted: (routine: Routine) => boolean): string[] {
    const reaching = new Set(this.routines.filter(isWanted));
    for (const { symbol, isKernel } of reaching)
      if (!isKernel) for (const caller of this.routines) if (caller.callees.has(symbol)) reaching.add(caller);
    return [...reaching].filter(({ isKernel }) => isKernel).map(({ symbol }) => symbol);
  }
}
