import { isInstanceOf, type Measured, type MeasuredOf } from '../../profiles/match';
import type { Row } from './rows';

/** Of the runs of the row's instantiation with its block, those that took longest in all. */
export function runsBehind({ launch, figures }: Row, measuredOf: MeasuredOf | undefined): Measured | undefined {
  return measuredOf?.(launch).find(
    (runs) =>
      figures.block.every((size, axis) => size === null || size === (runs.block?.[axis] ?? size)) &&
      isInstanceOf(figures.kernel, runs),
  );
}
