import assert from 'node:assert/strict';
import { HostCode } from '../../server/src/frontend/cpp/lower/host/host-code';
import { printRoutine } from '../../server/src/ir/host/print';
import { Effect } from '../../server/src/ir/host/statements';
import { parseSource } from '../support/parse';
import { print } from './print';

const LIBRARY = {
  writesOperands: () => false,
  makesView: () => false,
  failureNamedBy: ({ callee }) => (print(callee) === 'die' ? 'die' : undefined),
};

/** The lines of `run(int n)` with this body. `gapsIn` picks what is left out of its statements. */
function lowered(body, gapsIn?) {
  const run = parseSource(`void run(int n) { ${body} }`).declarations.at(-1);
  const selection = gapsIn && { gaps: new Map(gapsIn(run.body.block().statements)) };
  const { code } = new HostCode(LIBRARY).routine(run, run.body, selection, [{ name: 'n' }]);
  const [head, ...lines] = printRoutine(code, { name: print, type: print }).split('\n');
  assert.equal(head, 'routine(%n0)');
  return lines.map((line) => line.slice(2));
}

const lowers = (title, body, lines) => it(title, () => assert.deepEqual(lowered(body), lines));

describe('the IR of host code', () => {
  lowers('has the launch with its sizes', 'dim3 block(TILE, 8); k<<<n / 4, block>>>(p, n);', [
    'let %block1: dim3(@TILE, 8)',
    'launch @k [(%n0 / 4), %block1] (@p, %n0)',
  ]);

  lowers(
    'gives each name the variable that is in sight there',
    'f(x); int x = x + n; { f(x); int x = 2, n = x; f(x, n); } f(x, n);',
    [
      '@f(@x)',
      'let %x1: int = (@x + %n0)',
      'block',
      '  @f(%x1)',
      '  let %x2: int = 2',
      '  let %n3: int = %x2',
      '  @f(%x2, %n3)',
      '@f(%x1, %n0)',
    ],
  );

  lowers(
    'ends the variables of a condition, a loop and a handler with their statement',
    'if (int a = f()) g(a); else if (a < 0) g(-a); for (int a = 0; a < n; a++) g(a); try { g(a); } catch (int a) { g(a); }',
    [
      'let %a1: int = @f()',
      'if %a1',
      '  @g(%a1)',
      'else if (%a1 < 0)',
      '  @g(-%a1)',
      'let %a2: int = 0',
      'loop while (%a2 < %n0), next %a2++',
      '  @g(%a2)',
      'try',
      '  @g(@a)',
      'catch %a3',
      '  @g(%a3)',
    ],
  );

  lowers(
    'counts the types and the static variables of a block among its variables',
    'using T = int; enum { A, B }; static T seen = B; auto [x, y] = pair();',
    ['define %T1', 'define %A2, %B3', 'static %seen4: T = %B3', 'let [%x5, %y6] = @pair()'],
  );

  lowers(
    'knows the idioms that mean one number',
    'f(n < 4 ? n : 4, n < 4 ? 4 : n, n / 4 + (n % 4 != 0), n % 4 ? n / 4 + 1 : n / 4); f(p ? p->n : 0);',
    ['@f(min(%n0, 4), max(%n0, 4), round-up(%n0, 4), round-up(%n0, 4))', '@f(or-zero(@p, @p->n))'],
  );

  lowers('takes nothing else for them', 'f(n++ < 4 ? n++ : 4, n / 4 + (n % 8 != 0), n < 4 ? n : 5);', [
    '@f(choice((%n0++ < 4), %n0++, 4), ((%n0 / 4) + ((%n0 % 8) != 0)), choice((%n0 < 4), %n0, 5))',
  ]);

  lowers(
    'tells the wrapper of a macro from a loop, and marks a branch that fails',
    'do { if (n) die(); } while (0); do f(); while (n);',
    ['once', '  if %n0, failing by die', '    @die()', 'loop, then while %n0', '  @f()'],
  );

  lowers(
    'keeps jumps, cases and ranges',
    'again: switch (n) { case 1: break; default: goto again; } for (int x : all) return;',
    [
      'label again',
      'switch %n0',
      '  case 1',
      '  break',
      '  case',
      '  goto again',
      'each let %x1: int in @all',
      '  return',
    ],
  );

  it('has only the effect of the statements that are left out', () => {
    const gapsIn = ([first]) => [
      [first, { length: 2, declared: first.declarations, effect: Effect.Heap, mayThrow: false }],
    ];
    assert.deepEqual(lowered('int log = open(); write(log); k<<<1, 32>>>(log);', gapsIn), [
      'skip %log1, writing the heap',
      'launch @k [1, 32] (%log1)',
    ]);
  });
});
