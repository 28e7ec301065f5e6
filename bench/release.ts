import { median, memory, printTable, ratio, time, verdict } from './figures';
import { type ProjectRun, runOnProject } from './project-run';
import { CLI, releasedCli, type Setup } from './setup';

const REPOSITORY = 'ggml-org+ggml';
const HEADER = 'src/ggml-cuda/mmq.cuh';

const MEASURES = [
  { key: 'cold', title: 'all of it, empty cache', format: time, least: 4 },
  { key: 'warm', title: 'the same again', format: time, least: 30 },
  { key: 'peak', title: 'peak memory', format: memory, least: 1 },
  { key: 'start', title: 'mmq.cuh: first diagnostics', format: time, least: 8 },
  { key: 'edit', title: 'mmq.cuh: edit to a launch', format: time, least: 8 },
] as const;

/** No peer does this work, so the baseline is our own first release. */
export async function compareWithRelease(setup: Setup): Promise<boolean> {
  const released = releasedCli(setup);
  const ours: ProjectRun[] = [];
  const theirs: ProjectRun[] = [];
  // In turns, so that a change in the machine's load meets both.
  while (ours.length < setup.runs) {
    ours.push(await runOnProject(setup, CLI, REPOSITORY, HEADER));
    theirs.push(await runOnProject(setup, released, REPOSITORY, HEADER));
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
