import type { Size } from '../../domain/launch';
import type { Span } from '../../source/source';
import { inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';

const example = (threads: string) => `__global__ void step(float *state) {}
int tunedThreads();

void run(float *state) {
  step<<<80, ${threads}>>>(state);
}`;

function faultsIn(about: string, span: Span, sizes: readonly Size[]): Fault[] {
  const unknown = sizes.filter(({ value }) => value === null);
  if (!unknown[0]) return [];
  const message = `The ${about} is not known: ${unknown[0].whyUnknown ?? 'it depends on run-time values'}.`;
  return [{ span, message, sizes: unknown, about }];
}

export const unknownSize: Rule = {
  code: 'unknown-size',
  defaultLevel: 'off',
  kind: 'coverage',
  docs: {
    summary: 'The block or the dynamic shared size is not known, so the launch is not fully checked.',
    why: 'No error is raised on a size that is not known. Set this rule to `error`, and CI fails on such a launch too. The message gives the reason, which is often a header to name in `includePaths`, a macro to name in `defines`, or a constant of a library that `--nvcc` can work out. Grids are left out, since most depend on the input, and so is the shared memory that Triton chooses.',
    atRunTime: 'Nothing. The launch may well be right.',
    gpu: 'any',
    bad: example('tunedThreads()'),
    good: example('128'),
    python: pair((block) => inNumba(`scale[64, ${block}](values)`), 'int(input())', '128'),
    turnOff: 'It is off unless you turn it on. Then silence it on the launches whose sizes are meant to vary.',
  },

  check: ({ launch, config: { block, shared, sharedArgument, library } }) => [
    ...faultsIn('block', block.span, block.axes),
    ...faultsIn('dynamic shared size', sharedArgument?.span ?? launch.at, library && !sharedArgument ? [] : [shared]),
  ],
};
