import type { Origin } from '../domain/terms';
import { looksLikeMacro } from '../frontend/cpp/semantics/syntax-queries';
import { DOUBLE, INT, LONG, SIZE, type Type } from '../frontend/cpp/semantics/types';
import { oncePerName } from './by-name';

/** A function of a well-known library. Unless said here, it keeps no pointer and lets none of the program's code run. */
export interface LibraryCall {
  /** Set where the result is the program's input or an error code. */
  readonly source?: Origin['source'];
  readonly result?: Type;
  /** What it stores through its pointers. */
  readonly writes?: Origin['source'];
  /** The arguments whose pointers it only reads. */
  readonly reads?: (position: number) => boolean;
  /** It may write memory that the program has stored sizes in. */
  readonly writesThroughPointers?: boolean;
  /** It may keep a pointer that it does not just read, for a later call to write through. */
  readonly keepsPointers?: boolean;
  /** Callbacks, other threads or work that was recorded earlier may run before it returns. */
  readonly yields?: boolean;
  /** A method that leaves its object as it is. */
  readonly keepsObject?: boolean;
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));
const everything = (): boolean => true;

const PURE =
  words(`printf fprintf vprintf puts fputs putchar fputc perror fflush fwrite fopen fclose fseek ftell rewind feof ferror
  strlen strcmp strncmp strcasecmp strncasecmp strstr strchr strrchr memcmp getenv malloc calloc realloc free aligned_alloc
  srand srand48 drand48 clock sleep usleep isnan isinf isfinite exp expf logf log log2 log2f pow powf sqrt sqrtf rsqrtf
  sin sinf cos cosf tan tanf tanh tanhf erf erff fabs fabsf ceil ceilf floor floorf round roundf min max abs toupper tolower
  isdigit to_string __syncthreads __syncwarp __common_divisor __same_types __integral_type __floating_type __least_of __most_of __length`);
const WRITING =
  words(`memcpy memmove memset sprintf snprintf time strcpy strncpy strcat strncat gettimeofday clock_gettime
  posix_memalign strtok fill fill_n copy copy_n iota`);
const READING_INPUT = words('scanf fscanf sscanf fread read fgets');
const INPUT_TYPES: ReadonlyMap<string, Type> = new Map<string, Type>([
  ...['atoi', 'stoi', 'rand', 'getchar'].map((name) => [name, INT] as const),
  ...['atol', 'atoll', 'strtol', 'strtoll', 'stol', 'stoll'].map((name) => [name, LONG] as const),
  ...['strlen', 'strtoul', 'strtoull', 'stoul', 'stoull'].map((name) => [name, SIZE] as const),
  ...['atof', 'strtod', 'stod'].map((name) => [name, DOUBLE] as const),
]);

/** They do not return. */
export const ENDING_FUNCTIONS = words(`exit _exit _Exit quick_exit abort terminate unreachable __trap __builtin_trap
  __builtin_unreachable __assert_fail MPI_Abort longjmp siglongjmp`);

/** They may throw, although evaluation follows them as if they did not. */
export const MODELLED_THROWERS =
  words(`at new resize reserve assign push_back emplace_back dynamic_cast std::vector vector
  host_vector device_vector std::make_unique std::make_shared make_unique make_shared`);

/** They pass their arguments on to the constructor of the class that they are given. */
export const OWNING_FACTORIES = words('make_unique make_shared');

/** What follows `cuda`, `cu` or `hip`. Programs have helpers with those prefixes too, such as `cudaPickBlock`. */
const RUNTIME_FAMILIES = `Array ChooseDevice Checkpoint Coredump Create(Channel|Surface|Texture) Ctx D3D\\d+ Destroy(External|Surface|Texture) Dev(ice|Resource|Sm) Driver
  EGL Event External Flush Free Func GL[A-Z] Get(Channel|Device|Driver|Error|Export|Func|Kernel|Last|Mipmapped|Proc|Surface|Symbol|Texture)
  Graph Green Host Import Init(Device)?$ Ipc Kernel(Get|Set) Launch(Kernel|Cooperative|HostFunc) Library Link Malloc Mem Mipmapped Module Multicast
  Occupancy Peek Pointer Profiler Runtime Set(Device|Valid) Signal Stream Surf Tensor Tex Thread User VDPAU Wait (Bind|Unbind)(Texture|Surface)
  C(add|sub|mul|div|fma|abs|real|imag|onj)`;

/** C interfaces, which have no reference parameters. */
const STATUS_API = new RegExp(
  `^(cuda|cu|hip)(${[...words(RUNTIME_FAMILIES)].join('|')})|^(cublas(Lt|Xt)?|curand|cufft|cusparse|cusolver|cudnn|nccl|nvtx|nvml|nvrtc|npp[is]?)[A-Z]|^MPI_[A-Z][a-z]`,
);
const GRAPHICS_API = /^(gl|glu|glfw|vk)[A-Z]|^omp_|^(atomic[A-Z]|__(shfl|ldg|half|float|b?float|h[a-z]+2?$))/;
/** Any other `make_…` may well keep a reference, as `make_nvp` does. */
const COPYING_FACTORY =
  /^make_(u?(char|short|int|long|longlong)\d|(float|double|half|bfloat16)\d|cu[A-Z]\w*|cuda[A-Z]\w*|pair|tuple|optional|shape|stride|coord|layout|tile|Coord)$/;
const KEEPING_POINTERS =
  /^(cu|cuda|hip)(Graph|Mem\w*Async|(Mem)?Host(Register|GetDevicePointer))|^MPI_(Win_|\w+_init$)|UserPointer$|^from_blob$/;
const YIELDING =
  /^(cu|cuda|hip)(GraphLaunch|LaunchHostFunc|StreamAddCallback|Memcpy\w*Batch)|^MPI_(Win_|Start)|^glfw\w+Events|^u?sleep$/;
/** `divUp`, `iDivUp`, `DIV_ROUND_UP`, `THCCeilDiv`, `cdiv` and their like, which every project has in some header. */
const ROUNDING_DIVISION = /(div(ide)?_?(round_?)?(up|ceil)|(ceil|up)_?div(ide)?|^cdiv)$/i;
const LIBRARY_NAMESPACES = words('std thrust torch at c10 cuda chrono fmt spdlog');
const REFERENCE_WRAPPERS = words('reference_wrapper atomic_ref');
const TAKING_REFERENCES =
  words(`compare_exchange_strong compare_exchange_weak get_to swap tie ref cref getline from_chars exchange advance read get
  shuffle forward_as_tuple addressof invoke apply visit call_once minmax begin end rbegin rend data back_inserter
  front_inserter inserter erase erase_if span`);
const KEEPING_CALLBACKS = words(
  'thread jthread async bind bind_front bind_back function packaged_task make_shared make_unique',
);
const ONLY_IN_STD = words('clamp swap move forward as_const get size terminate unreachable');
const SIZE_ACCESSORS = words('size numel dim ndimension length stride element_size nbytes');
const READING_METHODS =
  words(`data_ptr const_data_ptr mutable_data_ptr data c_str scalar_type dtype options device sizes strides is_cuda
  is_contiguous contiguous defined empty begin end get at front back has_value value stream count`);
const CONTAINER_METHODS = words('resize reserve push_back emplace_back assign');

export const dividesRoundingUp = oncePerName((name) => ROUNDING_DIVISION.test(name));

export const isSizeAccessor = (name: string): boolean => SIZE_ACCESSORS.has(name);

/** The library's function of this name gives a number, and does nothing else. */
export const onlyComputes = (name: string): boolean =>
  /^(clamp|min|max|abs|ceil|floor|round)$/.test(name) || ROUNDING_DIVISION.test(name);

/** Of the functions that have a model, one that no header declares globally. */
export const isOnlyInStd = (name: string): boolean => ONLY_IN_STD.has(name);

export const isReferenceWrapper = (name: string): boolean => REFERENCE_WRAPPERS.has(name);

/** By its name, an object of this class refers to what it is made from, and may write it. */
export const isView = (name: string): boolean =>
  /\b(span|mdspan|view|subrange|range|slice|mutable ?\w*|map|ref)$/.test(wordsIn(name)) &&
  !/string|^(unordered.)?map$|^array ?ref$/.test(wordsIn(name));

/** A function of the standard library that is done with a callback when it returns. */
export const isAlgorithm = (name: string, qualifier: string | undefined): boolean =>
  (qualifier === 'std' || qualifier === 'ranges') && !KEEPING_CALLBACKS.has(name);

export const copiesBytes = (name: string): boolean =>
  /^(fread|read|mem(cpy|move|set)|(cu|cuda|hip)Memcpy\w*)$/.test(name);

const WRITING_RUNS =
  /^((fill|copy)(_n)?|iota|glGet\w+v|cublasGet(Vector|Matrix)\w*)$|^MPI_\w*(bcast|recv|reduce|scatter|gather|alltoall|unpack|_read)/i;

/** What it writes may go on past the member that it starts at. */
export const writesRun = (name: string): boolean => copiesBytes(name) || WRITING_RUNS.test(name);

/** By its name, it ends the program or its caller when something is wrong with its arguments. */
export const isCheckName = oncePerName((name) =>
  /check|assert|require|enforce|verify|validate|expect|ensure|skip|return_?(if|on|not)/i.test(name),
);

/** By its name, it is a macro that may be there to set variables which it does not name: `GET_SIZES()`, but no check. */
export const mayFillLocals = (name: string): boolean =>
  looksLikeMacro(name) &&
  !isCheckName(name) &&
  !/ERR|SYNC|UNROLL|PRAGMA|CALL|TRY|SAFE|LOG|PRINT|TRACE|DEBUG|NVTX|TIMER/.test(name);

/** `sqrtOfSum` and `SQRT_OF_SUM` both give `sqrt of sum`. */
export const wordsIn = oncePerName((name) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase(),
);

function isUnconditional(name: string, action: RegExp): boolean {
  const phrase = wordsIn(name);
  return action.test(phrase) && !isCheckName(name) && !/\b(if|on|or|unless|get|set|last|clear|reset)\b/.test(phrase);
}

/** By its name, it ends the program or throws, whatever its arguments are. */
export const isFatalName = (name: string): boolean =>
  isUnconditional(
    name,
    /\b(die|fatal|panic|abort|exit|quit|throw|raise|unreachable|unsupported|(un|not ?)implemented)\b/,
  );

/** By its name, it reports a failure, after which many programs end. */
export const isFailureName = (name: string): boolean => isUnconditional(name, /\b(errx?|error|fail(ure|ed)?|usage)\b/);

/** By its name, it makes something, so that its result is null only when resources run out. */
export const isAllocatorName = (name: string): boolean => /alloc|\b(new|create|make)\b/.test(wordsIn(name));

const takesReferences = oncePerName((name) => TAKING_REFERENCES.has(name) || isReferenceWrapper(name) || isView(name));

const takesOnlyValues = oncePerName(
  (name) =>
    [PURE, WRITING, READING_INPUT, SIZE_ACCESSORS, CONTAINER_METHODS].some((names) => names.has(name)) ||
    INPUT_TYPES.has(name) ||
    STATUS_API.test(name) ||
    GRAPHICS_API.test(name) ||
    COPYING_FACTORY.test(name) ||
    /^(clamp|fm(in|ax)f?|vector|at)$/.test(name),
);

/** Whether an undeclared function is known to have no parameter that is a mutable reference. */
export function takesByValue(name: string, qualifier: string | undefined, argumentCount?: number): boolean {
  // With a third argument, it may store the quotient there.
  if (argumentCount === 2 && dividesRoundingUp(name)) return true;
  if (takesReferences(name) || qualifier === 'ranges' || qualifier === 'views') return false;
  return (qualifier !== undefined && LIBRARY_NAMESPACES.has(qualifier)) || takesOnlyValues(name);
}

const READING_METHOD: LibraryCall = { keepsObject: true };
const READING_ALL: LibraryCall = { reads: everything };

export function describeLibraryCall(
  name: string,
  qualifier: string | undefined,
  isMethod: boolean,
): LibraryCall | undefined {
  if (qualifier === 'ranges' || qualifier === 'views') return undefined;
  if (isMethod) return READING_METHODS.has(name) || SIZE_ACCESSORS.has(name) ? READING_METHOD : undefined;
  if (name === 'now' && /clock$/i.test(qualifier ?? '')) return READING_ALL;
  const known = describeKnown(name);
  if (known) return known;
  const inLibrary = qualifier !== undefined && LIBRARY_NAMESPACES.has(qualifier);
  return inLibrary && qualifier !== 'std' && qualifier !== 'thrust' ? withLastingEffects(name, {}) : undefined;
}

function withLastingEffects(name: string, call: LibraryCall): LibraryCall {
  if (YIELDING.test(name)) return { ...call, keepsPointers: true, yields: true };
  return KEEPING_POINTERS.test(name) ? { ...call, keepsPointers: true } : call;
}

const describeKnown = oncePerName((name): LibraryCall | false => {
  const call = describeFunction(name);
  return call !== undefined && withLastingEffects(name, call);
});

function describeFunction(name: string): LibraryCall | undefined {
  const result = INPUT_TYPES.get(name);
  if (result) return { source: 'data', result, reads: (position) => position === 0 };
  if (PURE.has(name)) return READING_ALL;
  if (READING_INPUT.has(name)) return { source: 'data', writes: 'data', writesThroughPointers: true };
  if (WRITING.has(name))
    return { reads: (position) => position > 0 && name.startsWith('mem'), writesThroughPointers: true };
  if (STATUS_API.test(name)) {
    const copies = /^(cu|cuda|hip)Memcpy/.test(name);
    const writes = /Occupancy|Attribute|Capability/.test(name) ? 'device' : 'lost';
    return {
      source: 'status',
      result: INT,
      writes,
      reads: (position) => (copies && position > 0) || /Free|Destroy/.test(name),
      writesThroughPointers: true,
    };
  }
  return GRAPHICS_API.test(name) ? { writesThroughPointers: true } : undefined;
}

/** By its name, it gives what a file or a stream holds, as `load_volume` does. */
export const loadsData = (name: string): boolean =>
  /\b(load|read|parse|decode|imread)\b/.test(wordsIn(name)) && !/config|setting|option|param/i.test(name);
