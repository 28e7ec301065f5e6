// The baseline as it is stored. Files of every earlier version must go on being read.
import path from 'node:path';
import * as v from 'valibot';
import { SEVERITIES } from '../rules/severity';
import { CannotRunError } from '../workspace/errors';
import { diskFileSystem } from '../workspace/file-system';
import { isReadable, loadFile } from '../workspace/files';
import { relativePath } from '../workspace/paths';

const FORMAT = 'cuda-launch-lint-baseline';
const VERSION = 1;
const MAX_BYTES = 64 * 1024 * 1024;

const names = v.array(v.string());

const ENTRY = v.object({
  /** The launch's file. It is stored from the baseline's folder, and absolute once read. */
  path: v.string(),
  /** The file of the underlined text, from the launch's folder, where that is a caller's. */
  in: v.optional(v.string()),
  code: v.string(),
  severity: v.picklist(SEVERITIES),
  kernel: v.string(),
  /** Its numbers and quoted names are compared. */
  message: v.string(),
  gpus: names,
  /** The other targets that were checked. */
  notOn: v.optional(names),
  /** The finding may rest on what nvcc said. */
  nvcc: v.optional(v.boolean()),
  /** Each is a grid, a block, and dynamic and static shared bytes. */
  sizes: v.array(v.pipe(v.array(v.nullable(v.number())), v.length(8))),
  /** How many callers, buffers and other places it lists. */
  related: v.number(),
  /** A digest of the underlined text. */
  text: v.string(),
  /** The function that holds it. */
  scope: v.string(),
  /** Digests of the launch or call, and of the words before and after it. */
  near: v.pipe(names, v.length(3)),
});

const HEAD = v.object({ format: v.literal(FORMAT), version: v.number() });
const STORED = v.object({ version: v.literal(VERSION), findings: v.array(ENTRY) });

export type Entry = Readonly<v.InferOutput<typeof ENTRY>>;

/** Plain data. */
export interface Baseline {
  /** Absolute. */
  readonly path: string;
  readonly entries: readonly Entry[];
}

/** @throws CannotRunError, which calls the file `shownAs` and says what is wrong with it. */
export function readBaseline(file: string, shownAs = file): Baseline {
  const refusal = (why: string) => new CannotRunError(`The baseline ${shownAs} was not read: ${why}.`);
  const content = loadFile(diskFileSystem, file, diskFileSystem.status(file), MAX_BYTES);
  if (!isReadable(content)) throw refusal(content.why);
  if (content.text.trim() === '') return { path: file, entries: [] };

  let json: unknown;
  try {
    json = JSON.parse(content.text);
  } catch {
    throw refusal(/^<{7} /m.test(content.text) ? 'it holds a merge conflict' : 'it is not JSON');
  }
  if (!v.is(HEAD, json)) throw refusal('it is not a file that --write-baseline wrote');
  if (json.version > VERSION) throw refusal(`its version is ${json.version}, and this release reads up to ${VERSION}`);
  const stored = v.safeParse(STORED, json, { abortEarly: true });
  if (!stored.success) throw refusal(`it is damaged at "${v.getDotPath(stored.issues[0])}"`);
  const folder = path.dirname(file);
  const entries = stored.output.findings.map((entry) => ({ ...entry, path: path.resolve(folder, entry.path) }));
  return { path: file, entries };
}

/** One line an entry, in a fixed order and with no line numbers, so that diffs stay small. */
export function baselineText({ path: file, entries }: Baseline): string {
  const folder = path.dirname(file);
  const lines = entries.map((entry) => JSON.stringify({ ...entry, path: relativePath(folder, entry.path) })).sort();
  const list = lines.map((line) => `\n    ${line}`).join(',');
  return `{\n  "format": "${FORMAT}",\n  "version": ${VERSION},\n  "findings": [${list}\n  ]\n}\n`;
}
