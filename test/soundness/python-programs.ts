// Seeded Python programs that reach their launch sizes in as many ways as the language has.
import { Random } from './random';

const PRELUDE = `import math, sys
from numba import cuda
import outside
@cuda.jit
def k(out):
    pass
class Box:
    shared = 7
    def __init__(self, w, h=3):
        self.w = w
        self.h = h
    def grow(self, by=1):
        self.w += by
        return self.w
    @property
    def area(self):
        return self.w * self.h % 4099
class Wide(Box):
    def grow(self, by=2):
        return super().grow(by * 2)
def cdiv(n, d=32):
    return -(-n // d)
def bump(by):
    global g
    g += by
    return g
def fill(items, value):
    items[0] = value
g = 5`.split('\n');

const STATE = [
  'a, b, c = 3, 64, 1000',
  'xs = [8, 16, 32]',
  'ys = xs',
  "d = {'x': 4, 'y': 9}",
  't = (2, 48)',
  'o = Box(6)',
  'p = o',
];

interface Place {
  readonly depth: number;
  readonly inLoop: boolean;
  readonly inFunction: boolean;
}

const indented = (lines: string[]) => lines.map((line) => `    ${line}`);

class Writer {
  private names = 0;
  private readonly functions: string[] = [];

  constructor(
    private readonly random: Random,
    private readonly hasInputs: boolean,
  ) {}

  private oneOf<Result>(...makers: (() => Result)[]): Result {
    return this.random.pick(makers)();
  }

  private variable = () => this.random.pick(['a', 'b', 'c']);
  private literal = () => `${this.random.pick([0, 1, 2, 3, 7, 16, 33, 100, 256, 1024, 1500, -1, -5])}`;
  private divisor = () => `${this.random.pick([1, 2, 3, 8, 32, -4])}`;

  private atom(): string {
    const places = [
      'g',
      'xs[0]',
      'xs[-1]',
      'ys[1]',
      'len(ys)',
      "d['x']",
      "d.get('z', 11)",
      't[0]',
      't[1]',
      'o.w',
      'p.h',
      'o.shared',
      'p.area',
    ];
    const input = () => (this.hasInputs ? this.random.pick(['n', 'm', 'outside.value(a)']) : this.literal());
    return this.oneOf(
      this.literal,
      this.literal,
      this.variable,
      this.variable,
      this.variable,
      () => this.random.pick(places),
      () => this.random.pick(places),
      input,
    );
  }

  private number(depth = 2): string {
    if (depth === 0 || this.random.chance(30)) return this.atom();
    const e = () => this.number(depth - 1);
    return this.oneOf(
      () => `(${e()} ${this.random.pick(['+', '-', '+', '&', '|', '^'])} ${e()})`,
      () => `(${e()} * ${e()} % 5003)`,
      () => `(${e()} ${this.random.pick(['//', '%'])} ${this.divisor()})`,
      () => `(${e()} ${this.random.pick(['<<', '>>'])} 2)`,
      () => `${this.random.pick(['int', 'math.ceil', 'math.floor', 'round'])}(${e()} / ${this.divisor()})`,
      () => `${this.random.pick(['min', 'max'])}(${e()}, ${e()})`,
      () => `${this.random.pick(['abs', '-', '~', 'cdiv', 'bump', 'o.grow'])}(${e()})`,
      () => `cdiv(d=${this.divisor()}, n=${e()})`,
      () => `(${e()} if ${this.condition(depth - 1)} else ${e()})`,
      () => `(${e()} ${this.random.pick(['or', 'and'])} ${e()})`,
      () => `(${e()} + (${this.condition(depth - 1)}))`,
      () => `(lambda u, v=${e()}: u + v + a)(${e()})`,
      () => `sum([i * 2 for i in xs if i > ${this.literal()}])`,
      () => `divmod(${e()}, ${this.divisor()})[${this.random.pick([0, 1])}]`,
      () => `(${this.variable()} := ${e()})`,
      () => `xs[${e()} % 3]`,
    );
  }

  private condition(depth = 1): string {
    const e = () => this.number(depth);
    const compared = () => `${e()} ${this.random.pick(['<', '<=', '==', '!=', '>', '>='])} ${e()}`;
    return this.oneOf(
      compared,
      compared,
      () => `${this.literal()} < ${e()} <= ${e()}`,
      () => `not ${e()}`,
      () => `${e()} in (1, 3, 64, ${e()})`,
      () => `(${compared()} ${this.random.pick(['and', 'or'])} ${compared()})`,
    );
  }

  private launch = () => [`k[(${this.number(1)}, ${this.atom()}), ${this.number()}](xs[0])`];

  private simple({ inLoop, inFunction }: Place): string[] {
    const e = () => this.number();
    const exits = [
      'raise ValueError()',
      ...(inLoop ? ['break', 'continue', 'break'] : []),
      ...(inFunction ? ['return a', 'return b'] : []),
    ];
    const line = this.oneOf(
      () => `${this.variable()} = ${e()}`,
      () => `${this.variable()} = ${e()}`,
      () => `${this.variable()} ${this.random.pick(['+=', '-=', '|='])} ${e()}`,
      () => `${this.random.pick(['a, b', 'b, c', 'c, xs[1]', 'o.w, a'])} = ${e()}, ${e()}`,
      () =>
        this.random.pick([
          'a, b = t',
          'a, b = b, a',
          'c, *ys = [a] + xs',
          't = t[::-1]',
          'ys = xs[:]',
          'ys = xs',
          'p = o',
          'xs.reverse()',
          'xs.sort()',
          'xs += [a]',
        ]),
      () =>
        `${this.random.pick(['xs[0]', 'ys[1]', 'xs[-1]', "d['x']", "d['z']", 'o.w', 'p.h', 'p.shared', 'Box.shared'])} = ${e()}`,
      () => `${this.random.pick(['xs.append', 'bump', 'p.grow', 'p = Wide', 'o = Box'])}(${e()})`,
      () =>
        this.random.pick([
          `fill(ys, ${e()})`,
          `d.update(x=${e()})`,
          `t = (${e()}, ${e()})`,
          `setattr(o, 'w', ${e()})`,
          `xs[${e()} % 3] = 9`,
        ]),
      () =>
        this.hasInputs
          ? `outside.${this.random.pick(['change(ys)', 'change(d)', 'change(p)', 'call(bump)', 'call(o.grow)', 'call(lambda v: fill(xs, v))', 'may_raise(n)'])}`
          : 'pass',
      () => `if ${this.condition()}: ${this.random.pick(exits)}`,
      () => (this.functions.length > 0 ? `${this.variable()} = ${this.random.pick(this.functions)}(${e()})` : 'pass'),
    );
    return [line];
  }

  private compound(place: Place): string[] {
    const inner = { ...place, depth: place.depth - 1 };
    const body = (changes = {}) => indented(this.block({ ...inner, ...changes }, 3));
    const loop = () => [...body({ inLoop: true }), ...(this.random.chance(20) ? ['else:', ...body()] : [])];
    const name = `v${this.names++}`;
    const items = ['range(3)', 'range(1, 200, 3)', 't', '(32, 2048)', 'list(xs)[:4]', `range(${this.atom()} % 4)`];
    return this.oneOf(
      () => [`if ${this.condition()}:`, ...body()],
      () => [`if ${this.condition()}:`, ...body(), `elif ${this.condition()}:`, ...body(), 'else:', ...body()],
      () => [`for ${this.variable()} in ${this.random.pick(items)}:`, ...loop()],
      () => [`${name} = ${this.atom()}`, `while ${name} > 2:`, `    ${name} //= 4`, ...loop()],
      () => ['try:', ...body(), 'except ValueError:', ...body()],
      () => ['try:', ...body(), 'finally:', ...body({ inLoop: false })],
      () => [`match ${this.atom()}:`, ...indented(['case 1 | 3:', ...body(), 'case _:', ...body()])],
      () => {
        const shares = place.inFunction ? 'nonlocal' : 'global';
        const lines = body({ inLoop: false, inFunction: true, depth: 0 });
        const use = this.hasInputs && this.random.chance(40) ? `outside.call(${name})` : `${name}(${this.atom()})`;
        return [`def ${name}(c):`, `    ${shares} a, b, xs, ys, t, o, p`, ...lines, ...this.block(inner, 1), use];
      },
    );
  }

  private block(place: Place, most: number): string[] {
    const statement = () =>
      this.random.chance(25)
        ? this.launch()
        : place.depth > 0 && this.random.chance(30)
          ? this.compound(place)
          : this.simple(place);
    return Array.from({ length: most > 3 ? most : this.random.between(1, most) }, statement).flat();
  }

  program(): string {
    const lines = [...PRELUDE, ...(this.hasInputs ? ['n, m = int(sys.argv[1]), int(sys.argv[2])'] : [])];
    for (const name of ['first', 'second']) {
      const body = this.block({ depth: 2, inLoop: false, inFunction: true }, 5);
      lines.push(
        `def ${name}(given, scale=2):`,
        ...indented([...STATE, 'a = given * scale % 3001', ...body, 'return a']),
      );
      this.functions.push(name);
    }
    return [
      ...lines,
      ...STATE,
      ...this.block({ depth: 2, inLoop: false, inFunction: false }, 10),
      'second(c)',
      ...this.launch(),
      '',
    ].join('\n');
  }
}

/** One with inputs reads two numbers from its command line, and calls a module that is out of sight. */
export const generatePython = (seed: number, hasInputs: boolean): string =>
  new Writer(new Random(seed), hasInputs).program();
