import { INVALID_VALUE } from '../page-phrases';
import { inCupy, pair } from '../python-examples';
import type { Rule } from '../rule';
import { exceedsGpu, sharedBudgets, sharedNeedClause, sharedSpanOf, staticSharedNote } from '../shared-budget';
import { mostGenerous, witnessed } from '../witness';
import { allowsClause } from '../wording';

const example = (stages: number) => `__global__ void pipeline(float *out) {
  extern __shared__ float slots[];
  out[threadIdx.x] = slots[threadIdx.x];
}

void run(float *out) {
  const int bytes = ${stages} * 32 * 1024;
  cudaFuncSetAttribute(pipeline, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  pipeline<<<64, 256, bytes>>>(out);
}`;

export const sharedMemory: Rule = {
  code: 'shared-memory',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'A block needs more shared memory than the target GPU ever gives one.',
    why: 'Static and dynamic bytes count together, and no opt-in raises this limit. It does not grow with each generation: tiles sized for an A100 or an H100 do not fit on the GeForce cards that followed them.',
    atRunTime: `\`cudaFuncSetAttribute\` fails, and then the launch does, with ${INVALID_VALUE} Of a size of 4 GiB or more the runtime keeps the low 32 bits, so the kernel may start with far less than it needs.`,
    gpu: 'sm_86',
    bad: example(4),
    good: example(3),
    python: pair(
      (kib) =>
        inCupy(
          `count.max_dynamic_shared_size_bytes = ${kib} * 1024\ncount((64,), (256,), (bins,), shared_mem=${kib} * 1024)`,
        ),
      128,
      96,
    ),
    turnOff:
      'If the launch is meant for a larger GPU, select that GPU. Suppress the finding if a test that the linter cannot see keeps smaller GPUs from it.',
  },

  check(subject) {
    const { config, gpus } = subject;
    const bytes = witnessed(config.shared) ?? 0;
    const budgets = sharedBudgets(subject);
    const [budget] = budgets;
    if (!budget || !budgets.every((each) => exceedsGpu(each, bytes))) return [];
    const limit = mostGenerous(gpus, (architecture) => architecture.sharedPerBlockOptIn);
    return [
      {
        span: sharedSpanOf(subject),
        message: `${sharedNeedClause(budget.staticBytes, bytes)}; ${allowsClause(gpus, limit)}.`,
        sizes: [config.shared],
        related: staticSharedNote(config, budget),
      },
    ];
  },
};
