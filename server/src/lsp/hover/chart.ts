import type { Point } from '../../gpu/advice';
import { formatCount } from '../../gpu/format';

// An image cannot see the editor's theme. These colours read on dark, light and high-contrast backgrounds.
const TEXT = '#888';
const BAR = '#3b8eea';
const MARK = '#e8912d';

const WIDTH = 400;
const HEIGHT = 54;
const PLOT = { left: 34, right: 380, top: 5, bottom: 40 };
/** The room that a label on the axis needs. */
const LABEL_WIDTH = 62;

/** A Markdown image of occupancy against block size, with this launch's bar marked. */
export function chartOf(curve: readonly Point[], threads: number): string {
  const most = curve.at(-1)!.value;
  const step = (PLOT.right - PLOT.left) / curve.length;
  const centreOf = (index: number): number => round(PLOT.left + (index + 0.5) * step);
  const marked = curve.findIndex(({ value }) => value === threads);

  const bars = curve.map(({ result }, index) => {
    const height = Math.max(round(result.occupancy * (PLOT.bottom - PLOT.top)), 1);
    const width = round(Math.min(step - 2, 16));
    const [x, y] = [round(centreOf(index) - width / 2), round(PLOT.bottom - height)];
    return `<rect x="${x}" y="${y}" width="${width}" height="${height}"${index === marked ? ` fill="${MARK}"` : ''}/>`;
  });
  const ticks = curve.flatMap(({ value }, index) => {
    const isTick = index === 0 || value % (most / 4) === 0;
    const isClear = marked < 0 || Math.abs(centreOf(index) - centreOf(marked)) >= LABEL_WIDTH;
    return isTick && isClear ? [label(centreOf(index), HEIGHT - 2, formatCount(value))] : [];
  });
  const markX = Math.min(Math.max(centreOf(marked), LABEL_WIDTH / 2 + 6), WIDTH - LABEL_WIDTH / 2 - 6);
  const mark = marked < 0 ? '' : label(markX, HEIGHT - 2, `${formatCount(threads)} threads`, ` fill="${MARK}"`);

  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}" font-family="sans-serif" font-size="10">` +
    `<path d="M${PLOT.left} ${PLOT.top - 0.5}H${PLOT.right}" stroke="${TEXT}" stroke-dasharray="2 3" opacity=".6"/>` +
    `<g fill="${BAR}">${bars.join('')}</g>` +
    `<g fill="${TEXT}" text-anchor="end">${label(PLOT.left - 3, PLOT.top + 4, '100%')}${label(PLOT.left - 3, PLOT.bottom, '0')}</g>` +
    `<g fill="${TEXT}" text-anchor="middle">${ticks.join('')}${mark}</g></svg>`;
  return `![Occupancy against block size](data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')})`;
}

function label(x: number, y: number, content: string, attributes = ''): string {
  return `<text x="${x}" y="${y}"${attributes}>${content}</text>`;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
