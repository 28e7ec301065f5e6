// What the names in Python's libraries mean.

const wordsOf = (list: string): ReadonlySet<string> => new Set(list.split(' '));

/** These are never looked for in the workspace, and nothing in them changes a list that it is given. */
const KNOWN_PACKAGES = wordsOf('builtins math numpy numba cupy cupyx pycuda cuda torch triton pytest');
export const isKnownPackage = (path: string): boolean => KNOWN_PACKAGES.has(path.split('.', 1)[0]!);

const ALIASES: readonly (readonly [RegExp, string])[] = [
  [/^numba_cuda\.numba\b/, 'numba'],
  [/^numba\.cuda\.(?:decorators|api|stubs|intrinsics)\./, 'numba.cuda.'],
  [/^numba\.(?:core\.|cuda\.)?types\./, 'numba.'],
  [/^cuda\.core\.experimental\b/, 'cuda.core'],
  [/^cupy\.(?:_core|core)\./, 'cupy.'],
  [/^triton\.runtime\.(?:jit\.|autotuner\.)?(?=jit$|autotune$|heuristics$|Config$)/, 'triton.'],
  [/^triton\.experimental\.gluon\.jit$/, 'triton.jit'],
  [/^cuda\.cuda\./, 'cuda.bindings.driver.'],
  [/^pycuda\.compiler\.Dynamic(?=SourceModule)/, 'pycuda.compiler.'],
  [/^pycuda\.autoprimaryctx\b/, 'pycuda.autoinit'],
];

/** The one name of what a library offers under several. */
export const canonical = (path: string): string =>
  path.includes('.') ? ALIASES.reduce((name, [pattern, meant]) => name.replace(pattern, meant), path) : path;

export const BUILTINS = wordsOf(
  'abs all any bool dict divmod enumerate eval exec exit filter float getattr globals hasattr input int isinstance len list ' +
    'map max min object open pow print property quit range repr reversed round set setattr sorted staticmethod classmethod ' +
    'str sum super tuple type vars xrange zip',
);

/** They do not return. */
export const endsProgram = (path: string, name: string): boolean =>
  /^(?:builtins\.(?:exit|quit)|sys\.exit|os\.(?:_exit|abort)|pytest\.(?:skip|fail|xfail|exit))$/.test(path) ||
  /^(?:self\.(?:skipTest|fail)|\w*parser\.error|die|abort|panic|bail)$/.test(name);

/** It changes what it is given, although its package is known. */
export const changesArguments = (path: string): boolean => /\.(?:shuffle|setattr|vars|exec|eval)$/.test(path);

/** Under such a decorator a function takes and gives what it would without. */
export const isTransparent = (decorator: string): boolean =>
  /^(?:numba|torch|pytest|unittest|typing|abc)\.|memoi[sz]e|cache$|\.wraps$|\.(?:annotate|profile)$/i.test(decorator);

const SIZES: Readonly<Record<string, number>> = {
  bool: 1,
  bool_: 1,
  boolean: 1,
  byte: 1,
  half: 2,
  single: 4,
  double: 8,
  intc: 4,
  intp: 8,
  uintp: 8,
  f2: 2,
  f4: 4,
  f8: 8,
  i4: 4,
  i8: 8,
  u4: 4,
  u8: 8,
};

/** The bytes of `float32` and the like, by the last part of the name. */
export function itemSizeOf(path: string): number | undefined {
  const name = path.slice(path.lastIndexOf('.') + 1);
  const bits = /^(?:u?int|b?float|complex)(8|16|32|64|128)$/.exec(name)?.[1];
  return bits ? Number(bits) / 8 : Object.hasOwn(SIZES, name) ? SIZES[name] : undefined;
}

/** Methods that give an array of the same shape. The second kind may change its type. */
export const KEEPS_TYPE = wordsOf(
  'copy clone contiguous detach cuda cpu numpy copy_to_host requires_grad_ pin_memory fill_ zero_',
);
export const KEEPS_SHAPE = wordsOf('astype to float half double bfloat16 int long');
export const RESHAPES_IN_PLACE = wordsOf('resize resize_ resize_as_ squeeze_ unsqueeze_ transpose_ t_');

/** The target is a GPU of NVIDIA's, and neither AMD's nor Numba's simulator. */
export const isSetOnOtherPlatforms = (path: string): boolean =>
  path.endsWith('config.ENABLE_CUDASIM') || /^cupy(?:_backends)?\.cuda\.(?:api\.)?runtime\.is_hip$/.test(path);

/** What it holds or gives is the program's input. */
export const isInputSource = (path: string): boolean =>
  /^(?:builtins\.input|sys\.argv|os\.(?:getenv|environ|environ\.get))$/.test(path);
