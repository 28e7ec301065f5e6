import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { makeFolder, needPosix } from '../support/folders';
import { requireTool } from '../support/tools';
import { copyWorkingTree, ROOT, userEnv } from './support';

interface Action {
  inputs: Record<string, { default?: string }>;
  runs: { steps: { run: string; env?: Record<string, string> }[] };
}

const actionText = readFileSync(path.join(ROOT, 'action.yml'), 'utf8');
const action = load(actionText) as Action;

describe('the GitHub action', () => {
  it("passes actionlint in the manual's workflows", function () {
    requireTool(this, 'actionlint');
    const manual = readFileSync(path.join(ROOT, 'docs/ci.md'), 'utf8').replace(/OWNER\S+/g, './action');
    const blocks = [...manual.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
    const [workflow, steps] = blocks.filter((text) => text.includes('./action'));
    const folder = makeFolder({
      'action/action.yml': actionText,
      '.github/workflows/lint.yml': workflow + steps.replace(/^(?=.)/gm, '      '),
    });
    execFileSync('git', ['init', '--quiet'], { cwd: folder });
    const { status, stdout, stderr } = spawnSync('actionlint', { cwd: folder, encoding: 'utf8' });
    assert.equal(status, 0, stdout + stderr);
  });

  it('passes ShellCheck, which actionlint does not run on an action', function () {
    requireTool(this, 'shellcheck');
    for (const { run: input } of action.runs.steps) {
      const flags = ['--shell=bash', '--exclude=SC2164', '-'];
      const { status, stdout } = spawnSync('shellcheck', flags, { input, encoding: 'utf8' });
      assert.equal(status, 0, stdout);
    }
  });

  describe('run step by step', () => {
    const launch = (block: number) =>
      `__global__ void k${block}() {}\nvoid run${block}() { k${block}<<<1, ${block}>>>(); }\n`;
    let [checkout, temporary, workspace] = ['', '', ''];
    before(function () {
      needPosix(this);
      temporary = makeFolder({ path: '' });
      checkout = copyWorkingTree(path.join(temporary, 'the action'));
      workspace = makeFolder({ 'my src/bad.cu': launch(2048), 'odd/odd.cu': launch(100) });
    });

    /** As a runner does: it stops at the first step that fails. */
    function runAction(inputs: Record<string, string> = {}) {
      const expand = (text: string) =>
        text.replace(/\$\{\{ inputs\.(\S+) \}\}/g, (_, name) => inputs[name] ?? action.inputs[name].default ?? '');
      const [script, added] = [path.join(temporary, 'step.sh'), path.join(temporary, 'path')];
      let result: ReturnType<typeof spawnSync> & { stdout: string };
      for (const step of action.runs.steps) {
        writeFileSync(script, expand(step.run));
        const env = {
          ...userEnv,
          ...{ GITHUB_ACTION_PATH: checkout, RUNNER_TEMP: temporary, GITHUB_PATH: added },
          ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expand(value)])),
          PATH: readFileSync(added, 'utf8').replaceAll('\n', path.delimiter) + userEnv.PATH,
        };
        const flags = ['--noprofile', '--norc', '-eo', 'pipefail', script];
        result = spawnSync('bash', flags, { cwd: workspace, env, encoding: 'utf8' });
        if (result.status !== 0) break;
      }
      return result;
    }

    it('builds from a fresh checkout, annotates a fault and fails', () => {
      const { status, stdout, stderr } = runAction();
      assert.match(stdout, /^::error file=my src\/bad\.cu,line=2,/m, String(stderr));
      assert.equal(status, 1);
    });

    it('takes its inputs', () => {
      assert.equal(runAction({ paths: 'odd\n' }).status, 0);
      assert.equal(runAction({ paths: 'odd', 'fail-on': 'hint' }).status, 1);
      assert.equal(runAction({ args: '--exclude bad.*\n  --quiet' }).status, 0);
      const inputs = { paths: 'odd\nmy src', gpu: 'RTX 4090\nT4', 'fail-on': 'never', 'sarif-file': 'out/a.sarif' };
      assert.equal(runAction(inputs).status, 0);
      const [finding] = JSON.parse(readFileSync(path.join(workspace, 'out/a.sarif'), 'utf8')).runs[0].results;
      assert.deepEqual(finding.properties.gpus, ['GeForce RTX 4090', 'Tesla T4']);
      assert.equal(runAction({ args: '--write-baseline old.json' }).status, 0);
      assert.equal(runAction({ baseline: 'old.json' }).status, 0);
    });

    it('keeps its inputs as text', () => {
      for (const name of ['paths', 'gpu', 'fail-on', 'baseline', 'args']) {
        assert.equal(runAction({ [name]: '$(touch ran)"; touch ran; "' }).status, 2, name);
      }
      assert.ok(!existsSync(path.join(workspace, 'ran')));
    });
  });
});
