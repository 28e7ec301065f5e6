// What a finding is known by once its line has moved. A change to how a digest is made is a new version of the format.
import { createHash } from 'node:crypto';
import path from 'node:path';
import type { ConfigReport, Diagnostic, LaunchReport, Location, Report } from '../analysis/report';
import { distinctBy, memoised } from '../common/collections';
import { offsetOf } from '../source/lines';
import type { SourceFile } from '../source/source';
import { relativePath } from '../workspace/paths';
import { type ReadFile, shownSource } from '../workspace/shown-source';
import type { Entry } from './format';

const compact = (text: string): string => text.replace(/\s+/g, '');
const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** As the heading of a hunk in a diff: in most code, the head of the function. */
const HEADING = /^[\p{L}_]/u;
/** Not a blank line, a lone bracket or a comment. */
const CODE = /^(?!\s*(?:\/[/*]|\*[\s/]|#(?:\s|$)))\W*\w/;

interface Line {
  /** The nearest at or above this line. */
  readonly heading: string;
  /** The nearest code above and below it. */
  readonly before: string;
  after: string;
}

const linesOf = memoised(({ text }: SourceFile): readonly Line[] => {
  const lines: Line[] = [];
  let [heading, before, waiting] = ['', '', 0];
  for (const line of text.split(/\r\n?|\n/)) {
    if (HEADING.test(line)) heading = line;
    const isCode = CODE.test(line);
    if (isCode) for (; waiting < lines.length; waiting++) lines[waiting]!.after = line;
    lines.push({ heading, before, after: '' });
    if (isCode) before = line;
  }
  return lines;
});

/** Many launches share a heading, which may be long. */
const digestsIn = memoised((_: SourceFile) => new Map<string, string>());

function nearOf(source: SourceFile | undefined, { line, endLine }: Location): string[] {
  if (!source) return [];
  const [lines, digests] = [linesOf(source), digestsIn(source)];
  return [lines[line - 1]?.heading, lines[line - 1]?.before, lines[endLine - 1]?.after].map((text = '') => {
    if (!digests.has(text)) digests.set(text, digest(compact(text)));
    return digests.get(text)!;
  });
}

function textAt(source: SourceFile | undefined, location: Location): string {
  const end = { line: location.endLine, column: location.endColumn };
  return source ? compact(source.text.slice(offsetOf(source, location), offsetOf(source, end))) : '';
}

const holds = (outer: Location, { path, cell, line }: Location): boolean =>
  outer.path === path && outer.cell === cell && outer.line <= line && line <= outer.endLine;

/** A harmless new caller or instantiation should not bring an accepted finding back. */
function configsBehind({ configs }: LaunchReport, { location, severity }: Diagnostic): readonly ConfigReport[] {
  const narrowings = [
    ({ callers }: ConfigReport) => callers.some((caller) => holds(caller.location, location)),
    ({ failsOn }: ConfigReport) => severity === 'error' && failsOn.length > 0,
  ];
  return narrowings.reduce((left, test) => (left.some(test) ? left.filter(test) : left), configs);
}

const sizesOf = ({ grid, block, shared, kernel }: ConfigReport): (number | null)[] => [
  ...[...grid, ...block, shared].map(({ value }) => value),
  kernel && !kernel.staticSharedDoubt ? kernel.staticShared : null,
];

export function entryOf(launch: LaunchReport, diagnostic: Diagnostic, { targets }: Report, read: ReadFile): Entry {
  const { code, severity, message, gpus, location } = diagnostic;
  const source = shownSource(read, location);
  const notOn = targets.map(({ name }) => name).filter((name) => !gpus.includes(name));
  const isCompiled =
    launch.compileFailure !== undefined ||
    launch.configs.some(({ occupancy }) => occupancy.some(({ measurement }) => measurement));
  // The underline may lie in a caller's file.
  const elsewhere = location.path === launch.at.path ? '' : relativePath(path.dirname(launch.at.path), location.path);
  return {
    ...{ path: launch.at.path, code, severity, kernel: launch.kernel, message, gpus: [...gpus] },
    ...(notOn.length > 0 && { notOn }),
    ...(isCompiled && { nvcc: true }),
    sizes: distinctBy(configsBehind(launch, diagnostic).map(sizesOf), String),
    text: digest(`${elsewhere} ${textAt(source, location)}`),
    near: nearOf(source, location),
  };
}

/** Only entries that share it can stand for one another. */
export const kindOf = ({ path, code, kernel, text }: Entry): string =>
  JSON.stringify([path, code, compact(kernel), text]);
