import assert from 'node:assert/strict';
import { check, launchesOf } from '../support/check';

const reasonAfter = (lines: string, block = 'BLOCK') => {
  const [launch] = launchesOf(check(`${lines}\n__global__ void k() {}\nvoid run() { k<<<1, ${block}>>>(); }`));
  return launch!.configs[0]!.block[0].whyUnknown;
};

describe('the reason for an undeclared name', () => {
  it("names a missing header that is not the system's", () => {
    const includes = '#include <curand.h>\n#include <strings.h>\n#include <thrust/sort.h>';
    assert.equal(reasonAfter(includes), '`BLOCK` is not declared in sight');
    assert.equal(
      reasonAfter(`${includes}\n#include "cuda_sizes.h"`),
      '`BLOCK` is not declared in sight, and `cuda_sizes.h` was not found',
    );
  });

  it('blames one of several missing headers only if it is named like the namespace', () => {
    const includes = '#include "log.h"\n#include <tiles/sizes.h>\n#include "log.h"';
    assert.equal(
      reasonAfter(includes),
      '`BLOCK` is not declared in sight, and 2 headers, such as `log.h`, were not found',
    );
    assert.equal(
      reasonAfter(includes, 'tiles::side'),
      '`tiles::side` is not declared in sight, and `tiles/sizes.h` was not found',
    );
  });

  it('is the type where a template is in sight and its specialisation is not decided', () => {
    const traits = `template <class T> struct Tile { static const int side = 8; };
      template <> struct Tile<float> { static const int side = 16; };`;
    assert.equal(reasonAfter(traits, 'Tile<real>::side'), '`Tile<real>::side` is a member of a type that is not known');
  });

  it('names the condition of a skipped #define', () => {
    assert.equal(
      reasonAfter('#include "sizes.h"\n#ifdef GPU\n#define BLOCK 512\n#endif'),
      '`BLOCK` is defined in a branch that needs `defined(GPU)`',
    );
    assert.equal(
      reasonAfter('#ifndef WIDE\n#else\n#if 1\n#define BLOCK 512\n#endif\n#endif'),
      '`BLOCK` is defined in a branch that needs `defined(WIDE)`',
    );
  });
});

describe('the name of an unknown element', () => {
  it('is spelled as the program spells it', () => {
    const code = `__global__ void k() {}
      void run(const std::vector<dim3> &blocks, std::array<int, 2> sides) { k<<<sides[1], blocks[0].x>>>(); }`;
    const [{ grid, block }] = launchesOf(check(code))[0].configs;
    assert.deepEqual([grid[0].formula, block[0].formula], ['sides[1]', 'blocks[0].x']);
  });
});
