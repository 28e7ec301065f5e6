import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { compare, launchOfTrial } from '../../hardware/compare';
import { edgeTrials } from '../../hardware/edge-trials';
import { judge } from '../../hardware/examples/judge';
import { lint, writeTrials } from '../../hardware/steps';
import { findArchitecture } from '../../server/src/gpu/table';
import { project, REPOSITORY } from '../cli/run';
import { requireTool } from '../support/tools';

describe('the proof on hardware', () => {
  it('compares verdicts and occupancy', () => {
    const legal = {
      configs: [{ occupancy: [{ activeBlocks: 4 }] }],
      diagnostics: [{ code: 'partial-warp', severity: 'hint' }],
    };
    const illegal = { configs: [], diagnostics: [{ code: 'block-threads', severity: 'error' }] };
    const ran = { error: 'cudaSuccess', activeBlocks: 4 };
    const failed = { error: 'cudaErrorInvalidValue', activeBlocks: 0 };
    const cases = [
      ['both run', legal, ran, true],
      ['both fail', illegal, failed, true],
      ['a false error', illegal, ran, false],
      ['a missed error', legal, failed, false],
      ['another occupancy', legal, { ...ran, activeBlocks: 3 }, false],
      ['not linted', undefined, ran, false],
      ['not run', legal, undefined, false],
    ];
    const comparisons = compare(
      cases.map(([title]) => ({ title })),
      cases.flatMap(([, launch], index) => (launch ? { ...launch, kernel: `(void*)kernel${index}` } : [])),
      cases.flatMap(([, , observation], trial) => (observation ? { ...observation, trial } : [])),
    );
    assert.deepEqual(
      comparisons.map(({ title, agrees }) => [title, agrees]),
      cases.map(([title, , , agrees]) => [title, agrees]),
    );
  });

  it('holds an example to its fate, and to the names that we tell', () => {
    const cpp = { title: '', file: 'example.cu', source: '' };
    const python = { ...cpp, file: 'example.py' };
    const error = { code: 'cluster', severity: 'error', message: 'It raises `CUDAError`.' };
    const clean = { refusal: '', later: '', invalidAccess: false };
    const refused = (refusal) => ({ ...clean, refusal });
    const overrun = { ...cpp, fate: 'makes an invalid access' };
    const cases = [
      ['both run', cpp, [], clean, true],
      ['both fail', cpp, [error], refused('cudaErrorInvalidClusterSize'), true],
      ['an error that the page lacks', cpp, [error], refused('cudaErrorInvalidValue'), false],
      ['a false error', cpp, [error], clean, false],
      ['a missed error', python, [], refused('TypeError: no'), false],
      ['the named exception', python, [error], refused('CUDAError: no'), true],
      ['another exception', python, [error], refused('IndexError: no'), false],
      ['an overrun that is seen', overrun, [], { ...clean, invalidAccess: true }, true],
      ['an overrun that is not', overrun, [], clean, false],
    ];
    assert.deepEqual(
      cases.map(([title, example, diagnostics, outcome]) => [title, judge(example, [{ diagnostics }], outcome).agrees]),
      cases.map(([title, , , , agrees]) => [title, agrees]),
    );
  });

  describe('with nvcc', () => {
    before(function () {
      requireTool(this, 'nvcc');
    });

    it('compiles, and skips with a reason where no GPU is visible', () => {
      const env = { ...process.env, CUDA_VISIBLE_DEVICES: '-1' };
      const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'hardware/prove.ts'], {
        cwd: REPOSITORY,
        env,
        encoding: 'utf8',
      });
      assert.equal(status, 0, stderr);
      assert.match(stdout, /^Compiled \d+ trials for sm_90\.\nSkipped: there is no GPU .*\(.+\)/);
    });

    it('has trials that the linter puts on the intended side of each limit', async () => {
      const folder = project();
      const trials = edgeTrials(findArchitecture('9.0'), 114);
      writeTrials(folder, { name: 'Local', cc: '9.0', sms: 114 }, trials);
      const launches = await lint(folder);
      const isLegal = (index) =>
        launchOfTrial(launches, index)?.diagnostics.every(({ severity }) => severity !== 'error');
      assert.deepEqual(
        trials.map(({ title }, index) => [title, isLegal(index)]),
        trials.map(({ title, legal }) => [title, legal]),
      );
    });
  });
});
