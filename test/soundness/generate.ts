import { condition, expression, INTEGER_TYPES, positive, recent } from './expressions';
import { addVariable, block, innerScope, type Node, PADDING, type Scope } from './program';
import { Random } from './random';
import { assignment, launch, statements } from './statements';

const PREAMBLE = [
  '#include <algorithm>',
  '#include <cmath>',
  '#include <cstdint>',
  '#include <cstdlib>',
  '__global__ void probe() {}',
  'void unseen_step(); void unseen_write(int &); void unseen_store(int *); int unseen_read(int);',
];

/** An argument of a call that is itself a value, and so must not hold further calls. */
const argument = (scope: Scope) =>
  expression(
    {
      ...scope,
      values: scope.variables.map(
        ({ text }) =>
          () =>
            text,
      ),
    },
    0,
  );

function withValues(scope: Scope, names: readonly string[], changes: Partial<Scope> = {}): Scope {
  const inner = innerScope(scope, changes);
  inner.values.push(...names.map((name) => () => name));
  return inner;
}

function constant(scope: Scope): Node[] {
  const { random } = scope;
  const [name, a, b] = [scope.fresh('K'), random.between(1, 64), random.between(1, 9)];
  scope.values.push(() => name);
  return [
    random.pick([
      `#define ${name} ${a}`,
      `#define ${name} ${a} + ${b}`,
      `constexpr ${random.pick(INTEGER_TYPES)} ${name} = ${a} * ${b} * 5;`,
      `enum { ${name}_before = ${a}, ${name} };`,
    ]),
  ];
}

function macro(scope: Scope): Node[] {
  const name = scope.fresh('M');
  if (scope.random.chance(50)) {
    const body = scope.random.pick(['(((a) + 31) / 32 + (b))', '(a * 2 - b)', '((a) < (b) ? (a) : (b))']);
    scope.values.push((here) => `${name}(${argument(here)}, ${argument(here)} + 1)`);
    return [`#define ${name}(a, b) ${body}`];
  }
  scope.actions.push((here) =>
    here.variables.length > 0 ? `${name}(${recent(here, here.variables).text}, ${expression(here, 1)});` : launch(here),
  );
  return [`#define ${name}(v, most) do { if ((v) > (most)) (v) = (most); probe<<<v, most>>>(); } while (0)`];
}

function globalVariable(scope: Scope): Node[] {
  const [name, type] = [scope.fresh('g'), scope.random.pick(INTEGER_TYPES)];
  addVariable(scope, name, type);
  return [`${scope.random.pick(['', 'static '])}${type} ${name} = ${scope.random.between(1, 100)};`];
}

function pureFunction(scope: Scope): Node[] {
  const { random } = scope;
  const name = scope.fresh('f');
  const inner = withValues(scope, ['a', 'b']);
  const type = () => random.pick(INTEGER_TYPES);
  const body = [PADDING, `if (${condition(inner)}) return ${expression(inner)};`];
  const close = `return ${expression(inner)}; }`;
  if (random.chance(50)) {
    scope.values.push((here) => `${name}(${argument(here)}${here.random.chance(50) ? `, ${argument(here)}` : ''})`);
    return [block(`static ${type()} ${name}(${type()} a, ${type()} b = ${random.between(1, 9)}) `, body, close)];
  }
  scope.values.push((here) => `(${name}<${here.random.between(1, 40)}>(${argument(here)}))`);
  return [block(`template <int b, class T> static T ${name}(T a) `, body, close)];
}

function procedure(scope: Scope): Node[] {
  const { random } = scope;
  const name = scope.fresh('run');
  const inner = withValues(scope, ['n'], { exits: ['return;'] });
  const prologue = random.chance(25) ? [`static int calls = ${random.between(1, 9)};`, '++calls;'] : [];
  if (prologue.length > 0) addVariable(inner, 'calls', 'int');
  if (random.chance(40)) {
    inner.values.push(() => 'N');
    const body = [...prologue, block('if constexpr (N > 4) ', statements(innerScope(inner))), ...statements(inner)];
    scope.actions.push((here) => `${name}<${here.random.between(1, 8)}>(${expression(here, 1)});`);
    return [block(`template <${random.pick(['int', 'unsigned'])} N, class T> static void ${name}(T n) `, body)];
  }

  const byPointer = random.chance(40);
  addVariable(inner, byPointer ? '(*out)' : 'out', 'int');
  const head = `static void ${name}(${random.pick(INTEGER_TYPES)} n, int ${byPointer ? '*' : '&'}out) `;
  const node = block(head, [...prologue, ...statements(inner, 2, 4)]);
  scope.actions.push((here) => {
    const integers = here.variables.filter((variable) => variable.type === 'int');
    if (integers.length === 0) return launch(here);
    return `${name}(${expression(here, 1)}, ${byPointer ? '&' : ''}${recent(here, integers).text});`;
  });
  return [node];
}

function structure(scope: Scope, declareIn: ((main: Scope) => Node)[]): Node[] {
  const { random } = scope;
  const name = scope.fresh('S');
  const fields = ['first', 'second'].map((text) => ({ text, type: random.pick(INTEGER_TYPES) }));
  const inner = innerScope(scope, { exits: ['return;'] });
  for (const { text, type } of fields) addVariable(inner, text, type);
  const members = [
    ...fields.map(({ text, type }) => `${type} ${text} = ${random.between(1, 100)};`),
    `long long total() const { return ${expression(inner)}; }`,
    block('void update(int n) ', [assignment(withValues(inner, ['n'])), ...statements(withValues(inner, ['n']))]),
  ];
  let previous: string | undefined;
  const declare = (main: Scope) => {
    const object = main.fresh('s');
    const initialiser = previous ? ` = ${previous}` : random.pick(['', `{(${fields[0]!.type})(${positive(main)})}`]);
    for (const { text, type } of fields) addVariable(main, `${object}.${text}`, type);
    main.values.push(() => `${object}.total()`);
    main.actions.push((here) => `${object}.update(${expression(here, 1)});`);
    previous = object;
    return `${name} ${object}${initialiser};`;
  };
  declareIn.push(...random.several(1, 2, () => declare));
  scope.values.push(() => `sizeof(${name})`);
  return [block(`struct ${name} `, members, '};')];
}

/** A host program that takes two numbers as arguments. Each launch is on a line of its own. */
export function generateProgram(seed: number): Node[] {
  const random = new Random(seed);
  let names = 0;
  const fresh = (prefix: string) => `${prefix}${names++}`;
  const scope: Scope = { random, fresh, values: [], inputs: [], variables: [], actions: [], exits: [], depth: 2 };

  const objects: ((main: Scope) => Node)[] = [];
  const declaration = () =>
    random.weighted([
      [2, () => constant(scope)],
      [2, () => macro(scope)],
      [2, () => globalVariable(scope)],
      [2, () => pureFunction(scope)],
      [3, () => procedure(scope)],
      [2, () => structure(scope, objects)],
    ]);
  const declarations = random.several(2, 6, declaration).flat();

  const main = innerScope(scope, { inputs: ['mode', 'count'], exits: ['return 0;', 'exit(0);'], depth: 2 });
  addVariable(main, 'size', 'int');
  const body = [
    'const int mode = atoi(argv[1]);',
    `const ${random.pick(['int', 'unsigned', 'size_t'])} count = atoi(argv[2]);`,
    `int size = ${random.between(1, 100)};`,
    ...objects.flatMap((declare) => [declare(main), assignment(main)]),
    ...statements(main, 6, 12),
    ...main.actions.slice(-3).map((action) => action(main)),
    ...random.several(1, 3, () => launch(main)),
  ];
  return [...PREAMBLE, ...declarations, block('int main(int, char **argv) ', body)];
}
