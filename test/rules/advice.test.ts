import { ruleTests } from './snippet';

const optIn = (bytes: string) => `cudaFuncSetAttribute(pooled, cudaFuncAttributeMaxDynamicSharedMemorySize, ${bytes});`;

describe('may-exceed', () => {
  const { fires, silent } = ruleTests('may-exceed');
  fires(
    'for grid y',
    'k<<<dim3(4, n), 32>>>(p);',
    '[dim3(4, n)] Grid y is n; sm_86 allows 65,535. The launch fails once `n` passes 65,535.',
  );
  fires('for a multiple in grid z', 'k<<<dim3(1, 1, n * 16), 32>>>(p);', /once `n` passes 4,095\.$/);
  fires('for a divided block', 'k<<<1, n / 4>>>(p);', /once `n` passes 4,099\.$/);
  fires('for the product of the axes', 'k<<<1, dim3(32, n)>>>(p);', /`32 × n` threads.* once `n` passes 32\.$/);
  fires('for two inputs', 'k<<<1, dim3(n, m)>>>(p);', /once `n` passes 1,024 \(with `m` at 1\)\.$/);
  fires('for block z', 'k<<<1, dim3(2, 2, n)>>>(p);', /allows 64\. The launch fails once `n` passes 64\.$/);
  fires('at the launch bounds', 'bounded<<<1, n>>>();', /once `n` passes 256\.$/, {
    declarations: '__global__ void __launch_bounds__(256) bounded() {}',
  });
  fires(
    'for the shared size',
    'pooled<<<1, 32, n * sizeof(float)>>>(p);',
    /without an opt-in\. The launch fails once `n` passes 12,288\.$/,
  );
  fires(
    'past the opt-in',
    `${optIn('65536')} pooled<<<1, 32, n * 4>>>(p);`,
    /opted in to 65,536\. .* passes 16,384\.$/,
  );
  fires(
    'past the GPU when the opt-in follows the size',
    `${optIn('n * 4')} pooled<<<1, 32, n * 4>>>(p);`,
    /passes 25,344\.$/,
  );
  fires('when the guard is too loose', 'if (n <= 2048) k<<<1, n>>>(p);', /once `n` passes 1,024/);
  fires(
    'for an opt-in that the GPU refuses, where a smaller one may stand in',
    `if (n) ${optIn('65536')} ${optIn('102400')} pooled<<<1, 32, 65536>>>(p);`,
    /102,400 bytes is more than sm_86 accepts/,
  );
  fires('in a function that is exported by its address', 'bind(&embed);', /once `width` passes 4,099\.$/, {
    declarations: 'void bind(void (*)(float *, int));\nvoid embed(float *p, int width) { k<<<1, width / 4>>>(p); }',
  });
  silent('for shapes that the caller chose', '', {
    declarations: 'void start(float *p, dim3 grid, dim3 block) { k<<<grid, block>>>(p); }',
  });
  silent('for grid x', 'k<<<n, 32>>>(p);');
  silent('for a divided count in grid y', 'k<<<dim3(1, (n + 15) / 16), 32>>>(p);');
  for (const guard of ['if (n > 1024) return;', 'assert(n <= 1024);', 'n = std::min(n, 1024);', 'n = n % 1024 + 1;'])
    silent(`after ${guard}`, `${guard} k<<<1, n>>>(p);`);
  silent('when a guard tests the product', 'if (n * m <= 1024) k<<<1, dim3(n, m)>>>(p);');
  silent('when another input caps it', 'k<<<1, std::min(n, m)>>>(p);');
  silent(
    'for a size from the occupancy API',
    'int g, b; cudaOccupancyMaxPotentialBlockSize(&g, &b, k); k<<<g, b>>>(p);',
  );
});

describe('may-be-zero', () => {
  const { fires, silent } = ruleTests('may-be-zero', { rules: { 'may-be-zero': 'info' } });
  fires(
    'for an empty input',
    'k<<<(n + 127) / 128, 128>>>(p);',
    '[(n + 127) / 128] Grid x is ⌈n/128⌉. It is 0, and the launch fails, when `n` is 0.',
  );
  fires('for a small input', 'if (n > 0) k<<<(n + 255) / 256 / 4, 256>>>(p);', /when `n` is below 769\.$/);
  fires('for the input that has no guard', 'if (n > 0) k<<<n * m, 32>>>(p);', /when `m` is 0\.$/);
  for (const guard of ['if (n <= 0) return;', 'if (n == 0) return;', 'if (!n) return;', 'n = std::max(n, 1);'])
    silent(`after ${guard}`, `${guard} k<<<(n + 127) / 128, 128>>>(p);`);
  fires(
    'for a product of run-time extents',
    'int all = 1; for (int i = 0; i < n; ++i) all *= m; k<<<(all + 255) / 256 / 4, 256>>>(p);',
    /when `all` is below 769\.$/,
  );
  silent('when one block is added', 'k<<<n / 128 + 1, 128>>>(p);');
  silent('by default', 'k<<<n, 128>>>(p);', { rules: {} });
});

describe('partial-warp', () => {
  const { fires, silent } = ruleTests('partial-warp');
  fires(
    'for 10 × 10',
    'k<<<1, dim3(10, 10)>>>(p);',
    '[dim3(10, 10)] Block 10 × 10 has 100 threads, no multiple of 32: its last warp leaves 28 of 32 lanes idle.',
  );
  silent('when the product is a multiple', 'k<<<1, dim3(8, 12)>>>(p);');
  silent('for one thread', 'k<<<1, 1>>>(p);');
  silent('for one of several sizes', 'k<<<1, n > 16 ? 64 : 16>>>(p);');
  silent(
    'for the cases of a switch on the size',
    'switch (n) { case 32: k<<<1, n>>>(p); break; case 16: k<<<1, n>>>(p); }',
  );
  silent('when the launch cannot start', 'k<<<1, 1025>>>(p);');
});

describe('unchecked-launch', () => {
  const declarations =
    '#define CHECK() assert(cudaPeekAtLastError() == cudaSuccess)\nstatic bool ok() { return !cudaGetLastError(); }';
  const { fires, silent } = ruleTests('unchecked-launch', { rules: { 'unchecked-launch': 'warning' }, declarations });
  fires(
    'when only a synchronisation follows',
    'k<<<1, 32>>>(p); cudaDeviceSynchronize();',
    /^\[<<<\] No `cudaGetLastError`/,
  );
  fires('when the check comes first', 'cudaGetLastError(); k<<<1, 32>>>(p);', /follows/);
  fires(
    'when the result of the API is dropped',
    'cudaLaunchKernel((void *)k, 1, 32, nullptr);',
    /`cudaLaunchKernel` is not used/,
  );
  for (const check of ['cudaGetLastError();', 'CHECK();', 'ok();'])
    silent(`before ${check}`, `k<<<1, 32>>>(p); ${check}`);
  silent('when the result of the API is used', 'if (cudaLaunchKernel((void *)k, 1, 32, nullptr)) return;');
  silent('by default', 'k<<<1, 32>>>(p);', { rules: {} });
});
