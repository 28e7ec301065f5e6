import assert from 'node:assert/strict';
import fc from 'fast-check';
import { demangle } from '../../server/src/compiler/demangle';
import { CompiledKernels } from '../../server/src/compiler/match';
import { readPtxas } from '../../server/src/compiler/ptxas';

/** As nvcc 13.0 wrote them. The readings agree with GNU c++filt; `?` is a part with no plain spelling. */
const SYMBOLS = {
  plain: 'plain<>(…)',
  _Z2stPfPKfm1PPKS2_: 'st<>(float*, float const*, unsigned long, P, P const*)',
  _ZN2ns33_GLOBAL__N__d9af4f84_4_m_cu_plain4anonEi: 'ns::anon<>(int)',
  _ZN2ns2in4tileILi256EfEEvPT0_PKS2_NS0_1QEPS6_:
    'ns::in::tile<256, float>(float*, float const*, ns::in::Q, ns::in::Q*)',
  _Z4valsIL4Mode1EL1K1ELb1ELin3ELm7ELc97EEvv: 'vals<1, 1, 1, -3, 7, 97>()',
  _Z1hI6__halfEvPT_P7__half26float4PFviEPA4_iPVi: 'h<__half>(__half*, __half2*, float4, ?, ?, int volatile*)',
  _Z2ttI4TileEvv: 'tt<Tile>()',
  _Z2enILi2EvEvi: 'en<2, void>(int)',
  _Z3lamIZ2govEUliE_EvT_: 'lam<?>(?)',
  _Z2fpIXadL_Z1ffEEEvPf: 'fp<?>(float*)',
  _Z4exprILi2EEv4TileIfXmlT_Li2EEEPAT__f: 'expr<2>(…)',
  _Z3depI4TileIiLi2EEEvPNT_4typeES0_IS2_Li3EE: 'dep<Tile<int, 2>>(?, Tile<Tile<int, 2>, 3>)',
  _Z4packIJifEEvDpT_: 'pack<int, float>(…)',
  _Z4packIJEEvDpT_: 'pack<>(…)',
  __nv_static_25__d9af4f84_4_m_cu_5a1b2c3d__Z2stPf: 'st<>(float*)',
};

const usage = (symbol, registers) => ({ symbol, registers });
const kernel = (name, templateArguments = [], parameterTypes = undefined) => ({
  path: name.split('::'),
  templateArguments,
  parameterTypes: parameterTypes ?? [],
  overloaded: parameterTypes !== undefined,
});

describe('mangled names', () => {
  for (const [symbol, expected] of Object.entries(SYMBOLS)) {
    it(`reads ${symbol}`, () => {
      const { path, templateArguments, parameterTypes } = demangle(symbol);
      const list = (parts) => parts?.map((part) => part ?? '?').join(', ') ?? '…';
      assert.equal(`${path.join('::')}<${list(templateArguments)}>(${list(parameterTypes)})`, expected);
    });
  }

  it('survives any damage to a name', () => {
    const damage = fc.tuple(
      fc.constantFrom(...Object.keys(SYMBOLS)),
      fc.nat(50),
      fc.nat(4),
      fc.stringMatching(/^[A-Z\d_a-z]{0,4}$/),
    );
    const property = fc.property(damage, ([symbol, at, cut, insert]) =>
      Array.isArray(demangle(symbol.slice(0, at) + insert + symbol.slice(at + cut)).path),
    );
    fc.assert(property, { seed: 1, numRuns: 3000 });
    assert.equal(demangle(`_Z1k${'P'.repeat(100_000)}`).parameterTypes, undefined);
  });
});

describe('matching a kernel', () => {
  const symbols = [
    '_Z1kILi128EfEvv',
    '_Z1kILi128EdEvv',
    '_Z1oPf',
    '_Z1oPKd',
    '_ZN2ns1oEv',
    'c',
    '_Z3oneILi4EEvv',
    '_Z3lamIZ2govEUliE_EvT_',
  ];
  const compiled = new CompiledKernels(symbols.map(usage));
  const symbolOf = (...description) => compiled.find(kernel(...description))?.symbol;

  it('tells instantiations, overloads and namespaces apart', () => {
    assert.equal(symbolOf('k', ['128', 'double']), '_Z1kILi128EdEvv');
    assert.equal(symbolOf('o', [], ['double const *']), '_Z1oPKd');
    assert.equal(symbolOf('ns::o'), '_ZN2ns1oEv');
    assert.equal(symbolOf('ns::c'), 'c');
    assert.equal(symbolOf('lam', [null]), '_Z3lamIZ2govEUliE_EvT_');
  });

  it('gives nothing where no single name fits', () => {
    assert.equal(symbolOf('k', ['64', 'float']), undefined);
    assert.equal(symbolOf('k', ['128', null]), undefined);
    assert.equal(symbolOf('o', [], [null]), undefined);
    assert.equal(symbolOf('other::k', ['128', 'float']), undefined);
    assert.equal(symbolOf('one', [null]), undefined);
  });
});

describe('the output of ptxas', () => {
  it('gives each kernel its own figures, and none to a device function', () => {
    const output = `ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z1av' for 'sm_86'
ptxas info    : Function properties for _Z1av
    24 bytes stack frame, 20 bytes spill stores, 16 bytes spill loads
ptxas info    : Used 64 registers, used 2 barriers, 24 bytes cumulative stack size, 1024 bytes smem, 368 bytes cmem[0]
ptxas info    : Function properties for _Z6helperv
    0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads
ptxas info    : Compiling entry function 'b' for 'sm_86'
ptxas info    : Function properties for b
    0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 4 registers, used 0 barriers`;
    assert.deepEqual(readPtxas(output.replaceAll('\n', '\r\n')), [
      { symbol: '_Z1av', registers: 64, staticShared: 1024, spillStores: 20, spillLoads: 16, barriers: 2 },
      { symbol: 'b', registers: 4, staticShared: 0, spillStores: 0, spillLoads: 0, barriers: 0 },
    ]);
  });
});
