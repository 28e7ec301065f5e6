import { block, type Node } from './program';
import { Random } from './random';

// Programs with many pointers and few launches, so that a slice leaves most statements out. Every pointer leads to a
// global or to a variable of `main`, and so never dangles.

const PREAMBLE = [
  '__global__ void probe() {}',
  'void unseen_store(int *);',
  'struct Box { int n, m; int *to; };',
  'static int g0 = 3, g1 = 5; static int *kept = &g1;',
];

/** The expressions of each type that code at one place may assign. */
interface Names {
  readonly random: Random;
  readonly fresh: (prefix: string) => string;
  readonly numbers: string[];
  readonly pointers: string[];
  readonly boxes: string[];
  readonly calls: ((names: Names) => string)[];
  /** Functions from an address to an address. */
  readonly finders: string[];
}

const inner = (names: Names): Names => ({
  ...names,
  numbers: [...names.numbers],
  pointers: [...names.pointers],
  boxes: [...names.boxes],
  calls: [...names.calls],
});

/** Mostly a late one: a parameter rather than a global. */
const favourite = <T>({ random }: Names, items: readonly T[]) =>
  random.pick(random.chance(70) ? items.slice(-4) : items);

function number(names: Names): string {
  const { random, numbers, pointers, boxes } = names;
  return random.weighted([
    [numbers.length > 0 ? 3 : 0, () => favourite(names, numbers)],
    [pointers.length + boxes.length > 0 ? 3 : 0, () => random.pick([`(*${pointer(names)})`, `${pointer(names)}[0]`])],
    [boxes.length > 0 ? 2 : 0, () => `${favourite(names, boxes)}.${random.pick(['n', 'm'])}`],
  ]);
}

function pointer(names: Names): string {
  const { random, pointers, boxes } = names;
  const inBox = boxes.length > 0 && (pointers.length === 0 || random.chance(35));
  return inBox ? `${favourite(names, boxes)}.to` : favourite(names, pointers);
}

const address = (names: Names) => (names.random.chance(60) ? `&${number(names)}` : pointer(names));

const value = (names: Names) => `${names.random.chance(30) ? `${number(names)} + ` : ''}${names.random.between(1, 99)}`;

const launch = (names: Names) => `probe<<<${number(names)}, ${number(names)}>>>();`;

function declaration(names: Names): string {
  const { random, boxes } = names;
  const name = names.fresh('v');
  const declare = (type: string, initial: string, list: string[], use = name) => {
    list.push(use);
    return `${type}${name} = ${initial};`;
  };
  return random.weighted([
    [3, () => declare('int *', address(names), names.pointers)],
    [1, () => declare('int &', number(names), names.numbers)],
    [1, () => declare('int **', `&${pointer(names)}`, names.pointers, `(*${name})`)],
    [boxes.length > 0 ? 1 : 0, () => declare('Box *', `&${favourite(names, boxes)}`, boxes, `(*${name})`)],
  ]);
}

function statements(names: Names, least: number, most: number, depth = 1): Node[] {
  const { random, calls, finders, boxes } = names;
  const nested = (head: string) => block(head, statements(inner(names), 1, 3, depth - 1));
  const statement = () =>
    random.weighted<Node>([
      [10, () => `${number(names)} ${random.pick(['=', '=', '+='])} ${value(names)};`],
      [4, () => `${pointer(names)} = ${address(names)};`],
      [3, () => declaration(names)],
      [calls.length > 0 ? 6 : 0, () => favourite(names, calls)(names)],
      [finders.length > 0 ? 1 : 0, () => `${pointer(names)} = ${random.pick(finders)}(${address(names)});`],
      [finders.length > 0 ? 1 : 0, () => `*${random.pick(finders)}(${address(names)}) = ${random.between(1, 99)};`],
      [boxes.length > 1 ? 1 : 0, () => `${random.pick(boxes)} = ${random.pick(boxes)};`],
      [1, () => (random.chance(30) ? `unseen_store(${address(names)});` : launch(names))],
      [depth > 0 ? 1 : 0, () => nested(`if (${number(names)} > ${random.between(1, 99)}) `)],
      [depth > 0 ? 1 : 0, () => nested('for (int i = 0; i < 2; i++) ')],
    ]);
  return random.several(least, most, statement);
}

/** Declares a parameter in `own`, and gives a way to make its argument. */
function parameter(own: Names): { text: string; argument: (caller: Names) => string | undefined } {
  const name = own.fresh('p');
  const box = (caller: Names) => (caller.boxes.length > 0 ? favourite(caller, caller.boxes) : undefined);
  const declare = (type: string, list: string[], use: string, argument: (caller: Names) => string | undefined) => {
    list.push(use);
    return { text: `${type}${name}`, argument };
  };
  return own.random.weighted([
    [3, () => declare('int *', own.pointers, name, address)],
    [2, () => declare('int &', own.numbers, name, number)],
    [1, () => declare('int **', own.pointers, `(*${name})`, (caller) => `&${pointer(caller)}`)],
    [1, () => declare('Box &', own.boxes, name, box)],
    [2, () => declare('Box *', own.boxes, `(*${name})`, (caller) => box(caller)?.replace(/^/, '&'))],
  ]);
}

function procedure(names: Names): Node {
  const { random } = names;
  const [name, own] = [names.fresh('run'), inner(names)];
  const parameters = random.several(1, 3, () => parameter(own));

  const start = own.pointers.length + own.boxes.length > 0 ? [] : [`int *own = &${number(own)};`];
  if (start.length > 0) own.pointers.push('own');
  const body = [...start, ...statements(own, 3, 5), ...(random.chance(40) ? [launch(own)] : [])];
  names.calls.push((caller) => {
    const args = parameters.map(({ argument }) => argument(caller));
    return args.includes(undefined) ? ';' : `${name}(${args.join(', ')});`;
  });
  return block(`static void ${name}(${parameters.map(({ text }) => text).join(', ')}) `, body);
}

function finder(names: Names): Node {
  const [name, own] = [names.fresh('find'), inner(names)];
  own.pointers.push('from');
  const body = statements(own, 2, 4);
  names.finders.push(name);
  return block(`static int *${name}(int *from) `, body, `return ${address(own)}; }`);
}

export function generateIndirectProgram(seed: number): Node[] {
  const random = new Random(seed);
  let count = 0;
  const fresh = (prefix: string) => `${prefix}${count++}`;
  // Half of the programs do without globals, whose writes no slice leaves out.
  const usesGlobals = random.chance(50);
  const globals = usesGlobals ? { numbers: ['g0', 'g1'], pointers: ['kept'] } : { numbers: [], pointers: [] };
  const names: Names = { random, fresh, ...globals, boxes: [], calls: [], finders: [] };
  const functions = random.several(2, 4, () => (random.chance(25) ? finder(names) : procedure(names)));

  const main = inner(names);
  main.numbers.push('a', 'b', 'c');
  main.pointers.push('p');
  main.boxes.push('x', 'y');
  const locals = 'int a = 7, b = 11, c = 13; int *p = &a; Box x{17, 19, &b}, y{23, 29, &c};';
  return [...PREAMBLE, ...functions, block('int main() ', [locals, ...statements(main, 5, 10), launch(main)])];
}
