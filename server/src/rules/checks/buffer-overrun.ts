import { GUARDED_BODY, inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';
import { firstOverrun, VERBS } from '../fit/overruns';
import { formatCount } from '../../gpu/format';
import { asOne } from '../faults';
import { withInputs } from '../fit/scenarios';
import { accessesIn } from '../fit/uses';
import { addGuardFixes } from '../fixes/add-guard';
import { ADDS_A_GUARD } from '../page-phrases';

const example = (guard: string) => `__global__ void scale(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ${guard}values[i] *= 2.0f;
}

void run(int n) {
  float *values;
  cudaMalloc(&values, n * sizeof(float));
  scale<<<(n + 255) / 256, 256>>>(values, n);
}`;

export const bufferOverrun: Rule = {
  code: 'buffer-overrun',
  defaultLevel: 'warning',
  kind: 'running',
  docs: {
    summary: 'A thread of this grid indexes past the end of a device buffer.',
    why: 'A grid that is rounded up has threads past the last element, which the kernel must keep from working. The rule also finds an allocation that counts elements where it should count bytes. It needs the `cudaMalloc` in sight, with a size that is a constant or comes from the same inputs as the grid.',
    atRunTime:
      'The launch starts. Other data is overwritten, or a later call fails with `cudaErrorIllegalAddress`. `compute-sanitizer` reports an invalid `__global__` access.',
    gpu: 'any',
    bad: example(''),
    good: example('if (i < n) '),
    python: pair(
      (body) => inNumba('values = cuda.device_array(1000)\nscale[4, 256](values)', body),
      'values[cuda.grid(1)] *= 2',
      GUARDED_BODY,
    ),
    fix: ADDS_A_GUARD,
    turnOff: 'Suppress it where the count is always a multiple of the block. An assertion of that silences it too.',
  },
  check(subject) {
    const { config } = subject;
    const faults = [...accessesIn(config, 'argument')].flatMap(([buffer, sites]): Fault[] => {
      const given = config.kernel?.arguments[buffer.path!];
      const failing = given?.kind === 'device' && given.bytes && firstOverrun(config, sites, given, 'any');
      if (!failing) return [];
      const { site, index, length, thread } = failing.failure;
      const { mode, span } = site.effect;
      const sentence = `thread ${formatCount(thread)} ${VERBS[mode]} element ${formatCount(index)} of \`${buffer.name}\`, which holds ${formatCount(length)}.`;
      const related = [
        { span, message: `\`${buffer.name}\` is indexed here` },
        { span: given.span, message: `\`${buffer.name}\` is allocated here` },
      ];
      return [
        {
          span: config.grid.span,
          message: withInputs(failing.scenario, sentence),
          sizes: [],
          related,
          cause: span,
          fixes: addGuardFixes(subject, site),
        },
      ];
    });
    return asOne(faults);
  },
};
