import { TYPE_TRANSFORMS } from '../../semantics/type-transforms';

const INTEGER_ALIASES = Object.entries({
  'unsigned long': 'size_t uint64_t uintptr_t uintmax_t ulong',
  long: 'ptrdiff_t ssize_t int64_t intptr_t intmax_t',
  'unsigned int': 'uint32_t uint',
  int: 'int32_t',
  'unsigned short': 'uint16_t ushort',
  short: 'int16_t',
  'unsigned char': 'uint8_t',
  'signed char': 'int8_t',
})
  .map(([type, names]) => `typedef ${type} ${names.replaceAll(' ', ', ')};`)
  .join('\n');

const TRANSFORM_TRAITS = [...TYPE_TRANSFORMS.keys()]
  .map(
    (alias) => `template <class T> using ${alias} = T;
template <class T> struct ${alias.slice(0, -'_t'.length)} { typedef ${alias}<T> type; };`,
  )
  .join('\n');

const CONTAINER_METHODS = `T &operator[](size_t i) { return __items[i]; }
  T &at(size_t i) { return __items[i]; }
  T &front() { return __items[0]; }
  T &back() { return __items[size() - 1]; }
  T *data() { return __items; }
  T *begin() { return __items; }
  T *end() { return __items + size(); }`;

/** The language and its libraries, as GCC on 64-bit Linux has them. Names with two underscores are modelled. */
export const STANDARD_DECLARATIONS = `
#define __cplusplus 201703L
#define __STDC__ 1
#define __GNUC__ 12
#define __GNUC_MINOR__ 2
#define __linux__ 1
#define __unix__ 1
#define __x86_64__ 1
#define __LP64__ 1
#define NULL nullptr
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define CHAR_BIT 8
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 4294967295u
#define LONG_MAX 9223372036854775807l
#define LLONG_MAX 9223372036854775807ll
#define SIZE_MAX 18446744073709551615ul
#define UINT8_MAX 255
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295u
#define INT64_MAX 9223372036854775807l
#define UINT64_MAX 18446744073709551615ul
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_fail())
${INTEGER_ALIASES}
namespace std {
${INTEGER_ALIASES}
template <class T, T V> struct integral_constant {
  static constexpr T value = V;
  constexpr operator T() const { return V; }
  constexpr T operator()() const { return V; }
};
template <bool V> using bool_constant = integral_constant<bool, V>;
typedef integral_constant<bool, true> true_type;
typedef integral_constant<bool, false> false_type;
template <class A, class B> constexpr bool is_same_v = __same_types<A, B>();
template <class A, class B> struct is_same : bool_constant<is_same_v<A, B>> {};
template <class T> constexpr bool is_integral_v = __integral_type<T>();
template <class T> struct is_integral : bool_constant<is_integral_v<T>> {};
template <class T> constexpr bool is_floating_point_v = __floating_type<T>();
template <class T> struct is_floating_point : bool_constant<is_floating_point_v<T>> {};
template <bool C, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool C, class A, class B> using conditional_t = typename conditional<C, A, B>::type;
template <bool C, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
${TRANSFORM_TRAITS}
template <class T> struct numeric_limits {
  static T min() { return __least_of<T>(); }
  static T max() { return __most_of<T>(); }
};
template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A a, B b) { return {a, b}; }
template <class A, class B = void, class C = void, class D = void> struct tuple { A a; B b; C c; D d; };
template <class A, class B> tuple<A, B> make_tuple(A a, B b) { return {a, b}; }
template <class A, class B, class C> tuple<A, B, C> make_tuple(A a, B b, C c) { return {a, b, c}; }
template <class T> T gcd(T a, T b) { return b == 0 ? (a < 0 ? -a : a) : gcd(b, a % b); }
template <class T> T lcm(T a, T b) { return a == 0 || b == 0 ? 0 : (a < 0 ? -a : a) / gcd(a, b) * (b < 0 ? -b : b); }
template <class T, size_t N> struct array {
  T __items[N];
  ${CONTAINER_METHODS}
  size_t size() const { return N; }
};
template <class T, class Allocator = void> struct vector {
  T __items[];
  vector(...);
  ${CONTAINER_METHODS}
  size_t size() const { return __length(__items); }
};
template <class T> using initializer_list = vector<T>;
}
`;
