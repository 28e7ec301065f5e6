// Numbers and units, as profilers print them in any locale. Null is a blank cell, or one that makes no sense.
import type { Triple } from '../../gpu/gpu';

/** `4,096`, `19,38`, `23 982 976`. `1.024` is a thousand and more only where the figure `isWhole`. */
export function numberOf(cell: string | undefined, isWhole = false): number | null {
  if (!cell) return null;
  if (/^\d+$/.test(cell)) return Number(cell);
  const text = cell.replace(/[\s'’]/g, '');
  if (!/^\d[\d.,]*(e[+-]?\d+)?$/i.test(text)) return null;
  const isGrouped = /^[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*$/.test(text) && (isWhole || !/^\d+\.\d+$/.test(text));
  const value = Number(isGrouped ? text.replace(/[.,]/g, '') : text.replace(/[.,](?=.*[.,])/g, '').replace(',', '.'));
  return Number.isFinite(value) ? value : null;
}

export const countOf = (cell: string | undefined): number | null => numberOf(cell, true);

const MICROSECONDS_BY_PREFIX: Readonly<Record<string, number>> = { n: 1e-3, u: 1, µ: 1, μ: 1, m: 1e3, '': 1e6 };

export function microsecondsOf(cell: string | undefined, unit: string): number | null {
  const prefix = /^([nuµμm]?)s(?:ec(?:ond)?s?)?$/.exec(unit)?.[1];
  const value = numberOf(cell, prefix === 'n');
  return value === null || prefix === undefined ? null : value * MICROSECONDS_BY_PREFIX[prefix]!;
}

/** `kilo` is what the profiler means by K. */
export function bytesOf(cell: string | undefined, unit: string, kilo = 1000): number | null {
  const [, prefix, binary] = /^([KMG]?)(i?)(?:B|bytes?)(?:\/block)?$/i.exec(unit) ?? [];
  const value = numberOf(cell, prefix === '');
  if (value === null || prefix === undefined) return null;
  return Math.round(value * (binary ? 1024 : kilo) ** ['', 'K', 'M', 'G'].indexOf(prefix.toUpperCase()));
}

export function tripleOf(cells: readonly (string | undefined)[]): Triple<number> | null {
  const [x, y, z] = cells.map(countOf);
  return cells.length === 3 && x && y && z ? [x, y, z] : null;
}

/** `(64, 64, 1)` or `(64 64 1)`. */
export function bracketedTripleOf(cell: string | undefined): Triple<number> | null {
  const inside = /^\((.*)\)$/.exec(cell ?? '')?.[1]?.trim() ?? '';
  return tripleOf(inside.split(inside.includes(', ') ? ', ' : /[ ,]+/));
}

/** Without the number that follows it in `Tesla T4 (0)`. */
export const deviceOf = (cell: string | undefined): string | null => cell?.replace(/ \(\d+\)$/, '') || null;
