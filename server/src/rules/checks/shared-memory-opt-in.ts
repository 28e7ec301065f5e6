import { formatCount } from '../../gpu/format';
import { optInFixes } from '../fixes/opt-in';
import { INVALID_VALUE } from '../page-phrases';
import { inCupy, pair } from '../python-examples';
import type { Rule, Subject } from '../rule';
import {
  exceedsGpu,
  mostGenerousBudget,
  type SharedBudget,
  sharedBudgets,
  sharedNeedClause,
  sharedSpanOf,
  staticSharedNote,
} from '../shared-budget';
import { witnessed } from '../witness';
import { allowsClause } from '../wording';

const example = (optIn: string) => `__global__ void histogram(int *out) {
  extern __shared__ int bins[];
  out[threadIdx.x] = bins[threadIdx.x];
}

void run(int *out) {
  const int bytes = 64 * 1024;${optIn}
  histogram<<<64, 256, bytes>>>(out);
}`;

const staticIsTooLarge = ({ gpu, staticBytes }: SharedBudget) => staticBytes > gpu.architecture.sharedPerBlockDefault;

/** From 9.0 on, builds for the `a` targets may hold more than 48 KiB statically, and seem to need no opt-in then. */
const mayBeExempt = (budget: SharedBudget) => staticIsTooLarge(budget) && Number(budget.gpu.architecture.cc) >= 9;

function messageOf({ config, gpus }: Subject, budget: SharedBudget, bytes: number): string {
  if (budget.setBy === 'opt-in')
    return `The launch asks for ${formatCount(bytes)} bytes of dynamic shared memory; the kernel opted in to ${formatCount(budget.dynamicLimit)}.`;
  const need = sharedNeedClause(budget.staticBytes, bytes);
  const allowed = allowsClause(gpus, budget.gpu.architecture.sharedPerBlockDefault);
  if (staticIsTooLarge(budget)) return `${need}; ${allowed}. Only dynamic shared memory can be opted in to more.`;
  if (budget.setBy === 'refusal' && config.optIn.kind === 'set') {
    const most = formatCount(budget.gpu.architecture.sharedPerBlockOptIn - budget.staticBytes);
    return `${need}; ${allowed}, as the opt-in to ${formatCount(config.optIn.bytes)} is refused. It can be at most ${most}.`;
  }
  const kernel = config.kernel ? `\`${config.kernel.name}\`` : 'the kernel';
  const { library } = config;
  if (library && (!library.optIn || config.kernel?.isPython))
    return `${need}; ${allowed} without an opt-in, which ${library.name} does not offer for ${kernel}.`;
  return `${need}; ${allowed} unless ${kernel} opts in to more with \`${library?.optIn ?? 'cudaFuncSetAttribute'}\`.`;
}

export const sharedMemoryOptIn: Rule = {
  code: 'shared-memory-opt-in',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'The shared memory would fit, but the kernel has not opted in to that much.',
    why: 'A block gets 48 KiB, static and dynamic together, until `cudaFuncAttributeMaxDynamicSharedMemorySize` is set. The attribute belongs to one instantiation of a template, and once set it is the limit of the dynamic bytes. A value that, with the static bytes, is more than the GPU has is refused, and changes nothing.',
    atRunTime: INVALID_VALUE,
    gpu: 'sm_80',
    bad: example(''),
    good: example('\n  cudaFuncSetAttribute(histogram, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);'),
    python: pair(
      (optIn) => inCupy(`${optIn}count((64,), (256,), (bins,), shared_mem=64 * 1024)`),
      '',
      'count.max_dynamic_shared_size_bytes = 64 * 1024\n',
    ),
    fix: 'Adds the opt-in before the launch, or raises the number in the one that is there. Safe. Where a caller or another build may give a smaller size, the added call is under a test of the size. None is added if a larger opt-in may run first, in any branch of an `#if` or for any GPU, if computing the size or the kernel may have a side effect, or in HIP. For a launch inside a macro only a written number is raised, which is unsafe if the larger opt-in could be refused where the old one was not.',
    turnOff: 'Suppress it if the attribute is set by code outside the workspace.',
  },

  check(subject) {
    const { config } = subject;
    const bytes = witnessed(config.shared) ?? 0;
    const budgets = sharedBudgets(subject);
    const roomy = budgets.filter((budget) => !exceedsGpu(budget, bytes));
    if (roomy.length === 0 || roomy.some((budget) => bytes <= budget.dynamicLimit || mayBeExempt(budget))) return [];

    const budget = mostGenerousBudget(roomy);
    const related = staticSharedNote(config, budget);
    if (config.optIn.kind === 'set')
      related.push({ span: config.optIn.argument.span, message: 'The opt-in is set here' });
    return [
      {
        span: sharedSpanOf(subject),
        message: messageOf(subject, budget, bytes),
        sizes: [config.shared],
        related,
        fixes: staticIsTooLarge(budget) || budget.setBy === 'refusal' ? [] : optInFixes(subject, bytes, budget),
      },
    ];
  },
};
