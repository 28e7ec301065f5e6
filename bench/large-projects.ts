import path from 'node:path';
import { memory, printTable, time } from './figures';
import { runOnProject } from './project-run';
import { CLI, type Setup } from './setup';

/** Each with the source file that has the most launches. */
const PROJECTS = [
  ['NVIDIA+AMGX', 'src/distributed/distributed_manager.cu'],
  ['InternLM+lmdeploy', 'src/turbomind/models/llama/llama_kernels.cu'],
  ['facebookresearch+faiss', 'faiss/gpu/impl/BinaryDistance.cu'],
] as const;

/** Projects that no other part measures, once each. They have no target. */
export async function measureLargeProjects(setup: Setup): Promise<boolean> {
  const rows = [['Repository', 'Empty cache', 'Again', 'Peak memory', 'File', 'First diagnostics', 'Edit to a launch']];
  for (const [repository, file] of PROJECTS) {
    const { cold, warm, peak, start, edit } = await runOnProject(setup, CLI, repository, file);
    rows.push([
      repository.replace('+', '/'),
      time(cold),
      time(warm),
      memory(peak),
      path.basename(file),
      time(start),
      time(edit),
    ]);
  }
  printTable('Large projects', rows);
  return true;
}
