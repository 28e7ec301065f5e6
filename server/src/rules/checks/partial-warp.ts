import { formatCount } from '../../gpu/format';
import type { Config } from '../../domain/launch';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';
import { witnessedProduct } from '../witness';
import { blockClause } from '../wording';
import { WARP } from '../../kernel/thread';

const example = (threads: number) => `__global__ void step(float *state) {}

void run(float *state) {
  step<<<80, ${threads}>>>(state);
}`;

const blockKey = ({ block }: Config) => block.axes.map((axis) => axis.value).join();

export const partialWarp: Rule = {
  code: 'partial-warp',
  defaultLevel: 'hint',
  kind: 'running',
  replacedBy: 'swapped-config',
  docs: {
    summary: 'The block is no multiple of 32 threads.',
    why: "Threads run in warps of 32, and the last warp of such a block takes the resources of a full one while some of its lanes idle. The rule is silent for a single thread, for one of several sizes that a launch dispatches, and for a block that the kernel's own tiles fix.",
    atRunTime: 'No error. Some lanes do no work.',
    gpu: 'any',
    bad: example(100),
    good: example(128),
    python: pair((block) => inNumba(`scale[64, ${block}](values)`), 100, 128),
    turnOff: 'Turn it off where blocks follow the shape of the data, or their speed does not matter.',
  },

  check({ launch, config }) {
    const { block, kernel } = config;
    const threads = witnessedProduct(block);
    if (threads === undefined || threads === 1 || threads % WARP === 0 || kernel?.blockIsFixed || block.comma)
      return [];
    if (launch.configs.some((other) => blockKey(other) !== blockKey(config))) return [];
    const idle = formatCount(WARP - (threads % WARP));
    const message = `${blockClause(block, threads)}, no multiple of ${WARP}: its last warp leaves ${idle} of ${WARP} lanes idle.`;
    return [{ span: block.span, message, sizes: block.axes }];
  },
};
