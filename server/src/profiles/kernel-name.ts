import { demangle } from '../compiler/demangle';

export interface KernelName {
  /** It ends in `…` if the profiler cut it short. */
  readonly bare: string;
  /** Namespaces, or Numba's modules. Undefined where only the bare name was written. */
  readonly scopes: readonly string[] | undefined;
  /** Without casts and spaces, with booleans as numbers. Null is one without a spelling, undefined a list not shown. */
  readonly templateArguments: readonly (string | null)[] | undefined;
  /** What tells overloads apart. */
  readonly parameters: string | undefined;
  readonly isNumba: boolean;
}

type Parts = Omit<KernelName, 'isNumba'>;

const UNNAMED_SCOPE = /(?:\(anonymous namespace\)|`anonymous namespace'|<unnamed>|\b_GLOBAL__N_\w*)::/g;
const ABI_TAG = /\[abi:[^\]]*(?:\]|$)/g;
const NUMBA_VERSION_TAG = /\[abi:v\d|^_ZN.*B\d+v\d+B\d/;

/** Reads a kernel's name as any profiler, or our own report, writes it. */
export function kernelNameOf(written: string): KernelName {
  const parts = /^(_Z|__nv_static_)/.test(written)
    ? mangledParts(written)
    : spelledParts(written.replace(UNNAMED_SCOPE, '').replace(ABI_TAG, ''));
  const isTagged = NUMBA_VERSION_TAG.test(written);
  if (!isTagged && parts.scopes?.[0] !== 'cudapy') return { ...parts, isNumba: false };
  // Before it had tags, Numba added `$` and a serial number, and wrote that `$` as `$24` or `_24`.
  return { ...parts, bare: isTagged ? parts.bare : parts.bare.replace(/(\$|_24)\d+$/, ''), isNumba: true };
}

function mangledParts(symbol: string): Parts {
  const { path, templateArguments, parameterTypes } = demangle(symbol);
  return {
    bare: path.at(-1) ?? symbol,
    scopes: path.slice(0, -1),
    templateArguments: templateArguments?.map((argument) => argument && plainArgument(argument)),
    parameters: parameterTypes?.join(),
  };
}

function spelledParts(text: string): Parts {
  let scopes: string[] = [];
  let bare = '';
  let templateArguments: string[] | undefined = [];
  let isTemplate = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    if (character === '(') {
      return { bare: bare || text, scopes, templateArguments, parameters: text.slice(at).replace(/\s/g, '') };
    }
    if (character === '<') {
      const list = argumentsFrom(text, at + 1);
      templateArguments = list?.items.map(plainArgument);
      isTemplate = true;
      at = list?.end ?? text.length;
    } else if (text.startsWith('::', at)) {
      if (bare !== '') scopes.push(bare);
      [bare, templateArguments] = ['', []];
      at++;
    } else if (character === '/' || (character === ' ' && /\w/.test(text[at + 1] ?? ''))) {
      // That was an NVTX range, or the return type.
      [scopes, bare, templateArguments] = [[], '', []];
    } else if (character !== ' ') {
      bare += character;
    }
  }
  return {
    bare: isTemplate ? bare.replace(/…$/, '') : bare,
    scopes: scopes.length > 0 ? scopes : undefined,
    templateArguments: isTemplate ? templateArguments : undefined,
    parameters: undefined,
  };
}

/** Undefined if the list is cut short. */
function argumentsFrom(text: string, start: number): { items: string[]; end: number } | undefined {
  const items: string[] = [];
  let [angles, brackets, from] = [0, 0, start];
  for (let at = start; at < text.length; at++) {
    const character = text[at]!;
    if ('([{'.includes(character)) brackets++;
    else if (')]}'.includes(character)) brackets--;
    else if (brackets > 0) continue;
    else if (character === '<') angles++;
    else if (angles > 0) angles -= Number(character === '>');
    else if (character === ',' || character === '>') {
      items.push(text.slice(from, at));
      from = at + 1;
      if (character === '>') return { items: items.filter((item) => item.trim() !== ''), end: at };
    }
  }
  return undefined;
}

/** `(int)256`, `int=256` and `256u` are one number. */
function plainArgument(text: string): string {
  const compact = text.replace(/\s/g, '');
  const number = /^(?:\([^()]*\)|[\w:]+=)?(-?\d+)[ul]*$/i.exec(compact)?.[1];
  return number ?? (compact === 'true' ? '1' : compact === 'false' ? '0' : compact);
}
