import type { Access } from '../../ir/device/statements';
import { type Axis, nodesIn, USES_DATA, usesIndex } from '../../ir/device/terms';
import type { Config } from '../../domain/launch';
import { nodesBehind, parametersAmong, type Site } from '../../kernel/facts';
import { Thread } from '../../kernel/thread';
import { GUARDED_BODY, inNumba, pair } from '../python-examples';
import type { Fault, Rule } from '../rule';
import { AXES, axisName } from '../wording';
import { formatCount } from '../../gpu/format';
import { furthest } from '../../kernel/outermost';
import { divisionRoundedUp } from '../division';
import { VERBS } from '../fit/overruns';
import { type Scenario, findFailure, withInputs } from '../fit/scenarios';
import { accessesIn } from '../fit/uses';
import { addGuardFixes } from '../fixes/add-guard';
import { inputsOf } from '../formulas';
import { ADDS_A_GUARD } from '../page-phrases';

const example = (guard: string) => `__global__ void scale(float *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ${guard}values[i] *= 2.0f;
}

void run(float *values, int n) {
  scale<<<(n + 255) / 256, 256>>>(values, n);
}`;

/** Where the site's address moves with the grid's axis one element a thread, the furthest element that is reached. */
function tryAxis(
  site: Site<Access>,
  axis: Axis,
  count: number,
  each: number,
  scenario: Scenario,
): { element: number } | 'holds' {
  const { address, bytes = 1 } = site.effect;
  const addressOf = (thread: Thread): number => (thread.reaches(site) === 1 ? thread.valueOf(address) : NaN);
  const start = addressOf(new Thread(scenario));
  const stride = (addressOf(new Thread(scenario).set('block', axis, 1)) - start) / each;
  const along = address.uses & usesIndex('thread', axis) ? axis : 0;
  const element =
    (addressOf(
      furthest(site, scenario, [
        ['block', axis],
        ['thread', along],
      ]),
    ) -
      start) /
    stride;
  // With one access a thread, a grid that was divided by more than a block takes falls short instead.
  const threadStep = addressOf(new Thread(scenario).set('thread', along, 1)) - start;
  if (site.loops.length === 0 && threadStep > stride) return 'holds';
  const isPast = Number.isInteger(element) && element >= count && element < scenario.grid[axis]! * each;
  return stride >= bytes && isPast ? { element } : 'holds';
}

function faultAlong(config: Config, site: Site<Access>, axis: Axis): Omit<Fault, 'fixes'> | undefined {
  const size = config.grid.axes[axis];
  const { address, mode, span } = site.effect;
  const division = address.uses & usesIndex('block', axis) ? divisionRoundedUp(size.formula) : undefined;
  if (
    !division ||
    address.uses & USES_DATA ||
    inputsOf([division.count]).some(({ remainderTested }) => remainderTested)
  )
    return undefined;
  // A Python kernel can ask an array for its size, and then needs no count.
  if (config.kernel?.isPython && [...parametersAmong(nodesIn(site.guards))].some((path) => path.includes('.')))
    return undefined;
  const { count, divisor } = division;
  const trial = (scenario: Scenario) =>
    tryAxis(site, axis, scenario.valueOf(count), scenario.valueOf(divisor), scenario);
  const failing = findFailure(config, { nodes: nodesBehind(site), room: [], isRelation: () => true }, trial, 'ragged');
  if (!failing) return undefined;
  const { scenario, failure } = failing;
  const { name } = address.buffer!;
  const sentence = `a thread ${VERBS[mode]} \`${name}\` at position ${formatCount(failure.element)} of ${formatCount(scenario.valueOf(count))} along ${axisName(axis)}.`;
  return {
    span: config.grid.span,
    message: `Grid ${axisName(axis)} is rounded up, and \`${config.kernel?.name}\` does not hold its index below the count. ${withInputs(scenario, sentence)}`,
    sizes: [size],
    related: [{ span, message: `\`${name}\` is indexed here` }],
    cause: config.kernel?.definition,
  };
}

export const mayOverrun: Rule = {
  code: 'may-overrun',
  defaultLevel: 'info',
  kind: 'running',
  replacedBy: 'buffer-overrun',
  docs: {
    summary: 'The grid is rounded up from a count, and the kernel does not hold its index below that count.',
    why: "The last block has threads past the end unless the count is a multiple of the block. The buffer's size is not in sight, so it may be padded. Where the size is known, `buffer-overrun` decides. A test of the count's remainder silences the rule.",
    atRunTime:
      'The launch starts. Unless the buffer is padded, other data is overwritten, or a later call fails with `cudaErrorIllegalAddress`.',
    gpu: 'any',
    bad: example(''),
    good: example('if (i < n) '),
    python: pair(
      (body) => inNumba('scale[(len(values) + 255) // 256, 256](values)', body),
      'values[cuda.grid(1)] *= 2',
      GUARDED_BODY,
    ),
    fix: ADDS_A_GUARD,
    turnOff: 'Turn it off where all buffers are padded to whole blocks.',
  },
  check(subject) {
    const { config } = subject;
    if (!config.kernel?.facts?.isWhole || config.kernel.takesOnePiece) return [];
    for (const [buffer, sites] of accessesIn(config, 'argument')) {
      const given = config.kernel.arguments[buffer.path!];
      if (given?.kind === 'device' && given.bytes) continue;
      for (const site of sites.filter(({ effect }) => effect.mode !== 'read')) {
        const [fault] = AXES.flatMap((axis) => faultAlong(config, site, axis) ?? []);
        if (fault) return [{ ...fault, fixes: addGuardFixes(subject, site) }];
      }
    }
    return [];
  },
};
