import type { Kernel } from '../domain/launch';
import { demangle, type KernelSymbol } from './demangle';

type Parts = readonly (string | null)[];

/** The kernels of one compile, found by our description of them. */
export class CompiledKernels<Usage extends { readonly symbol: string }> {
  private readonly byPath = new Map<string, { symbol: KernelSymbol; usage: Usage }[]>();

  constructor(usages: readonly Usage[]) {
    for (const usage of usages) {
      const symbol = demangle(usage.symbol);
      const path = symbol.path.join('::');
      if (!this.byPath.has(path)) this.byPath.set(path, []);
      this.byPath.get(path)!.push({ symbol, usage });
    }
  }

  /** Undefined unless exactly one fits: another kernel's count could raise a false error. */
  find(
    kernel: Pick<Kernel, 'path' | 'templateArguments' | 'parameterTypes' | 'overloaded' | 'isInstantiated'>,
  ): Usage | undefined {
    // An `extern "C"` name does not show its namespace.
    const plain = this.byPath.get(kernel.path.at(-1) ?? '')?.filter(({ symbol }) => symbol.isPlain);
    const named = this.byPath.get(kernel.path.join('::')) ?? plain ?? [];
    const fitting = named.filter(
      ({ symbol }) =>
        agree(kernel.templateArguments, symbol.templateArguments) &&
        (!kernel.overloaded || agree(kernel.parameterTypes, symbol.parameterTypes)),
    );
    const [only] = fitting;
    if (!only || fitting.length > 1) return undefined;
    return kernel.isInstantiated || isProven(kernel.templateArguments, only.symbol) ? only.usage : undefined;
  }
}

function agree(ours: Parts, theirs: Parts | undefined): boolean {
  if (!theirs) return true;
  const bare = (text: string): string => text.replace(/\(anonymous namespace\)::|\s/g, '');
  const same = (a: string | null, b: string | null): boolean => a === null || b === null || bare(a) === bare(b);
  return ours.length === theirs.length && ours.every((part, index) => same(part, theirs[index] ?? null));
}

/**
 * An argument that only the compiler knows may belong to another launch's instantiation, while ours was never made.
 * `void` is what `enable_if` leaves.
 */
function isProven(ours: Parts, { templateArguments: theirs }: KernelSymbol): boolean {
  return (
    !!theirs && ours.every((part, index) => (part === null) === (theirs[index] === null) || theirs[index] === 'void')
  );
}
