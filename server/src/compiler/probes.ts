// A probe wraps an expression where it stands, so that every instantiation of that code leaves a symbol in the object
// file whose name spells the value. Nothing is linked or run.
import { appendTo, groupBy } from '../common/collections';
import {
  type ConstantAnswer,
  type ConstantAnswers,
  type ConstantQuestion,
  keyOfQuestion,
} from '../domain/compile-time';
import type { SourceFile } from '../source/source';
import { demangle } from './demangle';

/** C++11. `integer` takes what converts to an integer without loss, and `__builtin_constant_p` lets the rest through. */
const DECLARATIONS = `
namespace launch_lint {
template <bool Known, long long Value> struct Number {};
template <int Question, int Line, class Value, class Type, bool IsObject, class... Settings> struct Answer {
  __attribute__((used)) static void mark() {}
};
${['int', 'unsigned', 'long', 'unsigned long', 'long long', 'unsigned long long']
  .map((type) => `constexpr ${type} integer(${type} x) { return x; }`)
  .join('\n')}
float integer(double);
template <class T> constexpr auto number(T x, int) -> decltype(integer(x) + integer(x) % 1) { return integer(x); }
template <class T> int number(const T &, long);
template <class T> constexpr long long setting(T x) { return (long long)x; }
template <class T> struct Kind { typedef char Bytes[1 + __is_class(T)]; };
template <class T> typename Kind<T>::Bytes &kind(T);
}
#define LAUNCH_LINT_ALL(...) __VA_ARGS__
#define LAUNCH_LINT_KNOWN(...) __builtin_constant_p(__VA_ARGS__)
#define LAUNCH_LINT_VALUE(...) (LAUNCH_LINT_KNOWN(__VA_ARGS__) ? (long long)(__VA_ARGS__) : 0)
#define LAUNCH_LINT_NUMBER(...) ::launch_lint::Number<LAUNCH_LINT_KNOWN(__VA_ARGS__), LAUNCH_LINT_VALUE(__VA_ARGS__)>
#define LAUNCH_LINT_SETTING(name) LAUNCH_LINT_NUMBER(::launch_lint::setting(name))
#define LAUNCH_LINT_MARK(question, ...) (void)sizeof(::launch_lint::Answer<question, __LINE__, __VA_ARGS__>)
`;

const ASKED = '::launch_lint::number((__VA_ARGS__), 0)';
const IS_OBJECT = 'sizeof(::launch_lint::kind(__VA_ARGS__)) == 2';

/** Its probes may stand wherever an expression may. */
export const PROBE_HEADER = `${DECLARATIONS}
#define LAUNCH_LINT_ASK(question, settings, ...) (LAUNCH_LINT_MARK(question, LAUNCH_LINT_NUMBER(${ASKED}), \\
  decltype(${ASKED}), ${IS_OBJECT} LAUNCH_LINT_ALL settings), __VA_ARGS__)
`;

/** GCC 12 refuses some of CuTe's expressions in a template's argument. These probes name each part first. */
export const STATEMENT_PROBE_HEADER = `${DECLARATIONS}
#define LAUNCH_LINT_ASK(question, settings, ...) (__extension__({ \\
  constexpr bool launch_lint_known = LAUNCH_LINT_KNOWN(${ASKED}), launch_lint_object = ${IS_OBJECT}; \\
  constexpr long long launch_lint_value = LAUNCH_LINT_VALUE(${ASKED}); \\
  constexpr auto launch_lint_zero = decltype(${ASKED})(); \\
  LAUNCH_LINT_MARK(question, ::launch_lint::Number<launch_lint_known, launch_lint_value>, \\
    decltype(+launch_lint_zero), launch_lint_object LAUNCH_LINT_ALL settings); }), __VA_ARGS__)
`;

const SYMBOL = /_ZN11launch_lint6AnswerI[\w$.]+?E4markEv/g;
const NUMBER = /^launch_lint::Number<([01]), (-?\d+)>$/;

/** The text of each file that holds a probe, and of the main file. No line moves. */
export function probedTexts(main: SourceFile, questions: readonly ConstantQuestion[]): Map<string, string> {
  const insertions = questions.flatMap(({ span: { file, start, end }, settings }, number) => {
    const listed = settings
      .map(({ name, isType }) => (isType ? `, ${name}` : `, LAUNCH_LINT_SETTING(${name})`))
      .join('');
    return [
      { file, at: start, order: start - end, text: ` LAUNCH_LINT_ASK(${number}, (${listed}), ` },
      { file, at: end, order: -Infinity, text: ')' },
    ];
  });
  const texts = new Map<string, string>();
  for (const [file, own] of groupBy(insertions, ({ file }) => file)) {
    own.sort((a, b) => a.at - b.at || a.order - b.order);
    const parts = own.map(({ at, text }, index) => file.text.slice(own[index - 1]?.at ?? 0, at) + text);
    texts.set(file.path, parts.join('') + file.text.slice(own.at(-1)!.at));
  }
  // A launch's sizes are those of the host's pass, and the device's would take most of the time.
  return texts.set(main.path, `#ifndef __CUDA_ARCH__\n#line 1\n${texts.get(main.path) ?? main.text}\n\n#endif\n`);
}

/** Undefined if a symbol cannot be read, since the instantiation that it stands for would pass for another. */
function answerIn(symbol: string, { settings }: ConstantQuestion): ConstantAnswer | undefined {
  const [, line, number, type, isObject, ...given] = demangle(symbol.replace(/4markEv$/, 'Ev')).templateArguments ?? [];
  if (!line || !type) return undefined;
  const valueOf = (spelled: string | null | undefined): string | null => {
    const [, isKnown, value] = NUMBER.exec(spelled ?? '') ?? [];
    return isKnown === '1' ? value! : null;
  };
  const value = valueOf(number);
  return {
    line: Number(line),
    settings: new Map(
      settings.map(({ name, isType }, at) => [name, isType ? (given[at] ?? null) : valueOf(given[at])]),
    ),
    constant: value === null ? undefined : { value: BigInt(value), type, isObject: isObject === '1' },
  };
}

/** `object` is the object file's bytes, one to a character. */
export function readAnswers(object: string, questions: readonly ConstantQuestion[]): ConstantAnswers {
  const symbols = groupBy([...new Set(object.match(SYMBOL))], (symbol) => Number(/ILi(\d+)E/.exec(symbol)?.[1]));
  const answers = new Map<string, ConstantAnswer[]>();
  questions.forEach((question, number) => {
    const own = (symbols.get(number) ?? []).map((symbol) => answerIn(symbol, question));
    if (own.every((answer) => answer !== undefined))
      for (const answer of own) appendTo(answers, keyOfQuestion(question.span), answer);
  });
  return answers;
}
