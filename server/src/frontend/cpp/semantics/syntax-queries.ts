import { intersects, memoised } from '../../../common/collections';
import type { Token, TokenRange } from '../../../source/token';
import type {
  Expression,
  FunctionDeclaration,
  Initializer,
  Name,
  TemplateArgument,
  TypeSyntax,
  VariableDeclaration,
} from '../ast';

export const lastName = ({ parts }: Name): string => parts[parts.length - 1]?.name ?? '';

/** The name's text if it has no qualifier and no template arguments. */
export function plainName(name: Name): string | undefined {
  const part = name.parts[0];
  return name.parts.length === 1 && !name.global && !part?.args ? part?.name : undefined;
}

/** By its spelling, a name that nothing declares is a macro. */
export const looksLikeMacro = (name: string): boolean => /^[A-Z][A-Z\d_]*$/.test(name);

export function nameToken(name: Name): Token | undefined {
  const text = lastName(name);
  for (let i = name.from; i < name.to; i++) if (name.tokens[i]?.text === text) return name.tokens[i];
  return name.tokens[name.from];
}

/** Whether a bare name among template arguments is a type is left to name lookup. */
export const nameInArgument = (argument: TemplateArgument | undefined): Name | undefined =>
  argument?.kind === 'named-type' ? argument.name : argument?.kind === 'name' ? argument : undefined;

export const isTypeSyntax = (argument: TemplateArgument): argument is TypeSyntax => !('tokens' in argument);

export function isConstType(type: TypeSyntax): boolean {
  return type.kind === 'const-type' || (type.kind === 'array-type' && isConstType(type.inner));
}

export const isConstant = ({ type, specifiers }: VariableDeclaration): boolean =>
  specifiers.has('constexpr') || (isConstType(type) && !specifiers.has('volatile'));

export function argumentsOf(init: Initializer | undefined): readonly Expression[] {
  if (init?.kind !== 'value') return init?.args ?? [];
  return init.value.kind === 'braces' ? init.value.items.map(({ value }) => value) : [init.value];
}

/**
 * The identifiers in a range, and `<<<` if it holds a launch. It costs no parse. A name of the standard library keeps its
 * `std::`, so that `std::forward` does not seem to call every `forward` of the program. `cuda::launch` is there both
 * with and without its namespace.
 */
export const mentionsOf = memoised((range: TokenRange): ReadonlySet<string> => {
  const names = new Set<string>();
  const { tokens, from, to } = range;
  for (let i = from; i < to; i++) {
    const token = tokens[i];
    if (!token || (token.kind !== 'identifier' && token.text !== '<<<')) continue;
    const { text } = token;
    const member =
      (text === 'std' || text === 'cuda') && i + 2 < to && tokens[i + 1]!.text === '::' && tokens[i + 2]!.text;
    if (member && (text === 'std' || member === 'launch')) names.add(`${text}::${member}`);
    else names.add(text);
    if (member && text === 'std') i += 2;
  }
  return names;
});

const OPENERS: ReadonlySet<string> = new Set('([{<');
const CLOSERS: ReadonlySet<string> = new Set(')]}>');

/** The identifiers in the pattern of a pack, less those that a `...` inside it expands, as `args` in `f<N>(args...)`. */
export const unexpandedIn = memoised(({ tokens, from, to }: TokenRange): ReadonlySet<string> => {
  const names = new Set<string>();
  /** Of the brackets in the inner pattern that is being passed, backwards. */
  let depth: number | undefined;
  for (let i = to - 1; i >= from; i--) {
    const { kind, text } = tokens[i]!;
    if (depth !== undefined) {
      depth += Number(CLOSERS.has(text)) - Number(OPENERS.has(text));
      if (depth < 0 || (depth === 0 && text === ',')) depth = undefined;
    } else if (text === '...') {
      if (tokens[i - 1]?.text !== 'sizeof') depth = 0;
    } else if (kind === 'identifier' && !(tokens[i - 2]?.text === '...' && tokens[i - 3]?.text === 'sizeof')) {
      names.add(text);
    }
  }
  return names;
});

export const mentionsAny = (range: TokenRange, names: ReadonlySet<string>): boolean =>
  intersects(mentionsOf(range), names);

/** For a variable that is declared in a function. */
export const outlastsCall = ({ specifiers }: VariableDeclaration): boolean =>
  specifiers.has('static') || specifiers.has('extern') || specifiers.has('thread_local');

export const runsOnlyOnDevice = ({ specifiers }: FunctionDeclaration): boolean =>
  specifiers.has('__global__') || (specifiers.has('__device__') && !specifiers.has('__host__'));

/** The identifiers in a range that stand before a parenthesis. */
export const callsIn = memoised((range: TokenRange): ReadonlySet<string> => {
  const names = new Set<string>();
  const { tokens } = range;
  for (let i = range.from + 1; i < range.to; i++)
    if (tokens[i]!.text === '(' && tokens[i - 1]!.kind === 'identifier') names.add(tokens[i - 1]!.text);
  return names;
});

/** Whether both are spelled alike, but for parentheses around them. */
export function sameTokens(a: Expression, b: Expression): boolean {
  const spell = ({ tokens, from, to }: Expression): string => {
    while (tokens[from]?.text === '(' && tokens[to - 1]?.text === ')') [from, to] = [from + 1, to - 1];
    return tokens
      .slice(from, to)
      .map(({ text }) => text)
      .join(' ');
  };
  return a.kind === b.kind && spell(a) === spell(b);
}

/** Each token with this text, and what stands before the innermost parenthesis around it, if there is one. */
export function occurrencesOf(text: string, { tokens, from, to }: TokenRange): { at: number; callee: string }[] {
  const found = [];
  const callees: string[] = [];
  for (let at = from; at < to; at++) {
    const token = tokens[at]!.text;
    if (token === '(') callees.push(tokens[at - 1]!.text);
    else if (token === ')') callees.pop();
    else if (token === text) found.push({ at, callee: callees.at(-1) ?? '' });
  }
  return found;
}

export const namesPlace = (expression: Expression): boolean =>
  expression.kind === 'name' ||
  expression.kind === 'member' ||
  expression.kind === 'index' ||
  (expression.kind === 'unary' && expression.operator === '*');
