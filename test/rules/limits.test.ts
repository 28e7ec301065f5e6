import { ruleTests } from './snippet';

const optIn = (kernel: string, bytes: string) =>
  `cudaFuncSetAttribute(${kernel}, cudaFuncAttributeMaxDynamicSharedMemorySize, ${bytes});`;
const TILED =
  '__global__ void tiled(float *p) { __shared__ float t[1024]; t[threadIdx.x] = p[0]; p[1] = t[(int)p[2]]; }';

describe('block-threads', () => {
  const { fires, silent } = ruleTests('block-threads');
  fires(
    'with the arithmetic, the limit and the GPU',
    'k<<<1, dim3(33, 32)>>>(p);',
    '[dim3(33, 32)] Block 33 × 32 has 1,056 threads; GeForce RTX 3090 allows 1,024.',
    { gpu: 'rtx3090' },
  );
  fires(
    'under "any" with the most generous limit',
    'k<<<1, 2048>>>(p);',
    '[2048] The block has 2,048 threads; the most that any GPU from sm_75 up allows is 1,024.',
    { gpu: 'any' },
  );
  fires(
    'when the known axes are already too many',
    'k<<<1, dim3(64, 32, n)>>>(p);',
    /64 × 32 × n has at least 2,048 threads/,
  );
  fires('on the macro use that holds the argument', 'GO(p);', /^\[GO\(p\)\]/, {
    declarations: '#define GO(x) k<<<1, 4096>>>(x)',
  });
  silent('at the limit', 'k<<<1, dim3(32, 32)>>>(p);');
  silent('for a run-time block', 'k<<<1, dim3(64, n)>>>(p);');
  silent('for a block that is only known from a guard', 'if (n > 1024) k<<<1, n>>>(p);');
  silent('for axes chosen by separate opaque tests', 'k<<<1, dim3(wide() ? 256 : 4, wide() ? 4 : 256)>>>(p);', {
    declarations: 'bool wide();',
  });
});

describe('block-dim', () => {
  const { fires, silent } = ruleTests('block-dim');
  fires('for z', 'k<<<1, dim3(1, 1, 65)>>>(p);', '[dim3(1, 1, 65)] Block z is 65; sm_86 allows 64.');
  fires('although other axes are unknown', 'k<<<1, dim3(n, m, kDepth)>>>(p);', /Block z is 128 \(kDepth\)/, {
    declarations: 'constexpr int kDepth = 128;',
  });
  fires('once for two axes', 'k<<<1, dim3(1025, 1, 65)>>>(p);', /^\[.*\] Block x is 1,025;.* Block z is 65;[^\n]*$/);
  silent('at the limit', 'k<<<1, dim3(4, 4, 64)>>>(p);');
});

describe('grid-dim', () => {
  const { fires, silent } = ruleTests('grid-dim');
  fires('for y', 'k<<<dim3(n, 65536), 32>>>(p);', '[dim3(n, 65536)] Grid y is 65,536; sm_86 allows 65,535.');
  fires('for x on Fermi', 'k<<<65536, 32>>>(p);', /Grid x is 65,536; sm_20 allows 65,535/, { gpu: 'sm_20' });
  silent('at the limits', 'k<<<dim3(2147483647, 65535, 65535), 32>>>(p);');
});

describe('zero-dim', () => {
  const { fires, silent } = ruleTests('zero-dim');
  fires(
    'with the division that gave 0',
    'const int count = 100; k<<<count / 256, 256>>>(p);',
    '[count / 256] Grid x is 0 (count/256); every GPU needs at least 1 on each axis.',
  );
  fires('on each guilty argument', 'k<<<0, dim3(32, 0)>>>(p);', /^\[0\] Grid x.*\n\[dim3\(32, 0\)\] Block y/);
  silent('for a placeholder', 'int t = 0; if (n == 1) t = 128; else if (n == 2) t = 256; k<<<1, t>>>(p);');
  silent('for a shared size of 0', 'k<<<1, 32, 0>>>(p);');
});

describe('shared-memory', () => {
  const { fires, silent } = ruleTests('shared-memory', { declarations: TILED });
  fires(
    'for static and dynamic bytes together',
    'tiled<<<1, 32, 98304>>>(p);',
    '[98304] The block needs 102,400 bytes of shared memory (4,096 static + 98,304 dynamic); sm_86 allows 101,376.',
  );
  fires(
    'although the opt-in asks for as much',
    `${optIn('pooled', '102400')} pooled<<<1, 32, 102400>>>(p);`,
    /needs 102,400 bytes/,
  );
  fires('on a GPU that has no opt-in', 'pooled<<<1, 32, 49153>>>(p);', /sm_61 allows 49,152/, { gpu: 'sm_61' });
  fires('under "any" past every GPU', 'pooled<<<1, 32, 300000>>>(p);', /any GPU from sm_75 up allows is 232,448/, {
    gpu: 'any',
  });
  silent('at the limit', `${optIn('pooled', '101376')} pooled<<<1, 32, 101376>>>(p);`);
  silent('under "any" when one GPU has room', `${optIn('pooled', '200000')} pooled<<<1, 32, 200000>>>(p);`, {
    gpu: 'any',
  });
});

describe('shared-memory-opt-in', () => {
  const { fires, silent } = ruleTests('shared-memory-opt-in', { declarations: TILED });
  fires(
    'with no opt-in',
    'pooled<<<1, 32, 49153>>>(p);',
    '[49153] The block needs 49,153 bytes of shared memory; sm_86 allows 49,152 unless `pooled` opts in to more with `cudaFuncSetAttribute`.',
  );
  fires('when static bytes tip it over', 'tiled<<<1, 32, 49152>>>(p);', /4,096 static \+ 49,152 dynamic/);
  fires(
    'past the opt-in',
    `${optIn('pooled', '65536')} pooled<<<1, 32, 65537>>>(p);`,
    /asks for 65,537 bytes.*opted in to 65,536/,
  );
  fires(
    'after an opt-in that the static bytes make too large',
    `${optIn('tiled', '101376')} tiled<<<1, 32, 65536>>>(p);`,
    /allows 49,152, as the opt-in to 101,376 is refused\. It can be at most 97,280\.$/,
  );
  silent('after a refused opt-in that it does not need', `${optIn('pooled', '1 << 20')} pooled<<<1, 32, 49152>>>(p);`);
  silent(
    'where a smaller opt-in stands in for a refused one',
    `${optIn('pooled', '65536')} ${optIn('pooled', '1 << 20')} pooled<<<1, 32, 65536>>>(p);`,
  );
  silent('where some GPU takes the opt-in', `${optIn('pooled', '200000')} pooled<<<1, 32, 65536>>>(p);`, {
    gpu: 'any',
  });
  fires(
    'when another kernel opted in',
    `${optIn('k', '65536')} pooled<<<1, 32, 65536>>>(p);`,
    /unless `pooled` opts in/,
  );
  fires('under "any", since no GPU starts it', 'pooled<<<1, 32, 200000>>>(p);', /opts in/, { gpu: 'any' });
  silent('at 48 KiB', 'pooled<<<1, 32, 49152>>>(p);');
  silent('when the opt-in is a run-time value', `${optIn('pooled', 'n')} pooled<<<1, 32, 65536>>>(p);`);
  silent('when no opt-in could help', 'pooled<<<1, 32, 200000>>>(p);');
});

describe('launch-bounds', () => {
  const { fires, silent } = ruleTests('launch-bounds', {
    declarations: 'template <int T> __global__ void __launch_bounds__(T) bounded() {}',
  });
  fires(
    'on the product of the axes',
    'bounded<128><<<1, dim3(16, 16)>>>();',
    '[dim3(16, 16)] Block 16 × 16 has 256 threads; the `__launch_bounds__` of `bounded<128>` allow 128.',
  );
  silent('at and below the bound', 'bounded<256><<<1, 256>>>(); bounded<256><<<1, 64>>>();');
  const sized = { gpu: 'sm_90', declarations: '__global__ void __block_size__((256, 1, 1)) sized() {}' };
  fires(
    'on a block that is not the declared one',
    'sized<<<4, dim3(128, 2)>>>();',
    '[dim3(128, 2)] The block is 128 × 2; the `__block_size__` of `sized` allows only 256, or 1.',
    sized,
  );
  silent(
    'on the declared block, on 1 and on one not known',
    'sized<<<4, 256>>>(); sized<<<4, 1>>>(); sized<<<4, n>>>();',
    sized,
  );
});

describe('cluster', () => {
  const declarations = 'template <int X> __global__ void __cluster_dims__(X, 1, 1) grouped() {}';
  const { fires, silent } = ruleTests('cluster', { gpu: 'sm_90', declarations });
  const allow = (kernel: string) =>
    `cudaFuncSetAttribute(${kernel}, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);`;
  fires(
    'when it does not divide the grid',
    'grouped<4><<<6, 32>>>();',
    "[6] Grid x is 6, no multiple of the cluster's 4.",
  );
  const byAttribute = (kernel: string, axes: Record<string, number>) => `cudaLaunchAttribute cluster = {};
    cluster.id = cudaLaunchAttributeClusterDimension;
    ${Object.entries(axes)
      .map(([axis, size]) => `cluster.val.clusterDim.${axis} = ${size};`)
      .join(' ')}
    cudaLaunchConfig_t config = {8, 32}; config.attrs = &cluster; config.numAttrs = 1;
    cudaLaunchKernelEx(&config, ${kernel});`;
  fires(
    'on an axis that is left at 0',
    byAttribute('k, p', { x: 2, y: 0, z: 0 }),
    /Cluster y is 0; an axis that is not used must be 1/,
  );
  silent('on an attribute of three zeros', byAttribute('k, p', { x: 0, y: 0, z: 0 }));
  fires(
    'on an attribute that contradicts the kernel',
    byAttribute('grouped<2>', { x: 4, y: 1, z: 1 }),
    /Cluster 4 is not the 2 of the kernel's `__cluster_dims__`/,
  );
  silent('on an attribute that repeats the kernel', byAttribute('grouped<2>', { x: 2, y: 1, z: 1 }));
  fires('when it is too large', 'grouped<16><<<32, 32>>>();', /has 16 blocks; sm_90 allows 8 without/);
  fires(
    'past the non-portable size',
    `${allow('grouped<32>')} grouped<32><<<32, 32>>>();`,
    /has 32 blocks; sm_90 allows 16\.$/,
  );
  fires('on a GPU with none', 'grouped<2><<<4, 32>>>();', /sm_80 has no clusters/, { gpu: 'sm_80' });
  silent('for an allowed non-portable size', `${allow('grouped<16>')} grouped<16><<<32, 32>>>();`);
  silent('for a run-time grid', 'grouped<4><<<n, 32>>>();');
  silent('under "any"', 'grouped<4><<<8, 32>>>();', { gpu: 'any' });
});

describe('cooperative-grid', () => {
  const { fires, silent } = ruleTests('cooperative-grid', { gpu: 'rtx3090' });
  const cooperative = (grid: number, block: string) =>
    `cudaLaunchCooperativeKernel((void *)k, ${grid}, ${block}, nullptr);`;
  fires(
    'one block past what is resident',
    cooperative(247, '512'),
    '[247] The cooperative grid has 247 blocks; the most that GeForce RTX 3090 keeps resident is 246 (3 on each of 82 multiprocessors).',
  );
  fires('when no block size could help', cooperative(2000, 'n'), /16 on each of 82/);
  silent('when all are resident', cooperative(246, '512'));
  silent('when the largest product of the architecture holds them', cooperative(252, '512'), { gpu: 'sm_86' });
  silent('for an ordinary launch', 'k<<<100000, 512>>>(p);');
});
