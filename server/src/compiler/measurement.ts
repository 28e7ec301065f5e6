/** What nvcc measured for one instantiation on one target. */
export interface Measurement {
  readonly registers: number;
  readonly staticShared: number;
  readonly spillStores: number;
  readonly spillLoads: number;
  readonly barriers: number;
  /** The source has changed since, in a way that may change the figures. */
  readonly stale: boolean;
  /** The build passes `-G`, which was dropped: the figures are for a release build. */
  readonly debugDropped: boolean;
}
