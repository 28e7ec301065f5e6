import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { version } from '../../package.json';
import { createProgram } from '../../server/src/cli/program';
import { cli, project, REPOSITORY } from './run';

describe('the command line', () => {
  it('prints its version and its help', () => {
    assert.deepEqual(cli(REPOSITORY, '--version'), { status: 0, stdout: `${version}\n`, stderr: '' });
    const { status, stdout } = cli(REPOSITORY, '--help');
    assert.equal(status, 0);
    for (const command of ['check', 'launches', 'profile', 'occupancy', 'gpus', 'explain', 'lsp'])
      assert.match(stdout, new RegExp(`^  ${command} `, 'm'));
  });

  it('has every flag in its manual', () => {
    const manual = readFileSync(path.join(REPOSITORY, 'docs', 'command-line.md'), 'utf8');
    const options = createProgram().commands.flatMap((command: Command) =>
      command.options.filter(({ hidden }) => !hidden),
    );
    assert.deepEqual(
      options.map(({ long }) => long).filter((flag) => !manual.includes(flag)),
      [],
    );
  });

  it('explains a rule', () => {
    const { status, stdout } = cli(REPOSITORY, 'explain block-threads');
    assert.equal(status, 0);
    assert.match(stdout, /^# .*block-threads[^]*<<</);
  });

  const refusals = {
    chekc: /Did you mean check/,
    'check --quiet --verbose': /cannot be used with/,
    'check --baseline a --write-baseline b': /cannot be used with/,
    'check --exclude=': /--exclude takes a pattern/,
    'launches missing.cu': /given to launches does not exist/,
    'launches --fix': /unknown option/,
    'profile missing.csv': /missing\.csv was not read: it does not exist/,
    'check --frob': /unknown option '--frob'/,
    'check --format xml': /text, json, sarif, github/,
    'check missing.cu --exit-zero': /"missing\.cu".* does not exist/,
    'check --gpu rtx4095': /GeForce RTX 4090/,
    'check --rule block-thread=off': /Unknown rule "block-thread"/,
    'check --rule block-threads=loud': /off\|hint\|info\|warning\|error/,
    'check -D 1=2': /-D takes NAME/,
    'check -p build': /"build".* does not exist/,
    'check --nvcc --nvcc-path bin/nvcc': /"bin\/nvcc".* does not exist/,
    'check --unsafe-fixes': /together with --fix/,
    'occupancy --threads 32': /--gpu/,
    'occupancy --gpu t4 --threads 1e3': /--threads must be a whole number/,
    'occupancy --batch --gpu t4': /cannot be used with/,
    'gpus nothing': /Unknown GPU "nothing"/,
    'gpus --from missing.txt': /Cannot read missing\.txt/,
    'gpus --from a.cu': /No GPU is listed in a\.cu/,
    'explain nothing': /The rules are block-threads/,
  };
  for (const [args, message] of Object.entries(refusals)) {
    it(`refuses ${args}`, () => {
      const { status, stdout, stderr } = cli(project({ 'a.cu': 'int x;\n' }), args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
      assert.doesNotMatch(stderr, /internal error/);
    });
  }

  it('names the line and the key of a broken setting', () => {
    const { status, stderr } = cli(project({ '.cuda-launch-lint.json': '{\n  "defines": 3\n}' }), 'check');
    assert.equal(status, 2);
    assert.match(stderr, /\.cuda-launch-lint\.json:2:.*defines/);
  });
});
