import assert from 'node:assert/strict';
import { print, printEffect, printTerm } from '../../server/src/ir/device/print';
import { constant, indexTerm, operation, parameter, startOf, variable } from '../../server/src/ir/device/terms';
import { summarise } from '../../server/src/kernel/summarise';
import { Thread } from '../../server/src/kernel/thread';

const span = { file: { path: 'kernel', text: '' }, start: 0, end: 0 };
const [i, n] = [variable(0, 'i'), parameter('1', 'n')];
const out = startOf({ name: 'out', space: 'argument', span, path: '0', elementBytes: 4 });
const address = operation('+', out, operation('*', i, constant(4)));

/** Each thread of a block writes every element that is a whole number of blocks from its own. */
const KERNEL = [
  { kind: 'assign', variable: i, value: indexTerm('thread', 0) },
  {
    kind: 'loop',
    label: 1,
    body: [
      { kind: 'if', condition: operation('<', i, n), then: [], otherwise: [{ kind: 'leave', label: 1 }] },
      { kind: 'access', mode: 'write', address, bytes: 4, subscripts: [], span },
      { kind: 'assign', variable: i, value: operation('+', i, indexTerm('threads', 0)) },
    ],
  },
];

describe('a kernel that is written in the IR, with no front end', () => {
  it('is printed', () => {
    assert.deepEqual(print(KERNEL).split('\n'), [
      '%i0 = thread.x',
      'loop 1',
      '  if %i0 < n',
      '  else',
      '    leave 1',
      '  write 4 at &out + (%i0 * 4)',
      '  %i0 = %i0 + threads.x',
    ]);
  });

  it('has facts that name each access with its guard and its loop', () => {
    const { sites, isWhole } = summarise(KERNEL);
    const [{ start, next, variable: counter }] = sites[0].loops[0].counters;
    const name = printTerm(counter);
    assert.ok(isWhole);
    assert.deepEqual(
      sites.map(({ effect, guards }) => [printEffect(effect), ...guards.map(printTerm)]),
      [[`write 4 at &out + (${name} * 4)`, `${name} < n`]],
    );
    assert.deepEqual([start, next].map(printTerm), ['thread.x', `${name} + threads.x`]);
  });

  it('gives the addresses of one thread of a launch', () => {
    const [site] = summarise(KERNEL).sites;
    const thread = new Thread({ grid: [1, 1, 1], block: [32, 1, 1], parameter: () => 100 }).set('thread', 0, 5);
    const elements = [];
    assert.ok(thread.visit(site, 'all', () => void elements.push(thread.valueOf(site.effect.address) / 4)));
    assert.deepEqual(elements, [5, 37, 69]);
  });

  it('is not whole once a part of it is unseen', () => {
    assert.equal(summarise([{ kind: 'unseen' }, ...KERNEL]).isWhole, false);
  });
});
