import type { SourceFile, Span } from '../source/source';
import type { ConstantAnswers } from '../domain/compile-time';
import type { Launch } from '../domain/launch';
import type { InactiveLaunch, IncludeRequest, SyntaxNote, Unit, UnitParser } from '../frontend/cpp/unit';
import { preludeFor } from '../library/prelude';
import { HIP_HEADER, isHipHeader } from '../library/prelude/hip';
import type { Evaluation, EvaluationRequest, OtherFiles } from '../evaluate/request';
import { evaluateUnit } from '../launches/evaluate';
import { derivedDefines, deviceDefines, hostOf } from '../workspace/build-macros';
import { isReadable } from '../workspace/files';
import type { BuildFlags } from '../workspace/flags';
import type { Include } from '../workspace/include-search';
import { areOtherPrograms } from '../workspace/programs';
import type { Workspace } from '../workspace/workspace';
import { parseUngated } from './gated-launches';

/** One `#include`, and the header that it led to. */
export interface Inclusion extends Include {
  readonly from: string;
  readonly found: string | undefined;
}

export interface Question {
  readonly index: 'externs' | 'attributeSetters' | 'handOvers';
  readonly word: string;
  readonly answer: boolean;
}

/** A header as one unit sees it. */
export interface HeaderView {
  readonly file: SourceFile;
  /** Equal for units in which the same launches of the header are active. */
  readonly key: string;
}

/** All that the reading of a unit rests on. */
export interface Basis {
  readonly main: SourceFile;
  readonly flags: BuildFlags;
  /** By path; the main file too. */
  readonly files: ReadonlyMap<string, SourceFile>;
  /** Headers that exist and could not be read. */
  readonly unreadable: ReadonlySet<string>;
  readonly inclusions: readonly Inclusion[];
  readonly questions: readonly Question[];
}

/** What a search of other files for callers and definitions rests on. */
export interface Links {
  /** The files that were found to hold each name. */
  readonly holders: ReadonlyMap<string, readonly string[]>;
  /** Those of them whose text was judged. */
  readonly judged: readonly SourceFile[];
  readonly units: readonly Basis[];
  /** Where the launches are that took something from them. */
  readonly launches: readonly Span[];
}

/** What was learnt from a unit. It holds no AST. */
export interface UnitResult extends Basis {
  readonly links?: Links;
  /** Of a Python unit: the C++ in its strings and cells, each as a file. */
  readonly embedded?: readonly SourceFile[];
  /** What evaluation cost, for the dearest target. */
  readonly steps: number;
  /** One list for each target. */
  readonly launches: readonly (readonly Launch[])[];
  readonly inactiveLaunches: readonly InactiveLaunch[];
  readonly notes: readonly SyntaxNote[];
  readonly missingHeaders: Unit['missingHeaders'];
  /** What a compiler needs besides the flags, to find the headers that the search of the workspace found. */
  readonly impliedFolders: readonly string[];
  /** Whether the launches that this unit does not call were evaluated, for each header that has any. */
  readonly coverage: ReadonlyMap<HeaderView, boolean>;
  /** Only the functions that an edit concerns were evaluated again. */
  readonly isRevision?: true;
}

export const basesOf = (result: UnitResult): Basis[] => [result, ...(result.links?.units ?? [])];

export const filesBehind = (result: UnitResult): SourceFile[] => [
  ...new Set([...basesOf(result).flatMap(({ files }) => [...files.values()]), ...(result.links?.judged ?? [])]),
];

/** Whether a file of the same program, outside the unit, holds the word. */
export function answerTo(
  workspace: Workspace,
  { index, word }: Omit<Question, 'answer'>,
  { main, files }: Pick<Basis, 'main' | 'files'>,
): boolean {
  return workspace[index].filesWith(word).some((path) => {
    const other = files.has(path) ? undefined : workspace.files.read(path);
    return other !== undefined && !(isReadable(other) && areOtherPrograms(main, other));
  });
}

export interface UnitRequest {
  readonly main: SourceFile;
  readonly flags: BuildFlags;
  /** Its text or its flags are only partly known. */
  readonly isIncomplete?: boolean;
  /** Headers that exist only once a notebook has run, by their names. */
  readonly written?: ReadonlyMap<string, SourceFile>;
  /** The constants that a compiler has worked out, for each target. */
  readonly answers?: readonly (ConstantAnswers | undefined)[];
  covers(header: HeaderView): boolean;
  throwIfCancelled(): void;
}

const ERROR_NOTE =
  'This `#error` is reached, so the build has other macros. Give them with -D or the setting `defines`.';

/** A parsed unit, which notes what its evaluations come to rest on. */
export interface OpenUnit {
  readonly unit: Unit;
  /** One for each target. */
  readonly requests: readonly EvaluationRequest[];
  /** Those that were asked for, by the GPU's own value of `__CUDA_ARCH__`. */
  readonly devicePasses: ReadonlyMap<number, Unit>;
  devicePass(cudaArch: number): Unit;
  resultOf(evaluations: readonly Evaluation[]): UnitResult;
}

export function analyseUnit(workspace: Workspace, parser: UnitParser, request: UnitRequest): UnitResult {
  const { requests, resultOf } = openUnit(workspace, parser, request);
  return resultOf(requests.map(evaluateUnit));
}

export function openUnit(workspace: Workspace, parser: UnitParser, request: UnitRequest): OpenUnit {
  const { main, flags, throwIfCancelled } = request;
  const files = new Map([[main.path, main]]);
  const unreadable = new Set<string>();
  const inclusions = new Map<IncludeRequest, Inclusion>();
  const impliedFolders = new Set<string>();
  const doubtfulHeaders = new Set<string>();
  const questions = new Map<string, Question>();

  function read(path: string): SourceFile | undefined {
    const content = files.get(path) ?? workspace.files.read(path);
    if (isReadable(content)) files.set(path, content);
    else unreadable.add(path);
    return files.get(path);
  }

  function resolveInclude(include: IncludeRequest): SourceFile | undefined {
    const { name, angled, from } = include;
    throwIfCancelled();
    const written = request.written?.get(name.split('/').at(-1)!);
    if (written) return files.set(written.path, written).get(written.path);
    const header = workspace.indexes.search.find(include, from.path, flags.includePaths);
    inclusions.set(include, { name, angled, from: from.path, found: header.path });
    if (header.path === undefined) return isHipHeader(name) ? HIP_HEADER : undefined;
    if (header.impliedFolder !== undefined) impliedFolders.add(header.impliedFolder);
    // The build's own command would have led to the header, had it been this one.
    if (header.isDoubtful || (header.impliedFolder !== undefined && flags.isOwn)) doubtfulHeaders.add(header.path);
    return read(header.path);
  }

  function ask(index: Question['index'], word: string): boolean {
    const key = `${index} ${word}`;
    if (!questions.has(key)) {
      questions.set(key, {
        index,
        word,
        answer: answerTo(workspace, { index, word }, { main, files }),
      });
    }
    return questions.get(key)!.answer;
  }

  const host = hostOf(flags, workspace.configuration.targets);
  const preludes = [preludeFor(host), ...flags.forcedIncludes.flatMap((path) => read(path) ?? [])];
  const parse = (defines: readonly string[]): Unit =>
    parser.parseUnit(main, {
      preludes,
      defines: [...derivedDefines(flags), ...flags.defines, ...defines],
      isForWindows: host === 'windows',
      resolveInclude,
    });
  const { unit, defines: supposed, notes: suppositions } = parseUngated(parse);
  const lacksForcedInclude = request.isIncomplete === true || preludes.length <= flags.forcedIncludes.length;
  const build = { hasCommand: flags.isOwn, lacksForcedInclude, doubtfulHeaders, host };

  const devicePasses = new Map<number, Unit>();
  function devicePass(cudaArch: number): Unit {
    if (!devicePasses.has(cudaArch))
      devicePasses.set(cudaArch, parse([...supposed, ...deviceDefines(flags, cudaArch)]));
    return devicePasses.get(cudaArch)!;
  }

  const views = new Map<SourceFile, HeaderView>();
  const coverage = new Map<HeaderView, boolean>();
  function coversHeader(file: SourceFile): boolean {
    if (!views.has(file)) {
      const inactive = unit.inactiveLaunches.filter(({ span }) => span.file === file).map(({ span }) => span.start);
      const view = { file, key: `${file.path}\0${inactive.join()}` };
      views.set(file, view);
      coverage.set(view, request.covers(view));
    }
    return coverage.get(views.get(file)!)!;
  }

  const otherFiles: OtherFiles = {
    declareExtern: (name) => ask('externs', lastWord(name)),
    maySetAttributeOf: (kernel) => ask('attributeSetters', lastWord(kernel)),
    handOn: (kernel) => ask('handOvers', lastWord(kernel)),
  };
  const requests = workspace.configuration.targets.map((target, index) => ({
    unit,
    answers: request.answers?.[index],
    build,
    target,
    otherFiles,
    devicePass,
    coversHeader,
    throwIfCancelled,
  }));

  const resultOf = (evaluations: readonly Evaluation[]): UnitResult => ({
    main,
    flags,
    steps: Math.max(0, ...evaluations.map(({ steps }) => steps)),
    launches: evaluations.map(({ launches }) => launches),
    inactiveLaunches: unit.inactiveLaunches,
    notes: [
      ...suppositions,
      ...unit.errors.filter(({ file }) => file === main).map((span) => ({ span, message: ERROR_NOTE })),
      ...unit.notes,
      ...evaluations.flatMap(({ notes }) => notes),
    ],
    missingHeaders: unit.missingHeaders,
    files,
    unreadable,
    inclusions: [...inclusions.values()],
    impliedFolders: [...impliedFolders],
    questions: [...questions.values()],
    coverage,
  });
  return { unit, requests, devicePasses, devicePass, resultOf };
}

/** `ns::gemm<128>` is looked up as `gemm`. */
function lastWord(name: string): string {
  return name.split('<', 1)[0]!.split('::').at(-1)!.trim();
}
