import { formatCount } from '../../gpu/format';
import type { Cluster } from '../../domain/launch';
import { ONLY_IF_ASKED } from '../page-phrases';
import type { Fault, Rule, Subject } from '../rule';
import { mostGenerous, witnessed } from '../witness';
import { allowsClause, AXES, axisClause, axisName, gpusText, sizesText } from '../wording';

/** The most blocks that any GPU takes after `cudaFuncAttributeNonPortableClusterSizeAllowed`. */
const LARGEST_NON_PORTABLE = 16;

const example = (blocks: number) => `__global__ void __cluster_dims__(4, 1, 1) sweep(float *tiles) {}

void run(float *tiles) {
  sweep<<<${blocks}, 256>>>(tiles);
}`;

const clusterText = ({ axes }: Cluster) => sizesText(axes);

/** An attribute of three zeros asks for no cluster. */
function shapeProblem(cluster: Cluster): string | undefined {
  const { axes, declared } = cluster;
  if (!axes.some(Boolean)) return undefined;
  const zero = AXES.find((axis) => axes[axis] === 0);
  if (zero !== undefined) return `Cluster ${axisName(zero)} is 0; an axis that is not used must be 1.`;
  const differs = declared?.[0] && AXES.some((axis) => axes[axis] && declared[axis] && axes[axis] !== declared[axis]);
  return differs
    ? `Cluster ${clusterText(cluster)} is not the ${sizesText(declared)} of the kernel's \`__cluster_dims__\`.`
    : undefined;
}

function sizeProblem({ gpus }: Subject, cluster: Cluster): string | undefined {
  const blocks = cluster.axes.reduce<number>((product, axis) => product * (axis ?? 1), 1);
  if (blocks <= 1) return undefined;
  const portable = mostGenerous(gpus, (architecture) => architecture.maxPortableClusterSize ?? 0);
  if (portable === 0)
    return `Cluster ${clusterText(cluster)} needs compute capability 9.0 or later; ${gpusText(gpus)} has no clusters.`;

  if (cluster.bound && blocks > cluster.bound.maxBlocks)
    return `Cluster ${clusterText(cluster)} has ${formatCount(blocks)} blocks; the kernel's \`__launch_bounds__\` allow ${formatCount(cluster.bound.maxBlocks)}.`;

  const limit = cluster.nonPortableAllowed ? LARGEST_NON_PORTABLE : portable;
  if (blocks <= limit) return undefined;
  const remedy = limit < blocks && blocks <= LARGEST_NON_PORTABLE;
  const unless = remedy ? ' without `cudaFuncAttributeNonPortableClusterSizeAllowed`' : '';
  return `Cluster ${clusterText(cluster)} has ${formatCount(blocks)} blocks; ${allowsClause(gpus, limit)}${unless}.`;
}

function undividedAxes({ config: { grid } }: Subject, cluster: Cluster): Fault[] {
  const axes = AXES.filter((axis) => (witnessed(grid.axes[axis]) ?? 0) % (cluster.axes[axis] || 1) !== 0);
  if (axes.length === 0 || cluster.countedByGrid) return [];
  const sentences = axes.map(
    (axis) => `${axisClause('Grid', axis, grid.axes[axis])}, no multiple of the cluster's ${cluster.axes[axis]}.`,
  );
  return [{ span: grid.span, message: sentences.join(' '), sizes: axes.map((axis) => grid.axes[axis]) }];
}

export const cluster: Rule = {
  code: 'cluster',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'The cluster does not divide the grid, has a wrong shape or size, or the target GPU has no clusters.',
    why: 'The grid still counts blocks, and each of its axes must be a multiple of the same axis of the cluster. A cluster holds 8 blocks, or 16 after `cudaFuncAttributeNonPortableClusterSizeAllowed` or a launch attribute that allows as much, and never more than the third argument of `__launch_bounds__`. A launch attribute must set all three axes, and agree with any `__cluster_dims__`. Clusters came with compute capability 9.0.',
    atRunTime: `\`cudaErrorInvalidClusterSize\`. ${ONLY_IF_ASKED} Below sm_90, \`__cluster_dims__\` does not compile.`,
    gpu: 'sm_90',
    bad: example(130),
    good: example(132),
    turnOff: 'If the file is built only for GPUs with clusters, select one of them or exclude the file.',
  },

  check(subject) {
    const { cluster, grid } = subject.config;
    if (!cluster) return [];
    const message = sizeProblem(subject, cluster) ?? shapeProblem(cluster);
    const faults = message ? [{ span: grid.span, message, sizes: [] }] : undividedAxes(subject, cluster);
    const related = [{ span: cluster.span, message: `The cluster is ${clusterText(cluster)}` }];
    return faults.map((fault) => ({ ...fault, related }));
  },
};
