// Elements that get no thread: the first thread beyond the launch would still have had work.
import { nodesIn, USES_VARIABLE, type Term } from '../../ir/device/terms';
import type { Input } from '../../domain/formula';
import type { Config, Size } from '../../domain/launch';
import { Thread, threadsIn } from '../../kernel/thread';
import type { ElementGuard } from './element-guards';
import { parametersAmong, type Site } from '../../kernel/facts';
import { inputsOf } from '../formulas';
import { type Scenario, type Failing, isAmong, findFailure } from './scenarios';
import type { Access } from '../../ir/device/statements';

export interface Shortfall {
  /** How many elements get a thread, and how many there are. */
  readonly reach: number;
  readonly elements: number;
}

const MOST_ELEMENTS_A_THREAD = 16;
const WIDEST_SCALAR = 8;
/** Beyond this, the index or the bound has wrapped around, which is another fault. */
const MOST_ELEMENTS = 2 ** 31 - 1;

/** A thread may take several elements and test only its own number: a vector, a mirror image, or one from each half. */
function coversTheRest(
  { sites, index }: ElementGuard,
  first: Thread,
  beyond: Thread,
  { reach, elements }: Shortfall,
): boolean {
  const span = beyond.valueOf(index) - first.valueOf(index);
  const lines = sites.flatMap((site) => {
    const { address, bytes = 1 } = site.effect;
    const [from, to] = [first, beyond].map(
      (thread) => (thread.reaches(site), thread.valueOf(address) / (address.buffer?.elementBytes ?? bytes)),
    );
    return address.buffer?.space === 'argument'
      ? { buffer: address.buffer, from: from!, slope: (to! - from!) / span, bytes }
      : [];
  });
  const isMeantForSeveral = 2 * reach <= elements + 2 * threadsIn(first.launch.block);
  return lines.some(({ buffer, from, slope, bytes }) => {
    const widths = [slope, ...(bytes > WIDEST_SCALAR ? [(slope * bytes) / 4] : [])].filter(
      (width) => width <= MOST_ELEMENTS_A_THREAD,
    );
    const isFurtherOn = (other: (typeof lines)[number]): boolean =>
      other.buffer === buffer && other.from - from >= reach / 2 && other.from - from < elements - 1;
    return (
      isMeantForSeveral && (slope < 0 || widths.some((width) => reach * width >= elements) || lines.some(isFurtherOn))
    );
  });
}

/** A loop takes the first thread as far as the elements of the next block, or an unknown way. */
function stridesOverBlocks({ axis, by, index, sites: [site] }: ElementGuard, scenario: Scenario): boolean {
  const [first, next] = [new Thread(scenario), new Thread(scenario).set('block', axis, 1)];
  next.reaches(site!);
  let goesOn = by === 'thread';
  const isComplete = first.visit(site!, 'ends', () => (goesOn ||= !(first.valueOf(index) < next.valueOf(index))));
  return goesOn || !isComplete;
}

/** Then the fault lies in the test, and more threads would only overrun. */
function liesPastItsBuffer({ kernel }: Config, { effect }: Site<Access>, thread: Thread, scenario: Scenario): boolean {
  const given = kernel?.arguments[effect.address.buffer?.path ?? ''];
  const room = given?.kind === 'device' && given.bytes ? scenario.valueOf(given.bytes.formula) : NaN;
  return thread.valueOf(effect.address) >= room;
}

function tryGuard(config: Config, guard: ElementGuard, scenario: Scenario): Shortfall | 'holds' | 'idle' {
  const { axis, by, index, bound, isInclusive, sites } = guard;
  const first = new Thread(scenario);
  const beyond = new Thread(scenario).set(by, axis, (by === 'block' ? scenario.grid : scenario.block)[axis]!);
  if (index.uses & USES_VARIABLE && stridesOverBlocks(guard, scenario)) return 'holds';
  for (const thread of [first, beyond]) thread.reaches(sites[0]!);
  const start = first.valueOf(index);
  const shortfall = {
    reach: beyond.valueOf(index) - start,
    elements: first.valueOf(bound) + Number(isInclusive) - start,
  };
  if (shortfall.elements <= 0 || shortfall.elements > MOST_ELEMENTS) return 'idle';
  // A single thread is a warm-up, or a kernel that is serial on purpose.
  const isSerial = [...scenario.grid, ...scenario.block].every((size) => size === 1);
  const isShort = shortfall.reach > 0 && shortfall.reach < shortfall.elements && !isSerial;
  const hasWork =
    isShort &&
    sites.some(
      (site) =>
        site.effect.mode !== 'read' && beyond.reaches(site) !== 0 && !liesPastItsBuffer(config, site, beyond, scenario),
    );
  return hasWork && !coversTheRest(guard, first, beyond, shortfall) ? shortfall : 'holds';
}

export function findShortfall(config: Config, guard: ElementGuard): Failing<Shortfall> | undefined {
  const { grid, block, kernel } = config;
  const { axis, index, bound, sites } = guard;
  const inputsBehind = (term: Term): Input[][] =>
    [...parametersAmong(nodesIn([term]))].map((path) => {
      const given = kernel?.arguments[path];
      return given?.kind === 'number' ? inputsOf([given.size.formula]) : [];
    });
  const ofLaunch = inputsOf([...grid.axes, ...block.axes].map(({ formula }) => formula));
  // An offset that the grid knows nothing of says that other launches begin elsewhere.
  const hasOffset = inputsBehind(index).some((inputs) => inputs.length === 0 || !isAmong(inputs, ofLaunch));
  const startsInside = sites.some(({ effect: { address } }) => {
    const given = kernel?.arguments[address.buffer?.path ?? ''];
    return given?.kind === 'device' && given.offset !== 0;
  });
  if (hasOffset || startsInside || kernel?.takesOnePiece) return undefined;

  const room = [grid.axes[axis], block.axes[axis]];
  const counts = inputsBehind(bound).flat();
  const isRelation = (): boolean =>
    isAmong(counts, ofLaunch) &&
    isAmong(inputsOf([room[0]!.formula]), [...counts, ...inputsBehind(index).flat(), ...inputsOf([room[1]!.formula])]);
  const nodes = nodesIn([index, bound, ...sites.flatMap(({ guards }) => guards)]);
  const isSizedByCount = inputsOf([room[0]!.formula]).every((input) => input.source !== 'device');
  return isSizedByCount && (isRelation() || ofLaunchIsFixed(room))
    ? findFailure(config, { nodes, room: [], isRelation }, (scenario) => tryGuard(config, guard, scenario))
    : undefined;
}

const ofLaunchIsFixed = (sizes: readonly Size[]): boolean => sizes.every(({ value }) => value !== null);
