// CUDA C++ that lies in a Python string or a notebook's cell, evaluated as a unit of its own.
import path from 'node:path';
import type { UnitParser } from '../../frontend/cpp/unit';
import type { CompiledKernel } from '../../python/request';
import { spanKey } from '../../rules/spans';
import { type Excerpt, joined, pathOf, standingFor } from '../../source/embedded';
import type { SourceFile, Span } from '../../source/source';
import { type BuildFlags, mergeDefines } from '../../workspace/flags';
import { spellsLaunch } from '../../workspace/outline';
import { Workspace } from '../../workspace/workspace';
import { analyseUnit, type UnitRequest, type UnitResult } from '../unit-result';

const KERNEL_NAME = /^[A-Za-z_][\w:]*(?:<[\w:<>, *]*>)?$/;

export interface Embedded {
  readonly excerpt: Excerpt;
  readonly options: readonly string[] | undefined;
  /** Its headers are looked for beside this. */
  readonly home: string;
  /** Text that is not known has been put into it. */
  readonly isPartial?: boolean;
}

function flagsFor(base: BuildFlags, { options = [], home }: Embedded): BuildFlags {
  const valuesOf = (flag: RegExp): string[] => [...options.join(' ').matchAll(flag)].map(([, value]) => value!);
  return {
    ...base,
    defines: mergeDefines(base.defines, valuesOf(/(?:^|[\s"'])(?:-D|--define-macro=)\s*([^\s"']+)/g)),
    includePaths: [
      ...valuesOf(/(?:^|[\s"'])(?:-I|--include-path=)\s*([^\s"']+)/g).map((folder) =>
        path.resolve(path.dirname(home), folder),
      ),
      ...base.includePaths,
    ],
  };
}

export class EmbeddedUnits {
  private readonly byKey = new Map<string, { result: UnitResult; end: number }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly parser: UnitParser,
    private readonly request: UnitRequest,
    /** The headers that other cells write, by their names. */
    private readonly written: ReadonlyMap<string, SourceFile>,
  ) {}

  /** Each with only the launches that people see in the main file. A named file has a report of its own. */
  get results(): UnitResult[] {
    const isOwn = (span: Span, { main }: UnitResult, end: number): boolean =>
      pathOf(span) === this.request.main.path && (span.file !== main || span.start < end);
    return [...this.byKey.values()].map(({ result, end }) => ({
      ...result,
      launches: result.launches.map((list) => list.filter(({ at }) => isOwn(at, result, end))),
      notes: result.notes.filter(({ span }) => isOwn(span, result, end) && result.main.text.includes('<<<')),
      inactiveLaunches: result.inactiveLaunches.filter(({ span }) => isOwn(span, result, end)),
    }));
  }

  /** A launch of each named kernel is added to the text, to learn what the kernel is. */
  evaluate(source: Embedded, names: readonly string[], target = 0): ReadonlyMap<string, CompiledKernel> {
    const { excerpt, options, home, isPartial = false } = source;
    const wanted = names.filter((name) => KERNEL_NAME.test(name));
    const last = excerpt.pieces.at(-1)?.from;
    if (!last || (wanted.length === 0 && !spellsLaunch(excerpt.text))) return new Map();
    const key = JSON.stringify([
      excerpt.pieces.slice(0, 2).map(({ from }) => spanKey(from)),
      options,
      wanted,
      excerpt.text,
    ]);
    if (!this.byKey.has(key)) {
      const probes = wanted.map(
        (name, i) => `\nvoid launch_${i}_from_python() { cudaLaunchKernel((void *)${name}, 1, 1, 0); }`,
      );
      const text = joined([excerpt, standingFor(probes.join(''), { ...last, start: last.end })]);
      const main = { path: `${home}#${this.byKey.size + 1}.cu`, ...text };
      const { request, workspace, parser, written } = this;
      const own = {
        ...request,
        main,
        flags: flagsFor(request.flags, source),
        covers: () => false,
        isIncomplete: isPartial || !options,
        written,
      };
      this.byKey.set(key, { result: analyseUnit(workspace, parser, own), end: excerpt.text.length });
    }
    const { result, end } = this.byKey.get(key)!;
    const probes = result.launches[target]!.filter(({ at }) => at.file === result.main && at.start >= end);
    return new Map(
      probes.flatMap(({ at, configs: [config] }) => {
        const name = wanted[result.main.text.slice(end, at.start).split('\n').length - 2];
        if (!config?.kernel || name === undefined) return [];
        // What was put in may be a guard, or anything else.
        const kernel = isPartial
          ? { ...config.kernel, facts: undefined, staticSharedDoubt: 'part of the source is not known' }
          : config.kernel;
        return [[name, { ...config, kernel }] as const];
      }),
    );
  }
}
