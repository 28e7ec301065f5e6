import type { Config, Launch } from '../domain/launch';
import type { Script } from '../frontend/python/ast';
import type { Target } from '../gpu/gpu';
import type { SourceFile, Span } from '../source/source';
import type { Text } from './values';

/** CUDA C++ that Python hands to a compiler. */
export interface CudaSource {
  readonly text: Text;
  /** Undefined where they are not known. */
  readonly options: readonly string[] | undefined;
  /** The file whose folder its headers are looked for in. */
  readonly home: SourceFile;
}

/** A kernel of such a source, with what its attributes say of every launch. */
export type CompiledKernel = Pick<Config, 'kernel' | 'cluster' | 'guesses' | 'kernelFormulas'>;

export interface PythonRequest {
  readonly main: SourceFile;
  /** One for a file, and one for each Python cell of a notebook. */
  readonly scripts: readonly Script[];
  readonly target: Target;
  /** `package` for a folder with no `__init__.py`. */
  findModule(name: string, from: SourceFile): SourceFile | 'package' | undefined;
  /** A C++ or CUDA file of the workspace, by its path or the end of that. */
  readCode(name: string, from: SourceFile): SourceFile | undefined;
  /** Takes note of the source's own launches, and gives the kernels of these names. */
  compile(source: CudaSource, names: readonly string[]): ReadonlyMap<string, CompiledKernel>;
  throwIfCancelled(): void;
}

export interface PythonEvaluation {
  readonly launches: readonly Launch[];
  readonly notes: readonly { readonly span: Span; readonly message: string }[];
  readonly steps: number;
}
