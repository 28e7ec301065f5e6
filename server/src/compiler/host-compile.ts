// Asks nvcc for constants, by compiling the host code of a copy of the unit that has probes in it.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import type { ConstantAnswers, ConstantQuestion } from '../domain/compile-time';
import { positionOf } from '../source/lines';
import { invocationOf } from './arguments';
import { complaintsIn, type Line } from './complaints';
import type { Traced } from './kept-results';
import { attempt, causeOf, type Failure, inScratch, type Job } from './nvcc';
import { Overlay } from './overlay';
import { PROBE_HEADER, probedTexts, readAnswers } from './probes';
import type { CompileUnit } from './unit';

/** An expression may not compile inside a probe. It is then left out, and the rest are asked again. */
const MAX_ATTEMPTS = 3;
const OBJECT = 'probes.o';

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
  const invocation = { ...plain, macros: plain.macros + PROBE_HEADER };

  const ask = (asked: readonly ConstantQuestion[]) =>
    inScratch(async (scratch) => {
      await overlay.write(scratch, probedTexts(main, asked));
      const outcome = await attempt({ ...job, invocation }, scratch, ['--compile', '-w', `--output-file=${OBJECT}`]);
      if (!outcome || 'why' in outcome || !outcome.succeeded) return outcome;
      const result = readAnswers(await readFile(path.join(scratch, OBJECT), 'latin1'), asked);
      return { result, read: outcome.read?.map((file) => overlay.originalOf(file)) };
    });

  for (let [asked, attempts] = [questions, 1]; ; attempts++) {
    const outcome = await ask(asked);
    if (!outcome || !('output' in outcome)) return outcome;
    const lines = complaintsIn(outcome.output).flatMap(({ places }) =>
      places.map((place) => ({ ...place, path: overlay.originalOf(place.path) })),
    );
    const rest = asked.filter((question) => !lines.some((line) => liesOn(question, line)));
    if (attempts === MAX_ATTEMPTS || rest.length === 0 || rest.length === asked.length)
      return causeOf(outcome.output, job.code);
    asked = rest;
  }
}

function liesOn({ span, uses }: ConstantQuestion, { path, line }: Line): boolean {
  return [span, ...uses].some(
    ({ file, start, end }) =>
      file.path === path && positionOf(file, start).line <= line && line <= positionOf(file, end).line,
  );
}
