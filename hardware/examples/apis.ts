import type { Example } from './example';

const example = (title: string, attributes: string, body: string, returns = 'void'): Example => ({
  title,
  file: 'example.cu',
  source: `#include <cuda.h>\n\n__global__ void ${attributes} k() {}\n\n${returns} run() {\n  ${body}\n}`,
});

const optIn = (bytes: number) => `cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, ${bytes});`;
const LARGE_CLUSTERS = 'cudaFuncSetAttribute(k, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);';

/** An opt-in that is refused leaves its error behind, which is not the launch's. */
const afterOptIns = (optIns: readonly number[], bytes: number) =>
  `${optIns.map(optIn).join(' ')} cudaGetLastError(); k<<<1, 32, ${bytes}>>>();`;

const inClusters = (grid: string, [x, y, z]: readonly number[]) => `cudaLaunchAttribute cluster = {};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim.x = ${x};
  cluster.val.clusterDim.y = ${y};
  cluster.val.clusterDim.z = ${z};
  cudaLaunchConfig_t config = {${grid}, 32};
  config.attrs = &cluster;
  config.numAttrs = 1;
  cudaLaunchKernelEx(&config, k);`;

const asGraphNode = (grid: string, block: string, bytes: number) => `cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  cudaKernelNodeParams params = {};
  params.func = (void*)k;
  params.gridDim = dim3(${grid});
  params.blockDim = dim3(${block});
  params.sharedMemBytes = ${bytes};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params);`;

const throughDriver = (api: string, tail: string) => (grid: string, block: string, bytes: number) =>
  `CUfunction function;
  cudaGetFuncBySymbol(&function, (void*)k);
  return ${api}(function, ${grid}, ${block}, ${bytes}, nullptr, ${tail});`;

const SIZES: readonly (readonly [grid: string, block: string, bytes: number])[] = [
  ['1, 1, 1', '1024, 1, 1', 49152],
  ['1, 1, 1', '32, 33, 1', 0],
  ['1, 1, 1', '1, 1, 65', 0],
  ['0, 1, 1', '32, 1, 1', 0],
  ['1, 1, 1', '32, 0, 1', 0],
  ['1, 65536, 1', '32, 1, 1', 0],
  ['1, 1, 1', '32, 1, 1', 1 << 20],
];

const FORMS = [
  ['a graph node', asGraphNode, 'void'],
  ['cuLaunchKernel', throughDriver('cuLaunchKernel', 'nullptr, nullptr'), 'CUresult'],
  ['cuLaunchCooperativeKernel', throughDriver('cuLaunchCooperativeKernel', 'nullptr'), 'CUresult'],
] as const;

const OPT_INS: readonly (readonly [optIns: number[], bytes: number])[] = [
  [[1024], 1024],
  [[1024], 1025],
  [[0], 1],
  [[1 << 20], 49152],
  [[1 << 20], 49153],
  [[65536, 1024], 65536],
  [[1024, 65536], 65536],
  [[65536, 1 << 20], 65536],
];

/** The kernel's attributes, and the launch. */
const UNDER_ATTRIBUTES: readonly (readonly [string, string])[] = [
  ['', inClusters('8', [8, 1, 1])],
  ['', inClusters('6', [4, 1, 1])],
  ['', inClusters('dim3(4, 3)', [2, 2, 1])],
  ['', inClusters('dim3(4, 4)', [4, 4, 1])],
  ['', inClusters('4', [0, 0, 0])],
  ['', inClusters('4', [2, 0, 0])],
  ['', inClusters('4', [1, 0, 0])],
  ['', inClusters('4', [0, 1, 1])],
  ['', inClusters('4', [2, 1, 0])],
  ['__cluster_dims__(2, 1, 1)', inClusters('4', [0, 0, 0])],
  ['__cluster_dims__(2, 1, 1)', inClusters('4', [1, 1, 1])],
  ['__cluster_dims__(2, 1, 1)', inClusters('dim3(2, 2)', [1, 2, 1])],
  ['__cluster_dims__(1, 1, 1)', inClusters('4', [2, 1, 1])],
  ['__cluster_dims__()', inClusters('4', [2, 1, 1])],
  ['', LARGE_CLUSTERS + inClusters('16', [16, 1, 1])],
  ['', LARGE_CLUSTERS + inClusters('17', [17, 1, 1])],
  ['__cluster_dims__(2, 1, 1)', inClusters('4', [2, 1, 1])],
  ['__cluster_dims__(2, 1, 1)', inClusters('4', [4, 1, 1])],
  ['__launch_bounds__(32, 1, 2)', inClusters('4', [2, 1, 1])],
  ['__launch_bounds__(32, 1, 2)', inClusters('4', [4, 1, 1])],
  ['__launch_bounds__(100)', 'k<<<1, dim3(10, 10)>>>();'],
  ['__launch_bounds__(100)', 'k<<<1, 101>>>();'],
  ['__launch_bounds__(2048)', 'k<<<1, 1024>>>();'],
  ['__launch_bounds__(0)', 'k<<<1, 1024>>>();'],
  ...['1', '256', '128', '2048', 'dim3(128, 2)', 'dim3(1, 256)'].map(
    (block) => ['__block_size__((256, 1, 1))', `k<<<4, ${block}>>>();`] as const,
  ),
  ['__block_size__((256, 1, 1), (2, 1, 1))', 'k<<<3, 1>>>();'],
  ['__block_size__((16, 16, 1))', 'k<<<4, dim3(16, 1)>>>();'],
  ['__block_size__((16, 16, 1))', 'k<<<4, 256>>>();'],
  ['', 'k<<<-1, 32>>>();'],
  ['', 'k<<<(1ull << 32) + 1, 32>>>();'],
  ['', 'k<<<1, 32, -1>>>();'],
];

/** The launch forms, opt-ins and attributes that the trials do not mix. */
export function apiExamples(): Example[] {
  const inOneLine = (text: string) => text.replace(/\s+/g, ' ').trim();
  return [
    ...FORMS.flatMap(([form, write, returns]) =>
      SIZES.map((sizes) => example(`${form}, ${sizes.join('; ')}`, '', write(...sizes), returns)),
    ),
    {
      ...example('4 GiB and 16 bytes of shared memory', '', 'k<<<1, 32, (1ull << 32) + 16>>>();'),
      knownDifference: 'The kernel starts with the low 32 bits of what it asks for, which stays an error.',
    },
    ...OPT_INS.map(([optIns, bytes]) =>
      example(`opt-ins of ${optIns.join(' then ')}, dynamic ${bytes}`, '', afterOptIns(optIns, bytes)),
    ),
    ...UNDER_ATTRIBUTES.map(([attributes, launch]) =>
      example(inOneLine(`${attributes} ${launch}`), attributes, launch),
    ),
  ];
}
