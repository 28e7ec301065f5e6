// Asks nvcc for constants, by compiling the host code of a copy of the unit that has probes in it.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { ConstantAnswers, ConstantQuestion } from '../domain/compile-time';
import { positionOf } from '../source/lines';
import { invocationOf } from './arguments';
import { complaintsIn, type Line } from './complaints';
import type { Traced } from './kept-results';
import { attempt, causeOf, type Failure, inScratch, type Job, missingHeaderIn } from './nvcc';
import { Overlay } from './overlay';
import { PROBE_HEADER, probedTexts, readAnswers, STATEMENT_PROBE_HEADER } from './probes';
import type { CompileUnit } from './unit';

const OBJECT = 'probes.o';
/** The host compiler writes `a.cu:4:9:`. */
const FRONT_END_ERROR = /\(\d+\): error/;

export interface Inquiry {
  readonly root: string;
  readonly hostCompiler: string | undefined;
  readonly unit: CompileUnit;
  readonly questions: readonly ConstantQuestion[];
}

/** Undefined when cancelled. */
export async function askForConstants(
  job: Omit<Job, 'invocation'>,
  { root, hostCompiler, unit: { main, flags, files, impliedFolders }, questions }: Inquiry,
): Promise<Traced<ConstantAnswers> | Failure | undefined> {
  const overlay = new Overlay(root, [...files.keys()]);
  const shown = (paths: readonly string[]): string[] => paths.map((one) => overlay.pathOf(one));
  const shownFlags = { ...flags, includePaths: shown(flags.includePaths), forcedIncludes: shown(flags.forcedIncludes) };
  const plain = invocationOf(overlay.pathOf(main.path), shownFlags, shown(impliedFolders), hostCompiler);
  if ('why' in plain) return { ...plain, general: false };

  const ask = (asked: readonly ConstantQuestion[], header: string) =>
    inScratch(async (scratch) => {
      await overlay.write(scratch, probedTexts(main, asked));
      const invocation = { ...plain, macros: plain.macros + header };
      const outcome = await attempt({ ...job, invocation }, scratch, ['--compile', '-w', `--output-file=${OBJECT}`]);
      if (!outcome || 'why' in outcome || !outcome.succeeded) return outcome;
      const result = readAnswers(await readFile(path.join(scratch, OBJECT), 'latin1'), asked);
      return { result, read: outcome.read?.map((file) => overlay.originalOf(file)) };
    });

  const first = await ask(questions, PROBE_HEADER);
  if (!first || !('output' in first)) return first;
  const failure = causeOf(overlay.withOriginals(first.output), job.code);
  if (failure.general || missingHeaderIn(first.output)) return failure;

  const lines = complaintsIn(first.output).flatMap(({ places }) =>
    places.map((place) => ({ ...place, path: overlay.originalOf(place.path) })),
  );
  const rest = questions.filter((question) => !lines.some((line) => liesOn(question, line)));
  // What nvcc itself finds away from every probe is a fault of the file.
  if (rest.length === questions.length && FRONT_END_ERROR.test(first.output)) return failure;

  // An expression may not compile inside a probe. Another form is tried, and then the rest are asked without it.
  const second = await ask(questions, STATEMENT_PROBE_HEADER);
  if (!second || !('output' in second)) return second;
  if (rest.length === 0 || rest.length === questions.length) return failure;
  const third = await ask(rest, PROBE_HEADER);
  return third && 'output' in third ? failure : third;
}

function liesOn({ span, uses }: ConstantQuestion, { path, line }: Line): boolean {
  return [span, ...uses].some(
    ({ file, start, end }) =>
      file.path === path && positionOf(file, start).line <= line && line <= positionOf(file, end).line,
  );
}
