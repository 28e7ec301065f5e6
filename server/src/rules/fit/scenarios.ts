// A kernel's facts are tried on the launch with sample values for its run-time numbers, so each finding has an input.
import { type Term, type Index, usesIndex } from '../../ir/device/terms';
import type { Config, Shape, Size } from '../../domain/launch';
import { threadsIn, type Dimensions } from '../../kernel/thread';
import type { Input, Formula } from '../../domain/formula';
import { AXES } from '../wording';
import { formatCount, formatList } from '../../gpu/format';
import { parametersAmong } from '../../kernel/facts';
import { inputsOf, valueWithInputs } from '../formulas';
import { witnessed } from '../witness';
import { distinctBy } from '../../common/collections';

/** A launch with a value for each run-time number. */
export interface Scenario extends Dimensions {
  valueOf(formula: Formula): number;
  /** "`n` = 1,000" for each run-time number that the question rests on. */
  readonly inputs: readonly string[];
}

/** `idle`: the code in question does not run. */
export type Trial<Failure> = (scenario: Scenario) => Failure | 'holds' | 'idle';

/** Whether what a kernel needs fits the room that it gets. */
export interface Question {
  /** The kernel's terms that matter. */
  readonly nodes: ReadonlySet<Term>;
  /** The launch's sizes that matter besides those that the terms name. */
  readonly room: readonly Size[];
  /** Whether a failure for only some values counts. Such a fault lies in how one size is computed from another. */
  isRelation(needs: readonly Input[], room: readonly Input[]): boolean;
}

/** Whole numbers of vectors, but not of warps. */
const RAGGED = [1000, 100_008];
const ROUND = [1024, 256, 64, 2 ** 16, 2 ** 24];
/** The least come first, since they are the likeliest to hold. */
const ALL = [1, 2, 8, 32, 64, 128, 256, 1024, 4096, 2 ** 16];

/** What is unknown is as likely to be equal to another number as to be larger or smaller. */
const SPREADS = [() => 0, (i: number) => i % 3, (i: number) => 2 - (i % 3)];

const MOST_TOGETHER = 4096;
const MOST_GROWN = 4;
const BESIDE_LARGE = 32;

const MOST_THREADS = 1024;
const MOST_BLOCKS = 2 ** 31 - 1;

/** A number that is read again after unseen code is another input, but keeps its name. A lost one only borrows a name. */
const keyOf = ({ id, name, source }: Input): string | number => (source === 'lost' || name.includes('…') ? id : name);

export const isAmong = (inputs: readonly Input[], others: readonly Input[]): boolean =>
  inputs.every((input) => others.some((other) => keyOf(other) === keyOf(input)));

export const areSame = (a: readonly Input[], b: readonly Input[]): boolean => isAmong(a, b) && isAmong(b, a);

const isFixed = ({ source, min, max }: Input): boolean => source === 'device' || min === max;

const inputsOfSizes = (sizes: readonly Size[]): Input[] =>
  inputsOf(sizes.map(({ formula }) => formula)).filter((input) => !isFixed(input));

/** A pointer counts as 1, or as 0 if it is null. */
function parametersOf({ kernel }: Config, valueOf: (size: Size) => number | null | undefined): Dimensions['parameter'] {
  return (path) => {
    const given = kernel?.arguments[path];
    return !given ? NaN : given.kind === 'number' ? (valueOf(given.size) ?? NaN) : Number(given.kind !== 'null');
  };
}

class Sampler {
  readonly needs: readonly Input[];
  readonly room: readonly Input[];
  readonly isInDoubt: boolean;
  private readonly sizes: readonly Size[];
  private readonly sampled: readonly Input[];
  private readonly ofBlock: readonly Input[];

  constructor(
    private readonly config: Config,
    { nodes, room }: Question,
  ) {
    const { grid, block, kernel } = config;
    const uses = [...nodes].reduce((all, node) => all | node.uses, 0);
    const axesOf = ({ axes }: Shape, ...indices: Index[]): Size[] =>
      AXES.filter((axis) => indices.some((index) => uses & usesIndex(index, axis))).map((axis) => axes[axis]);
    const shape = [...axesOf(grid, 'block', 'blocks'), ...axesOf(block, 'thread', 'threads')];
    const passed = [...parametersAmong(nodes)].flatMap((path) => {
      const given = kernel?.arguments[path];
      return given?.kind === 'number' ? given.size : [];
    });
    this.isInDoubt = [grid, block].some(({ doubt, axes }) => doubt && axes.some((size) => shape.includes(size)));
    this.sizes = [...shape, ...passed, ...room];
    this.needs = inputsOfSizes([...shape, ...passed]);
    this.room = inputsOfSizes(room);
    // A number that was lost track of may be a flag or a bound, unless it sizes the launch.
    const sizing = inputsOfSizes([...shape, ...room]);
    this.sampled = inputsOfSizes(this.sizes).filter(
      (input) => input.source === 'data' || (input.source === 'lost' && isAmong([input], sizing)),
    );
    // How such a number relates to the room is lost with it.
    this.isInDoubt ||=
      this.room.length > 0 && inputsOfSizes(shape).some((one) => one.source === 'lost' && !isAmong([one], this.room));
    this.ofBlock = inputsOfSizes(block.axes);
  }

  /** Whether the inputs can take any values of their ranges. */
  get isFree(): boolean {
    return this.sampled.length > 0 && this.sampled.every(({ source, guarded }) => source !== 'lost' && !guarded);
  }

  /** The same base with the inputs equal, rising and falling. Only launches that the path allows and that can start. */
  scenariosAt(base: number): Scenario[] {
    // Several large counts at once would fit no GPU's memory.
    if (base > MOST_TOGETHER && this.sampled.length > 1)
      return this.sampled
        .slice(0, MOST_GROWN)
        .flatMap(
          (grown) =>
            this.scenarioWith((input) => this.sampleOf(input, isAmong([input], [grown]) ? base : BESIDE_LARGE, 0)) ??
            [],
        );
    const spreads = this.sampled.length > 1 ? SPREADS : SPREADS.slice(0, 1);
    return spreads.flatMap((spread) => this.scenarioWith((input, i) => this.sampleOf(input, base, spread(i))) ?? []);
  }

  private sampleOf(input: Input, base: number, step: number): number {
    const sizesGrid = isAmong([input], inputsOfSizes(this.config.grid.axes));
    const sizesOnlyBlock = isAmong([input], this.ofBlock) && !sizesGrid;
    const isRound = input.remainderTested || sizesOnlyBlock;
    const power = 2 ** Math.floor(Math.log2(base));
    let value = isRound || power === base ? power * 2 ** step : base * (1 + 2 * step);
    // Where the divisor that was tested is not known, it is likely to be that of a block.
    const multiple = input.multipleOf === 1 && input.remainderTested && sizesGrid ? MOST_THREADS : input.multipleOf;
    value = Math.ceil(value / multiple) * multiple;
    if (value < input.min) value = isRound ? 2 ** Math.ceil(Math.log2(input.min)) : input.min;
    if (value > input.max) value = isRound && input.max > 0 ? 2 ** Math.floor(Math.log2(input.max)) : input.max;
    return value >= input.min && value <= input.max && value % input.multipleOf === 0 ? value : NaN;
  }

  private scenarioWith(sample: (input: Input, position: number) => number): Scenario | undefined {
    const { config, sizes, sampled } = this;
    const values = new Map(distinctBy(sampled, keyOf).map((input, i) => [keyOf(input), sample(input, i)]));
    const valueOf = (formula: Formula): number =>
      valueWithInputs(formula, (input) => (isFixed(input) ? input.max : (values.get(keyOf(input)) ?? NaN)));
    const known = new Map(sizes.map((size) => [size, size.doubt ? NaN : (size.value ?? valueOf(size.formula))]));
    if (sampled.some((input) => !(values.get(keyOf(input))! >= input.min && values.get(keyOf(input))! <= input.max)))
      return undefined;
    if ([...known].some(([{ min, max }, value]) => value < min || value > max)) return undefined;

    const axesOf = ({ axes }: Shape): number[] => axes.map((size) => known.get(size) ?? witnessed(size) ?? 1);
    const [grid, block] = [axesOf(config.grid), axesOf(config.block)];
    const canStart =
      [...grid, ...block].every((axis) => axis >= 1 && axis <= MOST_BLOCKS) && threadsIn(block) <= MOST_THREADS;
    const parameter = parametersOf(config, (size) => known.get(size));
    const inputs = sampled
      .filter(({ name }) => name !== '?')
      .map((input) => `\`${input.name}\` = ${formatCount(values.get(keyOf(input))!)}`);
    return canStart ? { grid, block, parameter, valueOf, inputs: [...new Set(inputs)] } : undefined;
  }

  /** The last failure, if no scenario holds. */
  failureInAll<Failure>(bases: readonly number[], trial: Trial<Failure>): Failing<Failure> | undefined {
    let failing: Failing<Failure> | undefined;
    for (const base of this.sampled.length > 0 ? bases : [1]) {
      for (const scenario of this.scenariosAt(base)) {
        const failure = trial(scenario);
        if (failure === 'holds') return undefined;
        if (failure !== 'idle' && (!failing || base <= ROUND[0]!)) failing = { scenario, failure };
      }
    }
    return failing;
  }
}

export interface Failing<Failure> {
  readonly scenario: Scenario;
  readonly failure: Failure;
}

/**
 * An input for which the trial fails. Where the launch does not show how the sizes are related, callers may well keep to
 * the values that work, so then it must fail for all that are tried.
 */
export function findFailure<Failure extends object>(
  config: Config,
  question: Question,
  trial: Trial<Failure>,
  counts: 'any' | 'round' | 'ragged' = 'any',
): Failing<Failure> | undefined {
  const sampler = new Sampler(config, question);
  if (sampler.isInDoubt) return undefined;
  if (!sampler.isFree || !question.isRelation(sampler.needs, sampler.room))
    return isAmong(sampler.room, sampler.needs)
      ? sampler.failureInAll(counts === 'ragged' ? RAGGED : ALL, trial)
      : undefined;
  for (const base of [...(counts === 'round' ? [] : RAGGED), ...(counts === 'ragged' ? [] : ROUND)]) {
    const failing = sampler.failureInAll([base], trial);
    if (failing) return failing;
  }
  return undefined;
}

/** The launch with only its known numbers. */
export function knownLaunch(config: Config): Dimensions {
  const axesOf = ({ axes }: Shape): number[] => axes.map((size) => witnessed(size) ?? NaN);
  return {
    grid: axesOf(config.grid),
    block: axesOf(config.block),
    parameter: parametersOf(config, ({ value }) => value),
  };
}

/** "With `n` = 1,000, thread…", or the sentence alone. */
export function withInputs({ inputs }: Scenario, sentence: string, ...more: string[]): string {
  const conditions = [...more, ...inputs];
  return conditions.length > 0
    ? `With ${formatList(conditions)}, ${sentence}`
    : sentence.replace(/^[a-z]/, (first) => first.toUpperCase());
}
