/** A kernel's symbol in the terms of `Kernel`. Null is a part that has no plain spelling, such as a lambda's type. */
export interface KernelSymbol {
  readonly path: readonly string[];
  /** It is not mangled, as with `extern "C"`. */
  readonly isPlain: boolean;
  /** Undefined where the symbol does not say, or says it in a way that is not read here. */
  readonly templateArguments: readonly Part[] | undefined;
  readonly parameterTypes: readonly Part[] | undefined;
}

type Part = string | null;

// prettier-ignore
const BUILTIN_TYPES: Readonly<Record<string, string>> = {
  v: 'void', b: 'bool', c: 'char', a: 'signed char', h: 'unsigned char', s: 'short', t: 'unsigned short', i: 'int',
  j: 'unsigned int', l: 'long', m: 'unsigned long', x: 'long long', y: 'unsigned long long', n: '__int128',
  o: 'unsigned __int128', f: 'float', d: 'double', e: 'long double', w: 'wchar_t',
  Ds: 'char16_t', Di: 'char32_t', Du: 'char8_t', Dn: 'decltype(nullptr)',
};
const SUFFIXES: Readonly<Record<string, string>> = { P: '*', R: '&', O: '&&' };
const MAX_SYMBOL_LENGTH = 20_000;

/**
 * Reads the part of the Itanium C++ ABI's mangling that kernels use; nvcc uses it for device code on every system.
 * Expressions in templates are not read: what follows one stays undefined.
 */
export function demangle(symbol: string): KernelSymbol {
  // Separate compilation puts `__nv_static_…` before the name of a static kernel.
  const [, length, rest] = /^__nv_static_(\d+)_(.*)$/.exec(symbol) ?? [];
  const name = rest?.slice(Number(length) + 1) ?? symbol;
  if (!name.startsWith('_Z')) return { path: [name], isPlain: true, templateArguments: [], parameterTypes: undefined };
  return new Reader(name.slice(2, MAX_SYMBOL_LENGTH)).kernel();
}

class Unreadable extends Error {}

class Reader {
  private at = 0;
  /** What `S_`, `S0_` and so on refer back to. */
  private readonly seen: Part[] = [];
  /** What `T_`, `T0_` and so on refer to. */
  private boundArguments: Part[][] = [];

  constructor(private readonly text: string) {}

  kernel(): KernelSymbol {
    const path: string[] = [];
    let templateArguments: Part[] | undefined;
    let parameterTypes: Part[] | undefined;
    try {
      const { args } = this.name(path);
      templateArguments = args?.flat() ?? [];
      this.boundArguments = args ?? [];
      if (args) this.type();
      parameterTypes = this.typesUntil(undefined);
    } catch (error) {
      if (!(error instanceof Unreadable || error instanceof RangeError)) throw error;
    }
    return { path, isPlain: false, templateArguments, parameterTypes };
  }

  private take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  private need(pattern: RegExp): RegExpExecArray {
    const match = this.take(pattern);
    if (!match) throw new Unreadable();
    return match;
  }

  private remember(part: Part): Part {
    this.seen.push(part);
    return part;
  }

  private identifier(): string {
    const length = Number(this.need(/L?(\d+)/y)[1]);
    return this.text.slice(this.at, (this.at += length));
  }

  /** Every prefix of a name is remembered; the whole is left to the caller, because a function's is not. */
  private name(path: string[] = []): { spelling: Part; args: Part[][] | undefined } {
    if (this.take(/Z/y)) return this.localName();
    const nested = this.take(/N[rVK]*[RO]?/y) !== null;
    let spelling: Part = this.take(/St/y) ? 'std' : '';
    let args: Part[][] | undefined;
    let pending = false;
    do {
      if (pending) this.remember(spelling);
      pending = true;
      args = undefined;
      const next = this.text[this.at];
      if (next === 'I') {
        args = this.templateArguments();
        const all = args.flat();
        spelling = spelling === null || all.includes(null) ? null : `${spelling}<${all.join(', ')}>`;
      } else if (next === 'S') {
        spelling = this.substitution();
        pending = false;
      } else if (next === 'T') {
        // A member of a template parameter may be an alias, so its spelling proves nothing.
        this.remember(this.parameter());
        spelling = null;
        pending = false;
      } else if (next === 'U') {
        if (this.need(/U[lt]/y)[0] === 'Ul') this.typesUntil('E');
        this.need(/\d*_/y);
        spelling = null;
      } else {
        const identifier = this.identifier();
        if (identifier.startsWith('_GLOBAL__N') || identifier.startsWith('_INTERNAL_')) continue;
        path.push(identifier);
        if (spelling !== null) spelling += spelling === '' ? identifier : `::${identifier}`;
      }
    } while (nested ? !this.take(/E/y) : !args && this.text[this.at] === 'I');
    return { spelling, args };
  }

  private localName(): { spelling: null; args: undefined } {
    this.name();
    this.typesUntil('E');
    this.name();
    this.take(/__\d+_|_\d/y);
    return { spelling: null, args: undefined };
  }

  private substitution(): Part {
    if (this.take(/S[absiod]/y)) return null;
    const id = this.need(/S([\dA-Z]*)_/y)[1]!;
    return this.seen[id === '' ? 0 : parseInt(id, 36) + 1] ?? null;
  }

  private parameter(): Part {
    const id = this.need(/T(\d*)_/y)[1]!;
    const bound = this.boundArguments[id === '' ? 0 : Number(id) + 1];
    return bound?.length === 1 ? bound[0]! : null;
  }

  /** A pack is one argument of several parts. */
  private templateArguments(): Part[][] {
    const args: Part[][] = [];
    this.need(/[IJ]/y);
    while (!this.take(/E/y))
      args.push(/[IJ]/.test(this.text[this.at] ?? '') ? this.templateArguments().flat() : [this.argument()]);
    return args;
  }

  private argument(): Part {
    if (this.take(/X(?:ad)?/y)) {
      const value = this.text[this.at] === 'T' ? this.parameter() : this.literal();
      this.need(/E/y);
      return value;
    }
    return this.text[this.at] === 'L' ? this.literal() : this.type();
  }

  private literal(): Part {
    if (this.take(/L_Z/y)) {
      this.name();
      this.typesUntil('E');
      return null;
    }
    this.need(/L/y);
    const type = this.type();
    const [, minus, digits] = this.need(/(n?)([\da-f]*)E/y);
    return digits && type !== 'float' && type !== 'double' ? (minus ? '-' : '') + digits : null;
  }

  private typesUntil(end: 'E' | undefined): Part[] {
    const types: Part[] = [];
    while (this.text[this.at] !== end) types.push(this.type());
    this.at++;
    return types.length === 1 && types[0] === 'void' ? [] : types;
  }

  private type(): Part {
    const builtin = this.take(/D[siun]|[a-qs-z]/y)?.[0];
    if (builtin) return BUILTIN_TYPES[builtin] ?? null;

    const wrapper = this.take(/[PRO]|[rVK]+/y)?.[0];
    if (wrapper) {
      const inner = this.type();
      const qualifiers = (wrapper.includes('K') ? ' const' : '') + (wrapper.includes('V') ? ' volatile' : '');
      return this.remember(inner && inner + (SUFFIXES[wrapper] ?? qualifiers));
    }
    if (this.take(/FY?/y)) {
      this.typesUntil('E');
      return this.remember(null);
    }
    if (this.take(/A(?:\d*|T\d*_)_/y)) {
      this.type();
      return this.remember(null);
    }
    if (this.text[this.at] === 'T') {
      const bound = this.remember(this.parameter());
      if (this.text[this.at] !== 'I') return bound;
      this.templateArguments();
      return this.remember(null);
    }
    const repeated = /S(?:[\dA-Z]*_|[sido])(?!I)/y;
    repeated.lastIndex = this.at;
    return repeated.test(this.text) ? this.substitution() : this.remember(this.name().spelling);
  }
}
