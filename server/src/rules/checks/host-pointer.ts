import { hasArmHost } from '../../gpu/host';
import { asOne } from '../faults';
import { VERBS } from '../fit/overruns';
import { accessesIn, isReached } from '../fit/uses';
import type { Fault, Rule } from '../rule';
import { textOf } from '../../source/source';

const example = (declaration: string) => `__global__ void clear(float *values) { values[threadIdx.x] = 0.0f; }

void run() {
  ${declaration}
  clear<<<1, 256>>>(values);
}`;

export const hostPointer: Rule = {
  code: 'host-pointer',
  defaultLevel: 'warning',
  kind: 'mistake',
  docs: {
    summary: 'The kernel dereferences memory that belongs to the host.',
    why: "A kernel cannot reach the host's stack, nor memory from `malloc`, `new` or `std::vector`. Pass the copy on the device, or allocate with `cudaMallocManaged`. The rule is silent for a GPU that shares the host's address space, as GH200 does, and in a file that calls `cudaHostRegister`.",
    atRunTime:
      'The launch starts, and a later call fails with `cudaErrorIllegalAddress` ("an illegal memory access was encountered").',
    gpu: 'any',
    bad: example('float values[256];'),
    good: example('float *values;\n  cudaMalloc(&values, 256 * sizeof(float));'),
    turnOff:
      "Turn it off if the program runs only on Linux with Heterogeneous Memory Management, where a kernel can reach all of the host's memory.",
  },
  check({ launch, config, gpus }) {
    if (launch.onDevice || gpus.every(hasArmHost)) return [];
    const faults = [...accessesIn(config, 'argument')].flatMap(([{ name, path }, sites]): Fault[] => {
      const given = config.kernel?.arguments[path!];
      const site = given?.kind === 'host' && sites.find((one) => isReached(config, one));
      if (!site) return [];
      const message = `\`${config.kernel?.name}\` ${VERBS[site.effect.mode]} \`${name}\`, which is given the host's memory (\`${textOf(given.span)}\`).`;
      const related = [
        { span: given.span, message: "This is the host's memory" },
        { span: site.effect.span, message: `\`${name}\` is dereferenced here` },
      ];
      return [{ span: launch.at, message, sizes: [], related }];
    });
    return asOne(faults);
  },
};
