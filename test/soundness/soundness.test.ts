import assert from 'node:assert/strict';
import { requireTool } from '../support/tools';
import { generateProgram } from './generate';
import { generateIndirectProgram } from './indirect';
import { judge } from './judge';
import { minimise } from './minimise';
import { block, render } from './program';

const PROGRAMS = 40;
const KINDS = [
  { title: 'in programs of all kinds', generate: generateProgram, flag: '' },
  { title: 'in programs that write through pointers', generate: generateIndirectProgram, flag: '--indirect ' },
];
/** An evaluator that knew nothing would never be contradicted. */
const LEAST_SHARE_KNOWN = 0.5;

describe('soundness', () => {
  for (const { title, generate, flag } of KINDS)
    it(`agrees with g++ on every size that it calls known, ${title}`, function () {
      requireTool(this, 'g++');
      let [sizes, known] = [0, 0];
      for (let seed = 1; seed <= PROGRAMS; seed++) {
        const verdict = judge(generate(seed));
        assert.equal(verdict.compileError, undefined);
        assert.deepEqual(verdict.mismatches, [], `To minimise it: npx tsx test/soundness/run.ts ${flag}${seed} 1`);
        sizes += verdict.sizes;
        known += verdict.known;
      }
      assert.ok(known / sizes >= LEAST_SHARE_KNOWN, `Only ${known} of ${sizes} sizes are known.`);
    });

  it('notices a wrong value and a launch that was called dead, and minimises the program', function () {
    requireTool(this, 'g++');
    // Only g++ lacks this macro, so the two sides are bound to differ.
    const header = ['__global__ void probe() {}', '#ifdef __CUDACC__\n#define N 1\n#else\n#define N 2\n#endif'];
    const main = (body: string[]) => block('int main() ', body);
    const program = [...header, main(['int unused = 3;', 'probe<<<N, 32>>>();', 'if (N == 2) probe<<<1, 32>>>();'])];
    assert.deepEqual(judge(program).mismatches, [
      'line 9 ran as 2,1,1,32,1,1,0 on input "4 -3"; we list 1,1,1,32,1,1,0',
      'line 10 ran as 1,1,1,32,1,1,0 on input "4 -3"; we list it as dead',
    ]);
    const smallest = minimise(program, (nodes) => judge(nodes).mismatches.length > 0);
    assert.match(render(smallest), /int main\(\) \{\n {2}probe<<<N, 32>>>\(\);\n\}/);
  });
});
