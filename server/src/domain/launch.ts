import type { Triple } from '../gpu/gpu';
import type { KernelFacts } from '../kernel/facts';
import type { Span } from '../source/source';
import type { Doubt } from './doubt';
import type { Formula } from './formula';
import type { Library } from './library';

// What evaluation hands to the rules: plain data, with no AST or states.

/** One number of a launch. */
export interface Size {
  /** Null is unknown. */
  readonly value: number | null;
  readonly min: number;
  readonly max: number;
  readonly formula: Formula;
  /** Why `value` is null, as a clause: "`n` is a parameter". */
  readonly whyUnknown: string | undefined;
  /** Why this known value is no witness to a fault. No error or warning may rest on it. */
  readonly doubt: Doubt | undefined;
}

/** An argument of a launch. */
export interface Argument {
  /** What to underline: the argument, or the macro use that holds it. */
  readonly span: Span;
  /** The argument's own text, where it is written in one piece outside any `#define`. */
  readonly editable: Span | undefined;
}

export interface Shape extends Argument {
  readonly axes: Triple<Size>;
  /** Why the axes are no witness when taken together, although each may be one alone. */
  readonly doubt: Doubt | undefined;
  /** The `(32, 8)` that was meant as `dim3(32, 8)`, parentheses included, and how many numbers it holds. */
  readonly comma: (Argument & { readonly count: number }) | undefined;
}

/** `cudaFuncAttributeMaxDynamicSharedMemorySize` for the launched instantiation. */
export type OptIn =
  /** Nothing in sight sets it. */
  | { readonly kind: 'none' }
  | {
      readonly kind: 'unknown';
      readonly why: string;
      /** It is set to the launch's own size, but only where that is at least this much. */
      readonly onlyFrom?: { readonly bytes: number; readonly argument: Argument } | undefined;
    }
  /** The value set on the path, else the largest set anywhere. It may be more than the GPU accepts. */
  | {
      readonly kind: 'set';
      readonly bytes: number;
      readonly argument: Argument;
      /** The size's own text, which may lie in a `#define` body. */
      readonly spelling: Span | undefined;
      /** Set where a GPU may refuse it, and no other opt-in could take its place. */
      readonly isSole?: true;
    };

/** What a launch passes to its kernel, or stores in a member of what it passes. */
export type Given =
  | { readonly kind: 'number'; readonly size: Size }
  | { readonly kind: 'null' }
  /** It points to memory of which nothing is known. */
  | { readonly kind: 'pointer' }
  | {
      /** A kernel cannot reach `host` memory, unless the GPU shares the host's address space. */
      readonly kind: 'device' | 'host';
      /** Where it is allocated or declared. */
      readonly span: Span;
      readonly bytes: Size | undefined;
      /** How many bytes into it the pointer is. */
      readonly offset: number;
    };

/** What a kernel allows of one axis of its launch. */
export interface AxisFreedom {
  /** It does the same however the threads along the axis are divided into blocks. */
  readonly regroups: boolean;
  /** Threads from this index on do nothing, and the others do not care how many there are. In the launch's terms. */
  readonly bound: Formula | undefined;
}

/** One instantiation of a kernel, as one launch runs it. */
export interface Kernel {
  /** For display: `gemm<128, float>`. */
  readonly name: string;
  /** `name`, with enumerators in place of their numbers. */
  readonly label?: string | undefined;
  /** Set where its body is Python. */
  readonly isPython?: true;
  /** Namespaces, then the name. An unnamed namespace is left out. */
  readonly path: readonly string[];
  /** Numbers in decimal (bool and enum too), types as a demangler prints them; null is unknown. */
  readonly templateArguments: readonly (string | null)[];
  /** The compiler was seen to instantiate the code that launches it, and so this kernel too. */
  readonly isInstantiated?: true;
  /** As a demangler prints them (`float const*`); null is unknown. */
  readonly parameterTypes: readonly (string | null)[];
  /** Several kernels share the name, so that it does not convert to a function pointer on its own. */
  readonly overloaded: boolean;
  /** The kernel's name in its definition. */
  readonly definition: Span;
  /** Static shared bytes that are certainly allocated. */
  readonly staticShared: number;
  /** Why there may be more than `staticShared`. */
  readonly staticSharedDoubt: string | undefined;
  readonly launchBounds: { readonly maxThreads: number; readonly span: Span } | undefined;
  /** What its `__block_size__` gives. A launch must ask for that block, or for one of 1. */
  readonly declaredBlock?: Triple<number | null> | undefined;
  /** It is declared `__tile_global__`: the compiler chooses its threads, and the launch must ask for one. */
  readonly isTile: boolean;
  /** The kernel's tiles, shared arrays or template arguments tie it to this block, so no other may be advised. */
  readonly blockIsFixed: boolean;
  /** Undefined where its body is out of sight or too long. */
  readonly facts: KernelFacts | undefined;
  readonly isTooLong?: boolean;
  /** For those of the facts' parameters about which something is known, by their paths. */
  readonly arguments: Readonly<Record<string, Given>>;
  /** Of a kernel that tests nothing, the integer parameters that no index uses. One may be the bound that it lacks. */
  readonly counts: readonly { readonly name: string; readonly size: Size }[];
  /** No thread of it waits for another or shares memory with one, so any may leave early. */
  readonly isSolitary: boolean;
  /** The launch may be meant to cover only a part of the data, with other code for the rest. */
  readonly takesOnePiece: boolean;
  /** Looked for only where the block may be too large, or the grid is empty. */
  readonly freedom: Triple<AxisFreedom> | undefined;
}

export interface Cluster {
  /** From `__cluster_dims__` or a launch attribute; null is unknown. */
  readonly axes: Triple<number | null>;
  readonly span: Span;
  /** `cudaFuncAttributeNonPortableClusterSizeAllowed` is set, or may be. */
  readonly nonPortableAllowed: boolean;
  /** The third argument of the kernel's `__launch_bounds__`. */
  readonly bound: { readonly maxBlocks: number; readonly span: Span } | undefined;
  /** What `__cluster_dims__` says, where a launch attribute gives the axes. */
  readonly declared?: Triple<number | null> | undefined;
  /** `__block_size__` has made the grid count clusters. */
  readonly countedByGrid: boolean;
}

export interface Caller {
  readonly callee: string;
  /** The whole call. */
  readonly span: Span;
  /** The call passes the grid, the block or the kernel as it is launched: the callee is a wrapper. */
  readonly wraps: boolean;
}

/** Why the real build may see other text than was read. */
export type Guess =
  /** A clause: "`WIDE` may be defined by a header that is missing". */
  | { readonly why: string; readonly isOfToolchain?: true }
  /** It is a guess only if a build file names the macro. */
  | { readonly macro: string };

/**
 * What a guess has had a say in. `bounds`: the kernel's `__launch_bounds__` and cluster. `arrays`: its static shared
 * memory. `code`: anything in it, and so its registers. `launch`: that it runs at all, or is one.
 */
export type GuessedPart =
  `${'grid' | 'block'} ${0 | 1 | 2}` | 'shared' | 'opt-in' | 'bounds' | 'arrays' | 'code' | 'launch';

/** The definition of a name with external linkage, or the calls of such a function, which other files may hold. */
export interface Want {
  readonly kind: 'definition' | 'callers';
  readonly name: string;
  /** The class of a member. */
  readonly owner?: string | undefined;
  /** The unit calls it too, so other callers only add to what is known. */
  readonly isCalled?: boolean;
}

/** Conditions that are not known choose among `count` configs that have this `key`. */
export interface Choice {
  readonly key: string;
  readonly count: number;
}

/** A size of a type that the library refuses. */
export interface Misfit {
  readonly span: Span;
  /** Whole sentences. */
  readonly message: string;
  readonly sizes: readonly Size[];
  /** What could stand in the span's place. */
  readonly mended: string | undefined;
  /** Why the user's release of the library may take it, as a clause. */
  readonly doubt?: string | undefined;
}

/** One way in which a launch runs. */
export interface Config {
  /** Set for a launch from Python, as are `misfits`. */
  readonly library?: Library;
  readonly misfits?: readonly Misfit[];
  readonly grid: Shape;
  readonly block: Shape;
  /** Dynamic bytes. */
  readonly shared: Size;
  /** Undefined when the launch leaves the argument out. */
  readonly sharedArgument: Argument | undefined;
  readonly cluster: Cluster | undefined;
  readonly cooperative: boolean;
  /** Set where the grid is computed in 32 bits from a count that has 64 elsewhere. */
  readonly narrowCount:
    | {
        readonly factors: readonly string[];
        /** The most that its type holds. */
        readonly max: number;
        /** The kernel's, if that is where it has 64 bits. Otherwise it had them before it was converted. */
        readonly parameter: Span | undefined;
        /** Where a product begins, which a cast would widen. */
        readonly firstFactor: Span | undefined;
      }
    | undefined;
  /** The numbers among the kernel's template arguments and in the lengths of its shared arrays. */
  readonly kernelFormulas: readonly Formula[];
  /** Undefined when it could not be resolved. */
  readonly kernel: Kernel | undefined;
  readonly optIn: OptIn;
  /** Innermost first. */
  readonly callers: readonly Caller[];
  /** Why the whole path is no witness. No error or warning may rest on it. */
  readonly doubt: Doubt | undefined;
  /** What may keep some GPUs from the path, as in "a test of `cc`". A fault of only some GPUs is then `may-exceed`. */
  readonly capabilityGuard: string | undefined;
  /** A fault that rests on one of these is `may-exceed`. */
  readonly guesses: readonly { readonly part: GuessedPart; readonly guess: Guess }[];
  /** The program tests for this launch's failure and then tries another size, or asserts that it fails. */
  readonly expectsFailure: boolean;
  /** It comes from a header function that this unit does not call. It yields to configs from a unit that does. */
  readonly uncalled: boolean;
  /** What its block, its shared size or its kernel is unknown for want of. */
  readonly wants: readonly Want[];
  /** Set where the same calls reach the launch with other sizes too. */
  readonly choice: Choice | undefined;
}

/** `at` and `kernelText` together identify a launch, across units too. */
export interface Launch {
  /** `<<<`, the name of the function that launches, or `python`. */
  readonly form: string;
  /** The `<<<`, the API's name, or the outermost use of the macro whose body holds them. In Python, the start of the call. */
  readonly at: Span;
  /** The whole launch expression, or that macro use. */
  readonly span: Span;
  /** The callee as written, after expansion. */
  readonly kernelText: string;
  /**
   * The statement that is this launch and nothing else, with its `;`; undefined inside a macro or a larger expression.
   * `bare`: it is the unbraced body of an `if`, `else` or loop.
   */
  readonly statement: { readonly span: Span; readonly bare: boolean } | undefined;
  readonly onDevice: boolean;
  /** `cudaGetLastError` or `cudaPeekAtLastError` follows, or may, or an API launch's result is used. */
  readonly checked: boolean;
  /** Set where it runs on the default stream, although there is another that its function should use. */
  readonly missedStream:
    | {
        /** A parameter is a `stream` or a `handle` that holds one, or the function is an operator of PyTorch, which has a `current` one. */
        readonly kind: 'stream' | 'handle' | 'current';
        /** Of that parameter or function. */
        readonly name: string;
        readonly span: Span;
        /** The last argument between the chevrons and their number, where the stream can be added there. */
        readonly end: { readonly span: Span; readonly arguments: number } | undefined;
      }
    | undefined;
  /** Empty for a launch that never runs on this target. */
  readonly configs: readonly Config[];
}

/** Those about the sizes, which leaves out the one about the whole path. */
export const doubtsAboutSizes = ({ grid, block, shared }: Config): Doubt[] =>
  [block, grid, ...block.axes, ...grid.axes, shared].flatMap((part) => part.doubt ?? []);
