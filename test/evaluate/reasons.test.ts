import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';

const reasonAfter = async (lines: string) => {
  const [launch] = launchesOf(await check(`${lines}\n__global__ void k() {}\nvoid run() { k<<<1, BLOCK>>>(); }`));
  return launch!.configs[0]!.block[0].whyUnknown;
};

describe('the reason for an undeclared name', () => {
  it("names the first missing header that is not the system's", async () => {
    const includes = '#include <curand.h>\n#include <strings.h>\n#include <thrust/sort.h>';
    assert.equal(await reasonAfter(includes), '`BLOCK` is not declared in sight');
    assert.equal(
      await reasonAfter(`${includes}\n#include "cuda_sizes.h"`),
      '`BLOCK` is not declared in sight, and `cuda_sizes.h` was not found',
    );
  });

  it('names the condition of a skipped #define', async () => {
    assert.equal(
      await reasonAfter('#include "sizes.h"\n#ifdef GPU\n#define BLOCK 512\n#endif'),
      '`BLOCK` is defined in a branch that needs `defined(GPU)`',
    );
    assert.equal(
      await reasonAfter('#ifndef WIDE\n#else\n#if 1\n#define BLOCK 512\n#endif\n#endif'),
      '`BLOCK` is defined in a branch that needs `defined(WIDE)`',
    );
  });
});
