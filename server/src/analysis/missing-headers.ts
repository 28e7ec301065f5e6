import { blamesHeader } from '../survey/undeclared';
import { isSystemHeader } from '../library/system-headers';
import { isReadable } from '../workspace/files';
import type { Include } from '../workspace/include-search';
import { displayPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Notes } from './notes';
import type { LaunchReport } from './report';
import type { UnitResult } from './unit-result';

/** A header that is there and cannot be read is a fault of the input. One that is not there is common, and often harmless. */
export function headerNote(
  workspace: Workspace,
  include: Include,
  from: string,
  includePaths: readonly string[],
): { text: string; isMinor: boolean } | undefined {
  const header = workspace.indexes.search.find(include, from, includePaths);
  if (header.path !== undefined) {
    const content = workspace.files.read(header.path);
    return isReadable(content)
      ? undefined
      : { text: `\`${include.name}\` was not read: ${content.why}.`, isMinor: false };
  }
  if (header.isSkipped || isSystemHeader(include.name)) return undefined;
  if (header.tied.length === 0) return { text: `\`${include.name}\` was not found.`, isMinor: true };
  const [first, second] = header.tied.map((file) => displayPath(workspace.root, file));
  const text = `\`${include.name}\` was not read: ${first} and ${second} fit equally well. Name its folder in includePaths or with -I.`;
  return { text, isMinor: true };
}

/** Names a missing header once in a run, on a file with a launch that is left unknown for want of it. */
export class MissingHeaders {
  /** For each unit, why its launches are left unknown, and where the first of those is. */
  private readonly reasons = new Map<UnitResult, Map<string, string>>();
  private readonly named = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly notes: Notes,
  ) {}

  noteLaunch({ at, configs }: LaunchReport, units: Iterable<UnitResult>): void {
    const reasons = configs.flatMap(({ block, shared, unproved }) =>
      [...block, shared].map(({ whyUnknown }) => whyUnknown).concat(unproved),
    );
    for (const unit of units) {
      const own = this.reasons.get(unit) ?? new Map<string, string>();
      for (const reason of reasons) if (reason !== undefined && !own.has(reason)) own.set(reason, at.path);
      this.reasons.set(unit, own);
    }
  }

  addNotesOf(unit: UnitResult, isListed: (file: string) => boolean): void {
    const reasons = [...(this.reasons.get(unit) ?? [])];
    for (const header of unit.missingHeaders) {
      const note = headerNote(this.workspace, header, header.from.path, unit.flags.includePaths);
      if (!note) continue;
      // What a header lacks matters to its includer's launches too.
      const files = [unit.main.path, header.from.path];
      for (const file of files) this.notes.add(file, note.text, note.isMinor ? 'minor' : 'plain');
      const [, home] = reasons.find(([reason]) => blamesHeader(reason, header.name)) ?? [];
      const file = home !== undefined && !this.named.has(header.name) && [...files, home].find(isListed);
      if (!file) continue;
      this.named.add(header.name);
      this.notes.add(file, note.text);
    }
  }
}
