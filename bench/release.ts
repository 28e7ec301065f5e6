import { median, memory, printTable, ratio, time, verdict } from './figures';
import { openAndEdit } from './open-and-edit';
import { checkFolder } from './processes';
import { CLI, emptyCache, inRepositories, releasedCli, type Setup } from './setup';

const REPOSITORY = 'ggml-org+ggml';
const HEADER = 'src/ggml-cuda/mmq.cuh';

const MEASURES = [
  { key: 'cold', title: 'all of it, empty cache', format: time, least: 4 },
  { key: 'warm', title: 'the same again', format: time, least: 30 },
  { key: 'peak', title: 'peak memory', format: memory, least: 1 },
  { key: 'start', title: 'mmq.cuh: first diagnostics', format: time, least: 8 },
  { key: 'edit', title: 'mmq.cuh: edit to a launch', format: time, least: 8 },
] as const;

type Run = Record<(typeof MEASURES)[number]['key'], number>;

/** No peer does this work, so the baseline is our own first release. */
export async function compareWithRelease(setup: Setup): Promise<boolean> {
  const released = releasedCli(setup);
  const ours: Run[] = [];
  const theirs: Run[] = [];
  // In turns, so that a change in the machine's load meets both.
  while (ours.length < setup.runs) {
    ours.push(await measure(setup, CLI));
    theirs.push(await measure(setup, released));
  }

  const rows = [['Measure', 'Ours', 'Release', 'Ratio', 'Target']];
  let allMet = true;
  for (const { key, title, format, least } of MEASURES) {
    const [our, their] = [median(ours.map((run) => run[key])), median(theirs.map((run) => run[key]))];
    const met = their / our >= least;
    allMet &&= met;
    rows.push([title, format(our), format(their), ratio(their / our), verdict(`${least}×`, met)]);
  }
  printTable('ggml, beside the first release', rows);
  return allMet;
}

async function measure(setup: Setup, cli: string): Promise<Run> {
  const root = inRepositories(setup, REPOSITORY);
  const env = emptyCache(setup);
  const cold = await checkFolder(setup, root, { cli, env });
  const warm = await checkFolder(setup, root, { cli, env });
  return { cold: cold.ms, warm: warm.ms, peak: cold.peakBytes, ...(await openAndEdit(setup, cli, REPOSITORY, HEADER)) };
}
