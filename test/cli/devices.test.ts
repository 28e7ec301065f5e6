import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CLI, cli, project, REPOSITORY } from './run';

const DUMPS = path.join(REPOSITORY, 'test', 'gpu', 'data', 'dumps');
const json = (cwd, args, options?) => JSON.parse(cli(cwd, `${args} --format json`, options).stdout);

describe('the occupancy command', () => {
  it('prints one occupancy object', () => {
    assert.deepEqual(json(REPOSITORY, 'occupancy --gpu 1080ti --threads 512 --registers 36'), {
      gpu: 'GeForce GTX 1080 Ti',
      activeBlocks: 3,
      activeWarps: 48,
      occupancy: 0.75,
      limitedBy: ['registers'],
      registers: 36,
    });
  });

  it('answers for each GPU that is named', () => {
    const args = 'occupancy --gpu t4 --gpu l4 --threads 1024';
    assert.deepEqual(
      json(REPOSITORY, args).map(({ gpu, occupancy }) => [gpu, occupancy]),
      [
        ['Tesla T4', 1],
        ['L4', 2 / 3],
      ],
    );
    assert.match(cli(REPOSITORY, args).stdout, /on Tesla T4\nOccupancy at most 100%.*on L4\nOccupancy at most 67%/s);
    assert.equal(cli(REPOSITORY, 'occupancy --gpu t5 --gpu l4').status, 2);
  });

  it('warns of a value that a later flag overrides', () => {
    const { stdout, stderr } = cli(REPOSITORY, 'occupancy --gpu t4 --gpu l4 --threads 32 --threads 64');
    assert.match(stdout, /^Blocks of 64 threads/);
    assert.equal(stderr, 'warning: --threads takes one value, so "64" replaces "32".\n');
    assert.equal(cli(REPOSITORY, 'occupancy --gpu t4 --format json --format json').stderr, '');
  });

  it('finds the best block size, or 0', () => {
    assert.equal(json(REPOSITORY, 'occupancy --gpu sm_86').threads, 768);
    assert.equal(json(REPOSITORY, 'occupancy --gpu sm_86 --static-shared 60000').threads, 0);
  });

  it('draws the curve and gives advice', () => {
    const { stdout } = cli(REPOSITORY, 'occupancy --gpu rtx3090 --threads 128 --registers 168');
    assert.equal(stdout, readFileSync(path.join(__dirname, 'snapshots', 'occupancy.txt'), 'utf8'));
  });

  it('says why a block does not fit', () => {
    assert.match(cli(REPOSITORY, 'occupancy --gpu a100 --threads 64 --dynamic-shared 60000').stdout, /needs an opt-in/);
  });

  it('answers every line of a batch, bad ones too', () => {
    const lines = [
      '\ufeff{"gpu": "t4", "threads": 256, "registers": null}',
      '',
      '[1]',
      '{"gpu": "t5", "threads": 1}',
      '{"gpu": "t4", "thread": 1}',
      '{"gpu": "t4", "threads": 1.5}',
      '{"gpu": "t4", "threads": 32, "maxThreads": 64}',
      '{"gpu": "t4", "maxThreads": 100}',
    ];
    const { status, stdout } = cli(REPOSITORY, 'occupancy --batch', { input: lines.join('\r\n') });
    const answers = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    assert.equal(status, 0);
    assert.deepEqual(
      answers.map((answer) => answer.activeBlocks ?? Object.keys(answer).join()),
      [4, ...Array(6).fill('error'), 16],
    );
  });

  it('answers a batch line before the next is sent', async () => {
    const child = spawn(process.execPath, [CLI, 'occupancy', '--batch']);
    child.stdin.write('{"gpu": "t4", "threads": 1024}\n');
    const [answer] = await once(child.stdout, 'data');
    child.stdin.end();
    assert.equal(JSON.parse(answer).activeBlocks, 1);
  });
});

describe('the gpus command', () => {
  it('prints the facts of a GPU', () => {
    const [{ limits, ...facts }] = json(REPOSITORY, 'gpus gtx1080ti');
    assert.deepEqual(facts, {
      name: 'GeForce GTX 1080 Ti',
      cc: '6.1',
      sms: 28,
      cudaCores: 3584,
      maxResidentThreads: 57344,
      memoryGB: 11,
      memoryBandwidthGBs: 484,
      peakFp32Tflops: 11.34,
    });
    assert.equal(limits.maxThreadsPerBlock, 1024);
  });

  it('compares GPUs', () => {
    assert.equal(
      cli(REPOSITORY, 'gpus gtx285 gtx470').stdout,
      readFileSync(path.join(__dirname, 'snapshots', 'gpus.txt'), 'utf8'),
    );
  });

  it('lists all GPUs, with those of the settings file first', () => {
    const folder = project({ '.cuda-launch-lint.json': '{"customGpus": [{"name": "Lab", "cc": "8.7", "sms": 4}]}' });
    const gpus = json(folder, 'gpus');
    assert.deepEqual([gpus.length, gpus[0].name, gpus[0].cudaCores], [162, 'Lab', 512]);
  });

  it('reads every listing as PowerShell saves it', () => {
    const expected = JSON.parse(readFileSync(path.join(DUMPS, 'expected.json'), 'utf8'));
    for (const [file, devices] of Object.entries(expected)) {
      const text = readFileSync(path.join(DUMPS, file), 'utf8').replaceAll('\n', '\r\n');
      const gpus = json(project({ [file]: Buffer.from(`\ufeff${text}`, 'utf16le') }), `gpus --from ${file}`);
      assert.deepEqual(
        gpus.map(({ name, cc, sms }) => ({ name, cc, sms })),
        devices,
      );
    }
  });

  it('reads several listings', () => {
    const folder = project({
      'a.csv': 'name, compute_cap\nTesla T4, 7.5\n',
      'b.csv': 'name, compute_cap\nNVIDIA L4, 8.9\n',
    });
    assert.deepEqual(
      json(folder, 'gpus --from a.csv --from b.csv').map(({ cc }) => cc),
      ['7.5', '8.9'],
    );
  });

  it('prints the setting for a device that differs from the table', () => {
    const input = readFileSync(path.join(DUMPS, 'devicequery-jetson-orin.txt'));
    assert.match(
      cli(REPOSITORY, 'gpus --from -', { input }).stdout,
      /customGpus.*\n\{"name":"Orin","cc":"8\.7","sms":4,/,
    );
  });
});
