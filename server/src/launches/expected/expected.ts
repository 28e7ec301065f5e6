import { Attached, serialOf } from '../../common/attached';
import { groupBy, intersects, memoised } from '../../common/collections';
import { ancestry, type Trace } from '../../domain/trace';
import type { Observation } from '../../evaluate/findings/observation';
import { signature } from '../../evaluate/values/signature';
import type { Statement } from '../../frontend/cpp/ast';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import type { SyntaxNode } from '../../frontend/cpp/semantics/walk';
import { isPrinterName } from '../../library/assertions';
import { ERROR_CHECKS } from '../../library/launch-api';
import { contains, type TokenRange } from '../../source/token';
import type { UnitIndex } from '../../survey/unit-index';
import { assignedIn } from '../../survey/writes';
import { sizesOf } from '../witness';
import { Sequel } from './sequel';

/** What the program does about a launch's failure. */
interface Response {
  /** It is the launch's starting that counts as a failure. */
  readonly asserts: boolean;
  /** It goes on to a launch that it would not have made otherwise. */
  readonly fallsBack: boolean;
  /** The names that it assigns before it launches again. */
  readonly adjusted: ReadonlySet<string>;
  /** It leaves something out, and goes on with a loop around the launch or leaves that. */
  readonly skips: boolean;
  /** The launches that it makes only after a success. */
  readonly guarded: readonly SyntaxNode[];
}

const SAFE_GRID_AXIS = 65_535n;
const JUMPS: ReadonlySet<Statement['kind']> = new Set(['break', 'continue', 'return', 'goto']);

const onlyIn = <Item>(own: ReadonlySet<Item>, other: ReadonlySet<Item>): Item[] =>
  [...own].filter((item) => !other.has(item));

function onlyPrints(statement: Statement): boolean {
  if (statement.kind !== 'expression') return statement.kind === 'declarations';
  const { expression } = statement;
  if (expression.kind === 'binary') return expression.operator === '<<';
  return expression.kind === 'call' && expression.callee.kind === 'name' && isPrinterName(lastName(expression.callee));
}

/** The launch, then the calls that lead to it. */
function pointsOf({ node, frame }: Observation): TokenRange[] {
  const points: TokenRange[] = [node];
  for (let current = frame; current?.call; current = current.caller) points.push(current.call);
  return points;
}

function responseTo(index: UnitIndex, observation: Observation): Response | undefined {
  const checks = index.namesReaching(ERROR_CHECKS);
  let mayAsk = observation.node.kind === 'call';
  for (let { frame } = observation; frame && !mayAsk; frame = frame.caller) mayAsk = index.mentions(frame.body, checks);
  const failure = mayAsk ? new Sequel(index, observation, true) : undefined;
  if (!failure || (failure.end === 'stop' && !failure.isCaughtByTest)) return undefined;

  const success = new Sequel(index, observation, false);
  const [afterFailure, afterSuccess] = [onlyIn(failure.passed, success.passed), onlyIn(success.passed, failure.passed)];
  const isOwnTest = !failure.reader.isShared;
  const minds = afterSuccess.some((statement) => !onlyPrints(statement));
  const wantsError =
    failure.reader.namesError && afterFailure.every(onlyPrints) && (minds || failure.result !== success.result);
  const launchesAgain = failure.loops.size > 0 || failure.retries || failure.reader.launches.size > 0;
  const loopAsks = [...failure.loops].some(([loop, goesOn]) => success.loops.get(loop) !== goesOn);
  return {
    asserts: failure.isCaughtByTest || (isOwnTest && (success.end === 'stop' || wantsError)),
    fallsBack: isOwnTest && (failure.retries || onlyIn(failure.reader.launches, success.reader.launches).length > 0),
    adjusted: new Set(launchesAgain ? afterFailure.flatMap((statement) => [...assignedIn(statement)]) : []),
    skips: failure.loops.size > 0 && (minds || loopAsks || afterFailure.some(({ kind }) => JUMPS.has(kind))),
    guarded: onlyIn(success.reader.launches, failure.reader.launches),
  };
}

/** Equal for sizes that every limit treats alike. */
const keyOfSizes = ({ grid, block, shared }: Observation): string =>
  [
    ...[...block.axes, shared].map((size) => signature(size, false)),
    ...grid.axes.map(
      ({ operand }) => typeof operand === 'bigint' && (operand === 0n || operand > SAFE_GRID_AXIS) && operand,
    ),
  ].join();

const keyOfWay = (observation: Observation): string => pointsOf(observation).map(serialOf).join();

const partsOfSizes = (observation: Observation): Trace[] =>
  sizesOf(observation).flatMap(({ trace }) => ancestry(trace));

const numbersBehind = (observation: Observation): ReadonlySet<TokenRange> =>
  new Set(partsOfSizes(observation).flatMap((part) => (part.kind === 'literal' && part.value > 1 && part.node) || []));

/** Tells the launches of one unit whose failure the program reckons with: tuners, retries and tests that must fail. */
class Expectations {
  private readonly responses = new Map<string, Response | undefined>();
  private readonly byEntry: ReadonlyMap<Observation['entry'], readonly Observation[]>;

  constructor(
    private readonly index: UnitIndex,
    observations: readonly Observation[],
  ) {
    this.byEntry = groupBy(observations, ({ entry }) => entry);
  }

  private readonly responseTo = memoised((observation: Observation) => {
    const key = keyOfWay(observation);
    if (!this.responses.has(key)) this.responses.set(key, responseTo(this.index, observation));
    return this.responses.get(key);
  });

  /** For each way to a launch, how many sizes it runs with. */
  private readonly varietyIn = memoised((entry: Observation['entry']) => {
    const ways = groupBy(this.byEntry.get(entry) ?? [], keyOfWay);
    return new Map([...ways].map(([way, same]) => [way, new Set(same.map(keyOfSizes)).size]));
  });

  private isTried(observation: Observation): boolean {
    const response = this.responseTo(observation);
    if (!response) return false;
    const { fallsBack, adjusted, skips } = response;
    return (
      fallsBack ||
      (adjusted.size > 0 &&
        partsOfSizes(observation).some((part) => part.kind === 'named' && adjusted.has(part.label.name))) ||
      (skips && (this.varietyIn(observation.entry).get(keyOfWay(observation)) ?? 0) > 1)
    );
  }

  private readonly triesIn = memoised((entry: Observation['entry']) =>
    groupBy(
      (this.byEntry.get(entry) ?? []).filter((one) => this.isTried(one)),
      keyOfSizes,
    ),
  );

  /** A size that has been tried is not launched again once it has failed, although evaluation cannot see that. */
  private followsTry(observation: Observation): boolean {
    const tries = this.triesIn(observation.entry);
    const isBehind = (tried: Observation): boolean =>
      intersects(numbersBehind(tried), numbersBehind(observation)) ||
      this.responseTo(tried)!.guarded.some((launch) => pointsOf(observation).some((point) => contains(launch, point)));
    return tries.size > 0 && (tries.get(keyOfSizes(observation)) ?? []).some(isBehind);
  }

  includes(observation: Observation): boolean {
    return this.responseTo(observation)?.asserts === true || this.isTried(observation) || this.followsTry(observation);
  }
}

const expectations = new Attached<readonly Observation[], Expectations>();

export function isExpectedToFail(index: UnitIndex, observation: Observation, inUnit: readonly Observation[]): boolean {
  const known = expectations.get(inUnit) ?? new Expectations(index, inUnit);
  expectations.set(inUnit, known);
  return known.includes(observation);
}
