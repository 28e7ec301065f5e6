import type { Cluster, Kernel } from '../../domain/launch';
import type { StaticShared } from '../../evaluate/kernels/static-shared';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { Triple } from '../../gpu/gpu';
import type { Span } from '../../source/source';

/** What holds for an instantiation, however it is launched. */
export interface Summary {
  /** As the device pass for the assumed GPU has it. */
  readonly instance: FunctionInstance;
  readonly staticShared: StaticShared;
  readonly launchBounds: Kernel['launchBounds'];
  readonly cluster: { readonly axes: Triple<number | null>; readonly span: Span } | undefined;
  readonly clusterBound: Cluster['bound'];
  /** The axes that `__block_size__` gives. */
  readonly fixedBlock: Triple<number | null> | undefined;
  /** With a second tuple there, the grid counts clusters. */
  readonly gridCountsClusters: boolean;
}
