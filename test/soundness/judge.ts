import type { ConfigReport } from '../../server/src/analysis/report';
import { check, launchesOf } from '../support/check';
import { execute, type Recorded } from './execute';
import { type Node, render } from './program';

/** Grid x and block x: the sizes that every generated launch computes. */
const COMPUTED = [0, 3];

export interface Verdict {
  /** Empty when every launch that ran is compatible with a configuration that we list. */
  readonly mismatches: string[];
  /** Of the grid x and block x of each line that launched, how many there are and how many we knew on every run. */
  readonly sizes: number;
  readonly known: number;
  readonly compileError?: string;
}

const sizesOf = ({ grid, block, shared }: ConfigReport) => [...grid, ...block, shared].map((size) => size.value);

const compatible = (ours: readonly (number | null)[], { sizes }: Recorded) =>
  ours.every((value, index) => value === null || value === sizes[index]);

export function judge(program: readonly Node[]): Verdict {
  const source = render(program);
  const execution = execute(source);
  if ('compileError' in execution) return { mismatches: [], sizes: 0, known: 0, ...execution };

  const launches = launchesOf(check(source, { gpu: 'sm_86' }));
  const verdict = { mismatches: [] as string[], sizes: 0, known: 0 };
  for (const line of new Set(execution.launches.map((launch) => launch.line))) {
    const ran = execution.launches.filter((launch) => launch.line === line);
    const listed = launches.filter((launch) => launch.at.line === line);
    const configs = listed.flatMap((launch) => launch.configs).map(sizesOf);
    const stray = ran.find((launch) => !configs.some((config) => compatible(config, launch)));
    if (stray) {
      const ours = configs.map((config) => config.map((value) => value ?? '?').join()).join(' | ');
      const claim = listed.length === 0 ? 'no launch is listed' : `we list ${ours || 'it as dead'}`;
      verdict.mismatches.push(`line ${line} ran as ${stray.sizes.join()} on input "${stray.input}"; ${claim}`);
    }
    const isKnown = (index: number) =>
      ran.every((launch) => configs.some((config) => config[index] !== null && compatible(config, launch)));
    verdict.sizes += COMPUTED.length;
    verdict.known += COMPUTED.filter(isKnown).length;
  }
  return verdict;
}
