import type { ConfigReport, LaunchReport, Report } from '../../analysis/report';
import { distinctBy, compareText } from '../../common/collections';
import type { Triple } from '../../gpu/gpu';
import type { Limit } from '../../gpu/occupancy';
import { compareLocations } from '../../workspace/location';

/** One way in which a launch runs on one target. Its fields are a contract, and null is unknown. */
export interface Figures {
  /** The instantiation, where it is known. */
  readonly kernel: string;
  readonly gpu: string;
  readonly block: Triple<number | null>;
  readonly staticShared: number | null;
  readonly dynamicShared: number | null;
  readonly registers: number | null;
  readonly spillStores: number | null;
  readonly spillLoads: number | null;
  readonly occupancy: number | null;
  readonly limitedBy: readonly Limit[];
  /** An error stops it. */
  readonly fails: boolean;
}

export interface Row {
  readonly launch: LaunchReport;
  readonly figures: Figures;
}

function figuresOf(launch: LaunchReport, config: ConfigReport, gpu: string): Figures {
  const { kernel, block, shared } = config;
  const { measurement, result } = config.occupancy.find(({ target }) => target === gpu) ?? {};
  return {
    kernel: kernel?.name ?? launch.kernel,
    gpu,
    block: [block[0].value, block[1].value, block[2].value],
    staticShared: measurement?.staticShared ?? (kernel && !kernel.staticSharedDoubt ? kernel.staticShared : null),
    dynamicShared: shared.value,
    registers: measurement?.registers ?? null,
    spillStores: measurement?.spillStores ?? null,
    spillLoads: measurement?.spillLoads ?? null,
    occupancy: result?.occupancy ?? null,
    limitedBy: result?.limitedBy ?? [],
    fails: config.failsOn.includes(gpu),
  };
}

/** Whether something that is unknown could lower the occupancy. */
export const isUpperBound = ({ occupancy, registers, staticShared, dynamicShared }: Figures): boolean =>
  !!occupancy && [registers, staticShared, dynamicShared].includes(null);

/** After every known occupancy. */
const UNKNOWN = 2;
const spillsOf = ({ spillStores, spillLoads }: Figures): number => (spillStores ?? 0) + (spillLoads ?? 0);

/** The worst first. Lines only break the last ties, so that code which moves keeps its place in the table. */
export function rowsOf({ files }: Report): Row[] {
  const rows = files
    .flatMap((file) => file.launches)
    .flatMap((launch) => {
      const all = launch.configs.flatMap((config) => config.targets.map((gpu) => figuresOf(launch, config, gpu)));
      const keyed = all.map((figures) => ({ launch, figures, key: JSON.stringify(figures) }));
      return distinctBy(keyed, ({ key }) => key);
    });
  return rows.sort(
    (a, b) =>
      Number(b.figures.fails) - Number(a.figures.fails) ||
      (a.figures.occupancy ?? UNKNOWN) - (b.figures.occupancy ?? UNKNOWN) ||
      spillsOf(b.figures) - spillsOf(a.figures) ||
      compareText(a.launch.at.path, b.launch.at.path) ||
      compareText(a.key, b.key) ||
      compareLocations(a.launch.at, b.launch.at),
  );
}
