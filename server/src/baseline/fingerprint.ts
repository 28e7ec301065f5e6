// What a finding is known by once its line has moved. A change to how a digest is made is a new version of the format.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ConfigReport, Diagnostic, LaunchReport, Location, Report } from '../analysis/report';
import { distinctBy, memoised } from '../common/collections';
import type { SourceFile } from '../source/source';
import { spanAt } from '../workspace/location';
import { relativePath } from '../workspace/paths';
import { type ReadFile, shownSource } from '../workspace/shown-source';
import type { Entry } from './format';
import { indexAt, isWord, outlineOf } from './outline';

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** How many words on each side of a launch stand for the code there. */
const NEIGHBOURS = 3;

function piecesAt(source: SourceFile | undefined, location: Location) {
  if (!source) return { all: [], from: 0, to: 0 };
  const all = outlineOf(source);
  const { start, end } = spanAt(source, location);
  return { all, from: indexAt(all, start), to: indexAt(all, end) };
}

function textAt(source: SourceFile | undefined, location: Location): string {
  const { all, from, to } = piecesAt(source, location);
  return all
    .slice(from, to)
    .map(({ text }) => text)
    .join('');
}

/** The function that holds the statement, and what tells the statement from others: itself and its neighbours. */
function surroundingsOf(source: SourceFile | undefined, statement: Location): Pick<Entry, 'scope' | 'near'> {
  const { all, from, to } = piecesAt(source, statement);
  const wordsFrom = (start: number, step: number): string => {
    const words: string[] = [];
    for (let at = start; all[at] && words.length < NEIGHBOURS; at += step)
      if (isWord(all[at]!)) words.push(all[at]!.text);
    return words.join(' ');
  };
  const near = [textAt(source, statement), wordsFrom(from - 1, -1), wordsFrom(to, 1)];
  return { scope: all[from]?.scope ?? '', near: near.map(digest) };
}

const scopesIn = memoised((source: SourceFile) => new Set(outlineOf(source).map(({ scope }) => scope)));

/** Whether the file of the finding has no such function any more, as after it was renamed. */
export function lacksScope({ location }: Diagnostic, scope: string, read: ReadFile): boolean {
  const source = shownSource(read, location);
  return source !== undefined && !scopesIn(source).has(scope);
}

const holds = (outer: Location, { path, cell, line }: Location): boolean =>
  outer.path === path && outer.cell === cell && outer.line <= line && line <= outer.endLine;

/** A harmless new caller or instantiation should not bring an accepted finding back. */
function configsBehind(
  { configs }: LaunchReport,
  { location, related, severity }: Diagnostic,
): readonly ConfigReport[] {
  const isCalledAt = ({ callers }: ConfigReport, place: Location): boolean =>
    callers.some((caller) => holds(caller.location, place));
  const narrowings = [
    (config: ConfigReport) => isCalledAt(config, location),
    ({ failsOn }: ConfigReport) => severity === 'error' && failsOn.length > 0,
    (config: ConfigReport) => related.some((note) => isCalledAt(config, note.location)),
  ];
  return narrowings.reduce((left, test) => (left.some(test) ? left.filter(test) : left), configs);
}

const sizesOf = ({ grid, block, shared, kernel }: ConfigReport): (number | null)[] => [
  ...[...grid, ...block, shared].map(({ value }) => value),
  kernel && !kernel.staticSharedDoubt ? kernel.staticShared : null,
];

export function entryOf(launch: LaunchReport, diagnostic: Diagnostic, { targets }: Report, read: ReadFile): Entry {
  const { code, severity, message, gpus, location, related } = diagnostic;
  const source = shownSource(read, location);
  const notOn = targets.map(({ name }) => name).filter((name) => !gpus.includes(name));
  const isCompiled =
    launch.compileFailure !== undefined ||
    launch.configs.some(({ occupancy }) => occupancy.some(({ measurement }) => measurement));
  const statements = [launch.extent, ...launch.configs.flatMap(({ callers }) => callers.map((call) => call.location))];
  return {
    path: launch.at.path,
    ...(location.path !== launch.at.path && { in: relativePath(path.dirname(launch.at.path), location.path) }),
    ...{ code, severity, kernel: launch.kernel, message, gpus: [...gpus] },
    ...(notOn.length > 0 && { notOn }),
    ...(isCompiled && { nvcc: true }),
    sizes: distinctBy(configsBehind(launch, diagnostic).map(sizesOf), String),
    related: related.length,
    text: digest(textAt(source, location)),
    ...surroundingsOf(source, statements.find((statement) => holds(statement, location)) ?? location),
  };
}

/** Only entries that share it can stand for one another. */
export const kindOf = ({ path, in: caller, code, kernel, text }: Entry): string =>
  JSON.stringify([path, caller, code, kernel.replace(/\s/g, '').replaceAll("'", '"'), text]);
