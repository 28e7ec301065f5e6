// Compares revisions with full checks after random edits: npx tsx test/soundness/revisions.ts FOLDER [SEED] [EDITS_A_FILE]
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { createAnalyzer } from '../../server/src/analysis/analyzer';
import { comparable } from '../analysis/support';
import { Random } from './random';

const SETTINGS = { gpu: ['sm_86'], rules: { 'unchecked-launch': 'hint' } } as const;
const NUMBERS = ['0', '1', '33', '2048', '70000', 'unseen()'];
const DECLARATIONS = [
  '// a comment\n',
  'const int NAME = 2048;\n',
  '#define NAME 2048\n',
  'void fresh(int n) { NAME = n; }\n',
  '__global__ void NAME(float *p) { p[threadIdx.x] = 0; }\n',
  'template <class T> struct Fresh { T NAME; };\n',
];
const STATEMENTS = ['\n', 'return;', 'exit(1);', 'unseen();', 'if (unseen())', '//'];

const IN_LAUNCH = /<<<|__shared__|dim3|threadIdx|block|grid/i;
const CONSTANT = /^(#define \w+ |\w[^(]*=).*\d/;

/** Most edits are to lines that are likely to matter. */
function edit(lines: readonly string[], random: Random): { at: number; line: string } {
  const all = [...lines.keys()];
  const pattern = random.pick([IN_LAUNCH, CONSTANT, /^/]);
  const likely = all.filter((i) => pattern.test(lines[i]));
  const at = random.pick(likely.length > 0 ? likely : all);
  const old = lines[at];
  const names = (lines.slice(Math.max(0, at - 8), at + 8).join() + ' n').match(/\b[a-z_]\w*/gi)!;
  const replaceOne = (pattern: RegExp, text: string): string => {
    const match = random.pick([...old.matchAll(pattern)]);
    return match ? old.slice(0, match.index) + text + old.slice(match.index + match[0].length) : `${old} ;`;
  };
  const declaration = random.pick(DECLARATIONS).replace('NAME', random.chance(50) ? 'fresh' : random.pick(names));
  const outdented = all.filter((i) => /^\w|^$/.test(lines[i]));
  if (outdented.length > 0 && random.chance(30)) {
    const above = random.pick(outdented);
    const typed = random.chance(50) ? declaration : `${declaration.slice(0, random.between(1, declaration.length))}\n`;
    return { at: above, line: typed + lines[above] };
  }
  const line = random.weighted([
    [4, () => replaceOne(/\b\d+\b/g, random.pick(NUMBERS))],
    [2, () => replaceOne(/\b[a-z_]\w*/gi, random.pick([...names, ...NUMBERS]))],
    [1, () => replaceOne(/[-+*/<>]/g, random.pick([...'-+*/<>']))],
    [1, () => `${random.pick(STATEMENTS)} ${old}`],
    [1, () => `${random.pick(names)} = ${random.pick(NUMBERS)}; ${old}`],
    [1, () => old.slice(0, random.between(0, old.length))],
  ]);
  return { at, line };
}

function run(root: string, random: Random, editsPerFile: number): number {
  const typing = createAnalyzer({ root, settings: SETTINGS });
  const fresh = createAnalyzer({ root, settings: SETTINGS });
  const totals = { edits: 0, revised: 0, differing: 0 };
  for (const file of typing.discover([root]).filter((file) => file.endsWith('.cu'))) {
    const text = readFileSync(file, 'utf8');
    const lines = text.split('\n');
    let isDraftCurrent = false;
    for (let count = 0; count < editsPerFile; count++, totals.edits++) {
      typing.setBuffer(file, text);
      if (!isDraftCurrent) typing.check([file]);

      const { at, line } = edit(lines, random);
      for (const analyzer of [typing, fresh]) analyzer.setBuffer(file, lines.with(at, line).join('\n'));
      const report = typing.check([file], { mayRevise: true });
      isDraftCurrent = report.isRevision;
      if (!report.isRevision) continue;
      totals.revised++;
      if (isDeepStrictEqual(comparable(report), comparable(fresh.check([file])))) continue;
      totals.differing++;
      console.log(`${path.relative(root, file)}:${at + 1} differs as ${JSON.stringify(line)}`);
    }
    for (const analyzer of [typing, fresh]) analyzer.setBuffer(file, undefined);
  }
  console.log(`${totals.edits} edits: ${totals.revised} were revisions, and ${totals.differing} of those differ.`);
  return totals.differing > 0 || totals.revised === 0 ? 1 : 0;
}

const [folder, ...numbers] = process.argv.slice(2);
const [seed = 1, editsPerFile = 10] = numbers.map(Number);
if (!folder || !Number.isInteger(seed) || !Number.isInteger(editsPerFile)) {
  console.error('Usage: revisions.ts FOLDER [SEED] [EDITS_A_FILE]');
  process.exit(2);
}
process.exitCode = run(path.resolve(folder), new Random(seed), editsPerFile);
