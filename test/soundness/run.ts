// A long run of the soundness judge: npx tsx test/soundness/run.ts [--indirect] [FIRST_SEED] [COUNT]
import path from 'node:path';
import { parseArgs } from 'node:util';
import { loadGrammars } from '../../server/src/workspace/grammars';
import { generateProgram } from './generate';
import { generateIndirectProgram } from './indirect';
import { judge } from './judge';
import { minimise } from './minimise';
import { render } from './program';

/** Minimising takes many builds, and later mismatches mostly repeat the first. */
const MOST_MINIMISED = 3;

function run(generate: typeof generateProgram, firstSeed: number, count: number): number {
  const totals = { failed: 0, unbuilt: 0, sizes: 0, known: 0 };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const program = generate(seed);
    const { mismatches, sizes, known, compileError } = judge(program);
    totals.sizes += sizes;
    totals.known += known;
    if (compileError !== undefined) totals.unbuilt++;
    if (mismatches.length === 0) continue;

    console.log(`Seed ${seed}: ${mismatches[0]}`);
    if (++totals.failed > MOST_MINIMISED) continue;
    const smallest = minimise(program, (nodes) => judge(nodes).mismatches.length > 0);
    console.log(`${render(smallest)}Minimised: ${judge(smallest).mismatches.join('\n')}\n`);
  }
  const share = ((100 * totals.known) / totals.sizes).toFixed(1);
  console.log(`${count} programs: ${totals.failed} contradict us, ${totals.unbuilt} did not build.`);
  console.log(`Known: ${totals.known} of the ${totals.sizes} grid and block sizes that ran (${share}%).`);
  return totals.failed > 0 || totals.sizes === 0 ? 1 : 0;
}

const { values, positionals } = parseArgs({ options: { indirect: { type: 'boolean' } }, allowPositionals: true });
const [firstSeed = 1, count = 500] = positionals.map(Number);
if (!Number.isInteger(firstSeed) || !Number.isInteger(count)) {
  console.error('Usage: run.ts [--indirect] [FIRST_SEED] [COUNT]');
  process.exit(2);
}
const generate = values.indirect ? generateIndirectProgram : generateProgram;
void loadGrammars(path.join(__dirname, '../../grammars')).then(
  () => (process.exitCode = run(generate, firstSeed, count)),
);
