import { distinctBy } from '../../common/collections';
import { formatCount } from '../../gpu/format';
import type { Config } from '../../domain/launch';
import { unnamed } from '../formulas';
import type { Edit, Fix, Subject } from '../rule';
import { spanKey } from '../spans';
import { AXES, axesText } from '../wording';
import { argumentText, type Flow, flowFrom } from './flow';
import { namesItsKernel } from './launch-traits';
import { formulaWith, numberAt, numberEdit, type Setting, type WrittenNumber, writtenNumbersOf } from './numbers';
import { flowInPython } from './python';
import { gridSettings, keepsThreads } from './resize-grid';
import { scaleShape } from './scale-shape';
import { type Settling, settlingOf } from './settled';
import { axesOf, blocksByDivision, blocksByNumbers, type SmallerBlock } from './smaller-blocks';
import { titleWith } from './titles';

const formulasOf = (config: Config, side: 'grid' | 'block') => config[side].axes.map(({ formula }) => formula);

/** Finds edits that give a smaller block and keep the launch's work as it is. */
class Shrinker {
  private readonly flows = new Map<string, Flow | undefined>();
  private readonly before: readonly number[];
  /** Of the block and the kernel. Only where they are `fixed` may the launch itself be edited. */
  readonly settling: Settling;

  constructor(private readonly subject: Subject) {
    const { launch, config, surroundings } = subject;
    const text = config.library ? undefined : argumentText(subject, 'block');
    this.before = axesOf(subject);
    const isAlone =
      namesItsKernel(launch) &&
      launch.configs.every(({ block }) => block.axes.every(({ value }, axis) => value === this.before[axis]));
    if (config.library) this.settling = isAlone ? 'default' : 'open';
    else this.settling = text && isAlone ? settlingOf(text, config.block.axes, surroundings) : 'open';
  }

  /** The flow of a number, where the formulas show all of it. */
  private flowOf({ span }: WrittenNumber): Flow | undefined {
    const key = spanKey(span);
    if (!this.flows.has(key)) {
      const flow = (this.subject.config.library ? flowInPython : flowFrom)(span, this.subject);
      const isShown = (side: 'grid' | 'block') =>
        flow?.sides.has(side) ===
        (numberAt(writtenNumbersOf(formulasOf(this.subject.config, side)), span) !== undefined);
      this.flows.set(key, isShown('grid') && isShown('block') ? flow : undefined);
    }
    return this.flows.get(key);
  }

  /** Where callers choose the block, only what this one passes as a whole axis is its own. */
  mayLower(number: WrittenNumber): boolean {
    const flow = this.flowOf(number);
    const axes = formulasOf(this.subject.config, 'block').map(unnamed);
    const isAxis = axes.some((axis) => axis.kind === 'literal' && numberAt([number], axis.span));
    return flow !== undefined && (this.settling !== 'open' || (flow.call !== undefined && isAxis));
  }

  /** Those of the launch's configurations that the setting concerns. */
  private configsWith(setting: Setting): Config[] {
    const changes = (config: Config): boolean =>
      [...formulasOf(config, 'grid'), ...formulasOf(config, 'block')].some((one) => formulaWith(one, setting) !== one);
    return this.subject.launch.configs.filter((config) => this.settling !== 'open' || changes(config));
  }

  private mayApply(setting: Setting): boolean {
    const flows = setting.map((number) => this.flowOf(number));
    const call = flows[0]?.call;
    return flows.every((flow) => flow && flow.call === call && (!flow.isDefault || setting.length === 1));
  }

  /** By how much the launch must multiply an axis of its grid, where that keeps each thread. */
  private factorFor(axis: number, after: number, setting: Setting): number | undefined {
    const factor = this.before[axis]! / after;
    const fits = ({ grid, kernel }: Config): boolean => {
      const { formula, value } = grid.axes[axis]!;
      const isLegal = this.subject.gpus.every((gpu) => (value ?? 1) * factor <= gpu.architecture.maxGridDim[axis]!);
      return (
        (factor === 1 || !!kernel?.freedom?.[axis]?.regroups) && isLegal && formulaWith(formula, setting) === formula
      );
    };
    return this.settling === 'fixed' && Number.isInteger(factor) && this.subject.launch.configs.every(fits)
      ? factor
      : undefined;
  }

  private keepsThreads(axis: number, setting: Setting): boolean {
    return this.configsWith(setting).every((config) => {
      const blocks = formulaWith(config.grid.axes[axis]!.formula, setting).value ?? 1;
      const isLegal = this.subject.gpus.every(({ architecture }) => blocks <= architecture.maxGridDim[axis]!);
      return isLegal && keepsThreads(config, axis, setting);
    });
  }

  private scale(side: 'grid' | 'block', factors: readonly number[]): Edit[] | undefined {
    const { config, surroundings } = this.subject;
    if (factors.every((factor) => factor === 1)) return [];
    const text = argumentText(this.subject, side);
    return text && scaleShape(config[side], text, side === 'grid' ? '*' : '/', factors, surroundings.files());
  }

  private fixOf(axes: readonly number[], setting: Setting, atLaunch: readonly Edit[]): Fix {
    const holders = setting.map((number) => this.flowOf(number)?.holder);
    const title = titleWith(`Shrink the block to ${axesText(axes.map(formatCount))}, with more blocks`, holders);
    return { title, safe: false, edits: [...setting.map(numberEdit), ...atLaunch] };
  }

  /** Lowers the block's numbers where they are written, and those of the grid that can follow. */
  byNumbers({ axes, setting: own }: SmallerBlock): Fix | undefined {
    let setting = own;
    for (const axis of AXES.filter((one) => axes[one] !== this.before[one])) {
      const longer = gridSettings(this.subject.config, axis, this.before[axis]!, axes[axis]!).map((more) =>
        distinctBy([...setting, ...more], ({ span }) => spanKey(span)),
      );
      setting = longer.find((one) => this.mayApply(one) && this.keepsThreads(axis, one)) ?? setting;
    }
    return this.withLongerGrid(axes, setting) ?? this.withLongerGrid(axes, own);
  }

  /** Has the launch multiply each axis of its grid that the setting leaves short. */
  private withLongerGrid(axes: readonly number[], setting: Setting): Fix | undefined {
    const factors = AXES.map((axis) =>
      this.keepsThreads(axis, setting) ? 1 : this.factorFor(axis, axes[axis]!, setting),
    );
    if (!factors.every((factor) => factor !== undefined) || !this.mayApply(setting)) return undefined;
    const atLaunch = this.scale('grid', factors);
    if (!atLaunch) return undefined;
    const collides = atLaunch.some(({ span }) =>
      setting.some((one) => span.start <= one.span.end && one.span.start <= span.end),
    );
    return collides ? undefined : this.fixOf(axes, setting, atLaunch);
  }

  /** Leaves every constant as it is, and has the launch divide its block and multiply its grid. */
  byDivision({ axes }: SmallerBlock): Fix | undefined {
    const factors = AXES.map((axis) => this.factorFor(axis, axes[axis]!, []));
    if (!factors.every((factor) => factor !== undefined)) return undefined;
    const [grid, block] = [this.scale('grid', factors), this.scale('block', factors)];
    return grid && block && this.fixOf(axes, [], [...grid, ...block]);
  }
}

function firstOf(blocks: readonly SmallerBlock[], fixFor: (block: SmallerBlock) => Fix | undefined): Fix | undefined {
  for (const block of blocks) {
    const fix = fixFor(block);
    if (fix) return fix;
  }
  return undefined;
}

/** Spreads the launch's threads over more and smaller blocks, where the kernel cannot tell the difference. */
export function shrinkBlockFixes(subject: Subject): Fix[] {
  const { launch, config } = subject;
  // All of a cooperative grid must fit on the GPU at once, and a cluster counts blocks.
  const countsBlocks = launch.configs.some(({ cluster, cooperative }) => cluster !== undefined || cooperative);
  if (countsBlocks || !config.kernel?.freedom?.some(({ regroups }) => regroups)) return [];
  const shrinker = new Shrinker(subject);
  const lowered = blocksByNumbers(subject, (number) => shrinker.mayLower(number));
  const fix =
    firstOf(lowered, (block) => shrinker.byNumbers(block)) ??
    firstOf(shrinker.settling === 'fixed' ? blocksByDivision(subject) : [], (block) => shrinker.byDivision(block));
  return fix ? [fix] : [];
}
