import path from 'node:path';
import type { Location } from '../../analysis/report';
import { formatBytes, formatList } from '../../gpu/format';
import type { Target } from '../../gpu/gpu';
import type { MeasuredOf } from '../../profiles/match';
import type { NvccState } from '../nvcc';
import type { Part } from '../ranges';
import { sizeText, type Variant } from '../variants';
import { clause, code, shorten, text } from './markdown';

// The phrases that a hover on one configuration and a hover on several share.

const MAX_KERNEL_LENGTH = 48;
const MAX_REASON_LENGTH = 120;

export interface HoverStyle {
  readonly rich: boolean;
  /** The text under the cursor, and its URI. */
  readonly part: Part;
  readonly uri: string;
  readonly nvccState: () => NvccState;
  readonly measuredOf: MeasuredOf;
}

export function verdict(kind: 'pass' | 'error' | 'question' | 'info', words: string, { rich }: HoverStyle): string {
  if (!rich) return `**${words}**`;
  const icon = kind === 'error' ? '<span style="color:var(--vscode-errorForeground);">$(error)</span>' : `$(${kind})`;
  return `${icon} **${words}**`;
}

export function kernelText(name: string): string {
  return code(shorten(name, MAX_KERNEL_LENGTH));
}

/** With its library, if it is launched from Python. */
export function subjectText({ kernel, launch: { library } }: Variant): string {
  return kernelText(kernel) + (library === undefined ? '' : ` (${text(library)})`);
}

/** `showsOccupancy`: the figures hold only for the GPU that stands in for the target. */
export function targetText({ name, candidates, assumed }: Target, showsOccupancy: boolean): string {
  const label = name === 'any' ? 'any GPU' : text(name);
  return showsOccupancy && candidates.length > 1 ? `${label}, assuming ${text(assumed.name)}` : label;
}

export function placeText({ path: file, cell, line }: Location, { part }: HoverStyle): string {
  const name = path.basename(file);
  if (cell === undefined) return file === part.path ? `line ${line}` : code(`${name}:${line}`);
  if (file !== part.path) return `${code(name)}, cell ${cell}`;
  return cell === part.cell ? `line ${line}` : `cell ${cell}, line ${line}`;
}

/** Static and dynamic bytes together. Undefined when there are none. */
export function sharedText({ config: { shared, kernel }, occupancy }: Variant): string | undefined {
  const fixed = occupancy?.query.staticShared ?? kernel?.staticShared ?? 0;
  if (shared.value === null) return `${fixed > 0 ? `${formatBytes(fixed)} + ` : ''}${code(sizeText(shared))}`;
  return fixed + shared.value > 0 ? formatBytes(fixed + shared.value) : undefined;
}

/** One line for each reason, with the block's first. */
export function unknownLines(variants: readonly Variant[]): string[] {
  const parts = [
    ['block', variants.flatMap(({ config }) => config.block)],
    ['shared size', variants.map(({ config }) => config.shared)],
    ['grid', variants.flatMap(({ config }) => config.grid)],
  ] as const;
  const partsByReason = new Map<string, Set<string>>();
  for (const [part, sizes] of parts) {
    for (const { value, whyUnknown } of sizes) {
      if (value !== null || whyUnknown === undefined) continue;
      partsByReason.set(whyUnknown, (partsByReason.get(whyUnknown) ?? new Set<string>()).add(part));
    }
  }
  const reasonsByParts = new Map<string, string[]>();
  for (const [reason, unknown] of partsByReason) {
    const subject = formatList([...unknown]);
    reasonsByParts.set(subject, [...(reasonsByParts.get(subject) ?? []), reason]);
  }
  return [...reasonsByParts].map(
    ([subject, reasons]) => `Unknown ${subject}: ${reasonText(reasons.slice(0, 2).join('; '))}`,
  );
}

/** Why sizes that do not fit are no error. */
export function doubtText({ config: { doubt } }: Variant): string | undefined {
  return doubt && `Not certain: ${reasonText(doubt)}`;
}

export function reasonText(reason: string): string {
  return clause(shorten(reason, MAX_REASON_LENGTH));
}
