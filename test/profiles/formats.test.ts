import assert from 'node:assert/strict';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { numberOf } from '../../server/src/profiles/formats/figures';
import { kernelNameOf } from '../../server/src/profiles/kernel-name';
import { readProfile } from '../../server/src/profiles/read';
import { makeFolder } from '../support/folders';

const read = (content: string | Uint8Array) =>
  readProfile(path.join(makeFolder({ profile: content }), 'profile'), { shownAs: 'p' });

/** Each kernel as: name, grid, block, registers, static and dynamic bytes, microseconds, runs, occupancy. */
async function summary(content: string | Uint8Array): Promise<string[]> {
  return (await read(content)).kernels.map((runs) =>
    [
      ...[runs.kernel, runs.grid, runs.block, runs.registers, runs.staticShared, runs.dynamicShared],
      ...[runs.microseconds, runs.count, runs.achievedOccupancy],
    ]
      .map((figure) => figure ?? '-')
      .join(' '),
  );
}

const NVPROF_HEADING =
  '   Start  Duration     Grid Size   Block Size   Regs*    SSMem*    DSMem*   Size  Throughput         Device   Context  Stream  Name';
const nvprofRow = (time: string, shared: string, name: string) =>
  `10.500ms  ${time}    (40 2 1)    (32 4 1)      24  ${shared}      -           -  Tesla K80 (0)         1       7  ${name}`;
const NVPROF_CSV_HEADING =
  '"Start","Duration","Grid X","Grid Y","Grid Z","Block X","Block Y","Block Z","Registers Per Thread","Static SMem","Dynamic SMem","Device","Name"';

const NSYS_TABLE = `
 Start (ns)  Duration (ns)  CorrId   GrdX   GrdY  GrdZ  BlkX   BlkY  BlkZ  Reg/Trd  StcSMem (MB)  DymSMem (MB)  Bytes (MB)      Device              Name
 ----------  -------------  ------  ------  ----  ----  -----  ----  ----  -------  ------------  ------------  ----------  ---------------  ----------------------
  1,000,000          9,000       7                                                                                   4.000  NVIDIA A10 (0)   [CUDA memcpy HtoD]
  2,000,000      1,250,500       8  65,536     1     1  1,024     1     1       40         0.004         0.000              NVIDIA A10 (0)   void blur<(int)3, flo…
  3,000,000          2,000       9       1     1     1     32     1     1       16         0.000         0.049              NVIDIA A10 (0)   a_name_that_is_far_to…
`;

const ncuText = (heading: string, ...metrics: string[]) =>
  [
    '[77] app@127.0.0.1',
    `  ${heading}`,
    '    Section: Launch Statistics',
    ...metrics.map((line) => `    ${line}`),
  ].join('\n');
const NCU_LAUNCH = 'blur(float *, int) (8, 4, 1)x(16, 16, 1), Context 1, Stream 7, Device 0, CC 8.9';
const NCU_COLUMNS = '"ID","Kernel Name","Block Size","Grid Size","CC"';
const ncuCells = (id: number) => `"${id}","blur(float *, int)","(128, 1, 1)","(9, 1, 1)","9.0"`;

const kernelEvent = (name: string, dur: number, more = {}) => ({
  ...{ ph: 'X', cat: 'kernel', name, dur },
  args: { grid: [6, 1, 1], block: [64, 1, 1], 'registers per thread': 20, 'shared memory': 512, device: 0, ...more },
});
const TRACE = JSON.stringify({
  deviceProperties: [{ id: 0, name: 'NVIDIA L4' }],
  traceEvents: [
    { ph: 'X', cat: 'cpu_op', name: 'launcher', dur: 900, args: { grid: [1, 1, 1], block: [1, 1, 1] } },
    kernelEvent('void fill<float>(float*)', 2.5, { 'est. achieved occupancy %': 40 }),
    kernelEvent('void fill<float>(float*)', 3.5, { 'est. achieved occupancy %': 50 }),
    { ...kernelEvent('old(int)', 7), cat: 'Kernel' },
  ],
});

const SHAPES: Record<string, [string, ...string[]]> = {
  "nvprof's table, with copies and the program's output": [
    [
      'result (1 2 3), all is well',
      NVPROF_HEADING,
      '1.0000ms  2.0000us           -           -       -         -         -  4.0KB  1.0GB/s  Tesla K80 (0)         1       7  [CUDA memset]',
      nvprofRow('1.5000ms', '1.5000KB      256B', 'blur(float*, int) [11]'),
      nvprofRow('500.00us', '1.5000KB  2.0000KB', 'blur(float*, int) [12]'),
      'Regs: Number of registers used per CUDA thread.',
    ].join('\n'),
    'blur 40,2,1 32,4,1 24 1536 2048 1000 2 -',
  ],
  "a very old nvprof's decimal KB, and a mangled name": [
    `${NVPROF_HEADING}\n${nvprofRow('960ns', '8.1920KB        0B', '_ZN2fx4blurILi3EEEvPf [5]')}`,
    'blur 40,2,1 32,4,1 24 8192 0 0.96 1 -',
  ],
  "nvprof's CSV, in the units of its second row": [
    `${NVPROF_CSV_HEADING}\ns,us,,,,,,,,KB,B,,\n0.1,7.5,,,,,,,,,,"K80 (0)","[CUDA memcpy HtoD]"\n0.2,12.25,5,1,1,64,2,1,30,3.000000,128,"K80 (0)","blur(float*, int) [9]"`,
    'blur 5,1,1 64,2,1 30 3072 128 12.25 1 -',
  ],
  "Nsight Systems' table, with separators and cut names": [
    NSYS_TABLE,
    'blur 65536,1,1 1024,1,1 40 4000 0 1250.5 1 -',
    'a_name_that_is_far_to… 1,1,1 32,1,1 16 0 49000 2 1 -',
  ],
  "Nsight Systems' older CSV, in bytes and with None": [
    [
      'Processing [report.sqlite] with [gputrace.py]...',
      'Start(sec),Duration(nsec),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem,DymSMem,Bytes,Device,Name',
      '0.1,800,3,None,None,None,None,None,None,None,None,None,4096,A10 (0),[CUDA memcpy HtoD]',
      'the program says "hello, world',
      '0.2,4500,4,10,1,1,96,1,1,18,1296,64,None,A10 (0),"blur(float*, int)"',
    ].join('\n'),
    'blur 10,1,1 96,1,1 18 1296 64 4.5 1 -',
  ],
  "Nsight Compute's text, without the driver's shared memory": [
    ncuText(
      NCU_LAUNCH,
      'Duration                           usecond        19,38',
      'Grid Size                                         1.024',
      'Registers Per Thread       register/thread           40',
      'Shared Memory Configuration Size     Kbyte        65,54',
      'Driver Shared Memory Per Block Kbyte/block         1,02',
      'Dynamic Shared Memory Per Block byte/block          512',
      'Static Shared Memory Per Block Kbyte/block         1,30',
      'Theoretical Occupancy                    %          100',
      'Achieved Occupancy                       %        61,50',
    ),
    'blur 8,4,1 16,16,1 40 1300 512 19.38 1 0.615',
  ],
  "an old Nsight Compute's date in place of sizes, and absent sections": [
    ncuText('blur(float*, int), 2020-Mar-04 10:11:12, Context 1, Stream 7', 'Duration      second     1.25'),
    'blur - - - - - 1250000 1 -',
  ],
  "Nsight Compute's summary of several runs": [
    ncuText(
      'blur(float *, int) (8, 4, 1)x(16, 16, 1), Device 0, CC 8.9, Invocations 12',
      'Metric Name           Metric Unit  Minimum  Maximum  Average',
      'Duration                       us    10.00    30.00    12.50',
      'Registers Per Thread register/thread 32.00    32.00    32.00',
    ),
    'blur 8,4,1 16,16,1 32 - - 12.5 12 -',
  ],
  "Nsight Compute's details as CSV, with advice": [
    [
      '==PROF== Disconnected from process 77',
      `${NCU_COLUMNS},"Section Name","Metric Name","Metric Unit","Metric Value","Rule Name","Rule Description"`,
      `${ncuCells(0)},"Speed","Duration","ns","23 982 976",`,
      `${ncuCells(0)},"Launch","Block Size","","128",`,
      `${ncuCells(0)},"Speed","","","","Bottleneck","Too small a grid, it says."`,
      `${ncuCells(1)},"Speed","Duration","ns","17,024",`,
      `${ncuCells(1)},"Launch","Registers Per Thread","register/thread","26",`,
    ].join('\n'),
    'blur 9,1,1 128,1,1 26 - - 12000 2 -',
  ],
  "Nsight Compute's raw page": [
    [
      `${NCU_COLUMNS},"gpu__time_duration.sum","launch__registers_per_thread","launch__shared_mem_per_block_dynamic","launch__shared_mem_per_block_static","sm__warps_active.avg.pct_of_peak_sustained_active"`,
      '"","","","","","ms","register/thread","Kbyte/block","byte/block","%"',
      `${ncuCells(0)},"1,002.5","26","4.10","16","33.25"`,
    ].join('\n'),
    'blur 9,1,1 128,1,1 26 16 4100 1002500 1 0.3325',
  ],
  "PyTorch's trace": [TRACE, 'fill 6,1,1 64,1,1 20 - - 3 2 0.45', 'old 6,1,1 64,1,1 20 - - 7 1 -'],
};

describe('reading a profile', () => {
  for (const [title, [text, ...expected]] of Object.entries(SHAPES)) {
    it(`reads ${title}, however it is saved`, async () => {
      const crlf = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;
      for (const saved of [text, crlf, Buffer.from(crlf, 'utf16le'), gzipSync(text)]) {
        assert.deepEqual(await summary(saved), expected);
      }
    });
  }

  it("keeps PyTorch's shared bytes as one sum, and names the GPU", async () => {
    const { profiler, kernels } = await read(TRACE);
    assert.deepEqual([profiler, kernels[0].totalShared, kernels[0].device], ['PyTorch', 512, 'NVIDIA L4']);
  });

  it('reads CSV whose heading a spreadsheet has saved without quotes', async () => {
    const [text, expected] = SHAPES["nvprof's CSV, in the units of its second row"];
    assert.deepEqual(await summary(text.replace(/.*/, (heading) => heading.replaceAll('"', ''))), [expected]);
    const details = 'ID,Host Name,Kernel Name,Metric Name,Metric Unit,Metric Value\n0,box,blur(),Duration,us,4';
    assert.deepEqual(await summary(details), ['blur - - - - - 4 1 -']);
  });

  it("reads a report within a log's prefixes and colours, and nothing of the output after it", async () => {
    const report = ['  blur(int) (9, 1, 1)x(32, 1, 1), Context 1, Stream 7', '    Duration   us   4', 'Duration ms 12'];
    for (const prefixOf of [() => '', () => '\x1b[0m', (line: number) => `10:00:0${line} `]) {
      const log = [...report, ...report].map((text, line) => `${prefixOf(line)}${text}\n`);
      assert.deepEqual(await summary(log.join('')), ['blur 9,1,1 32,1,1 - - - 4 2 -']);
    }
  });

  it('reads a trace with words that JSON lacks, wherever a chunk ends', async () => {
    const event = JSON.stringify(kernelEvent('blur', 2)).replace('{', '{"a": N/A, "b": inf,"c": -nan\n,');
    const events = Array.from({ length: 30_000 }, (_, index) => event + ' '.repeat(index % 7));
    assert.deepEqual(await summary(`{"traceEvents": [${events.join()}]}`), ['blur 6,1,1 64,1,1 20 - - 2 30000 -']);
  });

  it('warns of a text that stops within a name or a number', async () => {
    const text = `${NVPROF_HEADING}\n${nvprofRow('2.0000us', '0B  0B', 'blur_rows(int) [1]')}`;
    assert.deepEqual((await read(text)).warnings, []);
    assert.match((await read(text.slice(0, text.indexOf('_rows')))).warnings.join(), /ends within a line/);
  });

  it('joins lines and events that lie across chunks', async () => {
    const rows = Array<string>(5000).fill(nvprofRow('2.0000us', '0B  0B', 'größe(int) [1]'));
    assert.deepEqual(await summary([NVPROF_HEADING, ...rows].join('\n')), ['größe 40,2,1 32,4,1 24 0 0 2 5000 -']);
    const traceEvents = Array(10_000).fill(kernelEvent('größe', 2));
    assert.deepEqual(await summary(JSON.stringify({ traceEvents })), ['größe 6,1,1 64,1,1 20 - - 2 10000 -']);
  });

  it('keeps a bounded number of sizes, and says what it left out', async () => {
    const rows = Array.from({ length: 100_002 }, (_, index) => `1,1,${index + 1},1,1,1,1,1,k`);
    const { kernels, warnings } = await read(
      ['Duration,CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Name', ...rows].join('\n'),
    );
    assert.equal(kernels.length, 100_000);
    assert.match(warnings.join(), /leaves out 2 runs/);
  });

  it('warns of a profile with no kernel', async () => {
    for (const text of [NVPROF_HEADING, '{"traceEvents": []}']) {
      assert.deepEqual((await read(text)).warnings, ['The profile p holds no run of a kernel.']);
    }
  });

  it('lists the commands that write known formats', async () => {
    await assert.rejects(read(''), /it is empty.*nvprof/s);
    await assert.rejects(read('Hello\n==ERROR== ERR_NVGPUCTRPERM\n'), /the profiler said: ==ERROR== ERR_NVGPUCTRPERM/);
    for (const content of [
      'Time(%)  Calls  Name\n',
      '{"a": 1}',
      'CorrId;GrdX;GrdY\n1;2;3',
      Buffer.from([0, 1, 2, 255, 254]),
    ]) {
      await assert.rejects(read(content), /format is unknown.*nvprof.*nsys stats.*ncu.*export_chrome_trace/s);
    }
  });

  it('refuses what is damaged or missing, with the cause', async () => {
    await assert.rejects(read(TRACE.slice(0, -30)), /p was not read: it ends in the middle of its JSON/);
    await assert.rejects(read(TRACE.replace('"dur":7', '"dur":?')), /its JSON is damaged/);
    await assert.rejects(read(gzipSync(TRACE).subarray(0, 60)), /gzip data is damaged/);
    await assert.rejects(readProfile(path.join(makeFolder(), 'gone')), /does not exist/);
    await assert.rejects(readProfile(makeFolder()), /not a regular file/);
  });

  it('reads numbers in any locale', () => {
    const cells = ['4,096', '19,38', '0,125', '1.234,5', '1,234.5', '23\u00a0982\u00a0976', '1.024', 'n/a', ''];
    assert.deepEqual(
      cells.map((cell) => numberOf(cell)),
      [4096, 19.38, 0.125, 1234.5, 1234.5, 23982976, 1.024, null, null],
    );
  });

  const NAMES = [
    'void at::(anonymous namespace)::blur<4, at::op(int)::{lambda(float)#1}>(int, float*)',
    'void <unnamed>::blur<(bool)1, std::array<char *, (unsigned long)2>>(T2)',
    'forward pass/blur(float *)',
    '_Z4blurPfi',
    'cudapy::__main__::blur$241(Array<float, int=1, C, mutable, aligned>)',
    '_ZN6cudapy8__main__8blur$241E5ArrayIfLi1E1C7mutable7alignedE',
    'cudapy::__main__::blur[abi:v1,cw51cXTLSUwv1sDUaKthqaNgqg](Array<float, 1, C, mutable, aligned>)',
    '_ZN8__main__4blurB2v1B8cw51cXTLE5ArrayIfLi1E1C7mutable7alignedE',
  ];
  for (const name of NAMES) it(`finds the function in ${name}`, () => assert.equal(kernelNameOf(name).bare, 'blur'));
});
