// What a glance at Python's text tells, with no parse. The editor asks this before it starts a server.

export type GpuLibrary = 'numba' | 'cupy' | 'pycuda' | 'triton' | 'cuda.core' | 'inline' | 'extension';

/** In a notebook's JSON, a line begins after a quote or an escape. */
const imports = (module: string): RegExp =>
  new RegExp(String.raw`(?:\b|\\[nt])(?:from|import)[ \t]+(?:[\w., ]{1,200},[ \t]*)?${module}\b`);

const SIGNS: Readonly<Record<GpuLibrary, readonly RegExp[]>> = {
  numba: [imports('numba(?:_cuda)?'), /\bnumba\.cuda\b|\bsharedmem\b|\bimport\b[\w\s,(]{0,400}\bcuda\b/],
  cupy: [imports('cupyx?')],
  pycuda: [imports('pycuda')],
  triton: [imports('triton')],
  'cuda.core': [imports(String.raw`cuda(?:\.core| import core)`)],
  extension: [/<<</, /\b__global__\b/, imports('torch')],
  inline: [
    /\bload_inline\b|\bcuLaunchKernel\(|\b_compile_kernel\b|%%(?:cuda|cu\b|cuda_group_save|(?:write)?file\b[^\n]{0,200}?\.(?:cuh?|hip)\b)/,
  ],
};

const ANY_SIGN = /numba|cupy|pycuda|triton|cuda\.core|from cuda |load_inline|_compile_kernel|cuLaunchKernel|<<<|%%/;

export function gpuLibrariesIn(text: string): GpuLibrary[] {
  if (!ANY_SIGN.test(text)) return [];
  return (Object.keys(SIGNS) as GpuLibrary[]).filter((library) => SIGNS[library].every((sign) => sign.test(text)));
}

export const makesKernels = (text: string): boolean =>
  /\bjit\b|\bcuda\.(?:grid|threadIdx)\b/.test(text) || makesCalledKernels(text);

const SUBSCRIPT_FORM = /\][\s\\]*\(|\.(?:forall|configure)\b|\bwarmup=False/;
const CALL_FORM = /\b(?:grid|block)\w*\s*[=,]|\.prepared_\w*call\b|LaunchConfig|\w\(\s*\([^()]*\)\s*,\s*\(/;

/** It has one of the forms in which a kernel from elsewhere is launched. */
export const mayCallKernel = (text: string): boolean => SUBSCRIPT_FORM.test(text) || CALL_FORM.test(text);

/** Their kernels are called like functions, so any call may be a launch. */
export const makesCalledKernels = (text: string): boolean =>
  /Raw(?:Kernel|Module)|rawkernel|SourceModule|\.get_(?:function|kernel)\(|_compile_kernel/.test(text);

/** It launches through C++ text or the driver. */
export const launchesAsCpp = (text: string): boolean => /load_inline|<<<|LaunchKernel/.test(text);

/** A launch of Numba or Triton has a subscript, either before its call or on a kernel of this text. */
export function maySubscriptKernel(text: string): boolean {
  if (SUBSCRIPT_FORM.test(text)) return true;
  const kernels = new Set(
    [...text.matchAll(/\bjit\b[^]{0,400}?\bdef (\w+)|\b(\w+) = [\w.]*\bjit\(/g)].map(
      ([, defined, assigned]) => defined ?? assigned,
    ),
  );
  if ([...text.matchAll(/^(\w+)\(/gm)].some(([, name]) => kernels.has(name))) return true;
  return [...text.matchAll(/\b(\w+)\[(grid|block)?/g)].some(
    ([, name, shape]) => shape !== undefined || kernels.has(name),
  );
}

const IMPORT = /(?:^|["\t ]|\\n)(?:from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^()]*\)|[\w, *]+)|import[ \t]+([\w., ]+))/gm;

/** The modules that it may import, a package's members included. Relative ones keep their dots. */
export function importedModules(text: string): string[] {
  const namesIn = (list: string): string[] => list.split(',').flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []);
  return [...text.matchAll(IMPORT)].flatMap(([, from, members, plain]) =>
    from === undefined ? namesIn(plain!) : [from, ...namesIn(members!).map((member) => memberOfModule(from, member))],
  );
}

export const memberOfModule = (module: string, member: string): string =>
  module.endsWith('.') ? module + member : `${module}.${member}`;
