import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import Ajv from 'ajv';
import { SCHEMA_PATH, settingsJsonSchema } from '../../schemas/generate';
import { detectGpus } from '../../server/src/workspace/detect';
import { readEditorSettings, SETTINGS_FILE } from '../../server/src/workspace/settings';
import { makeFolder, needPosix } from '../support/folders';
import { inRoot } from '../support/memory-disk';
import { inMemory } from './support';

const configured = (text, settings = {}) => inMemory({ [SETTINGS_FILE]: text }, settings).workspace.configuration;
const messages = (problems) => problems.map(({ message }) => message.replace(SETTINGS_FILE, ''));
const targetNames = ({ targets }) => targets.map(({ name }) => name);

describe('the settings file', () => {
  const text = '\uFEFF{\r\n// ours\r\n"gpu": ["sm_80", "8.0", "sm_90",], /* wide */ "defines": ["WIDTH=48"],\r\n}';

  for (const encoding of ['utf8', 'utf16le']) {
    it(`may have a mark, comments and trailing commas, in ${encoding}`, () => {
      const configuration = configured(Buffer.from(text, encoding));
      assert.deepEqual(configuration.problems, []);
      assert.deepEqual(targetNames(configuration), ['sm_80', 'sm_90']);
      assert.deepEqual(configuration.settings.defines, ['WIDTH=48']);
    });
  }

  it('may be empty', () => assert.deepEqual(configured('// nothing yet\n').problems, []));

  for (const [mistake, expected] of [
    ['"gpus": "A100"', /^:2:1: "gpus" is unknown. Did you mean "gpu"\?$/],
    ['"gpu": 86', /^:2:1: "gpu" must be a name or a list of names.$/],
    ['"gpu": ["A100",\n"RTX 4095"]', /^:3:1: "gpu": Unknown GPU "RTX 4095". The nearest names are .*4090/],
    ['"defines": {"WIDTH": 48}', /^:2:1: "defines" must be a list such as \["WIDTH=48"\].$/],
    ['"defines": ["A",\n"-DB"]', /^:3:1: "defines\[1\]" must be NAME or NAME=VALUE.$/],
    ['"rules": {\n"block-thread": "off"}', /^:3:1: "rules.block-thread" is unknown. Did you mean "block-threads"\?$/],
    ['"rules": {\n"zero-dim": "warn"}', /^:3:1: "rules.zero-dim" must be one of off, hint, info, warning, error.$/],
    ['"rules": ["zero-dim"]', /^:2:1: "rules" must be an object.$/],
    ['"customGpus": [\n{"name": "X"}]', /^:3:1: "customGpus\[0\].cc" is missing.$/],
    ['"customGpus": [{"name": "X",\n"cc": 8.6}]', /^:3:1: "customGpus\[0\].cc" must be a string such as "8.6".$/],
    [
      '"customGpus": [\n{"name": "X", "cc": "99.0"}]',
      /^:3:1: "customGpus": X: compute capability 99.0 is not in the table/,
    ],
    ['"compileCommands": "out"', /^:2:1: "compileCommands": out was not read: it does not exist.$/],
    ['"constructor": 1', /^:2:1: "constructor" is unknown/],
    ['"__proto__": {"nvcc": {"enable": true}}', /^:2:1: "__proto__" is unknown/],
    ['"gpu": "A100"\n"exclude": []', /^:3:1: This is not valid JSON: comma expected.$/],
  ]) {
    it(`names the key and the line of ${mistake.replaceAll('\n', ' ')}`, () => {
      const found = messages(configured(`{\n${mistake}\n}`).problems);
      assert.equal(found.length, 1, found.join('\n'));
      assert.match(found[0], expected);
    });
  }

  it('must be an object', () => {
    for (const other of ['[]', 'null', '['.repeat(100_000)])
      assert.match(configured(other).problems[0].message, /an object/);
  });

  it('warns of an include folder that is not there, at its line, and keeps it', () => {
    const files = { [SETTINGS_FILE]: '{ "includePaths": ["inc",\n"generated",\n"inc/a.h"] }', 'inc/a.h': '' };
    const { problems, warnings, settings } = inMemory(files).workspace.configuration;
    assert.deepEqual(problems, []);
    assert.match(warnings[0].message, /:2\b.*The include folder generated does not exist/);
    assert.match(warnings[1].message, /:3\b.*The include folder inc\/a\.h is no folder/);
    assert.deepEqual([warnings.length, settings.includePaths.length], [2, 3]);
  });

  it('keeps what is right beside a mistake', () => {
    const { settings, problems } = configured(
      '{"defines": ["1", "A"], "rules": {"x": "off", "zero-dim": "off"}, "y": 1}',
    );
    assert.equal(problems.length, 3);
    assert.deepEqual([settings.defines, settings.rules], [['A'], { 'zero-dim': 'off' }]);
  });

  it('can neither turn nvcc on nor name it', () => {
    const { settings, problems, warnings } = configured(
      '{"nvcc": {"enable": true, "path": "./x"}, "nvcc.enable": true}',
    );
    assert.deepEqual([settings.nvcc, problems, warnings.length], [undefined, [], 2]);
    assert.deepEqual(configured('{"nvcc": {"path": "./x"}}', { nvcc: { enable: true } }).settings.nvcc, {
      enable: true,
    });
  });

  it('yields to the user, and its lists are joined with theirs', () => {
    const { settings } = configured(
      '{"defines": ["A=1", "B"], "includePaths": ["${workspaceFolder}/x"], "rules": {"zero-dim": "off", "cluster": "off"}}',
      { defines: ['A=2'], includePaths: ['y\\z'], rules: { cluster: 'hint' } },
    );
    assert.deepEqual(settings.defines, ['A=2', 'B']);
    assert.deepEqual(settings.includePaths, [inRoot('y/z'), inRoot('x')]);
    assert.deepEqual(settings.rules, { 'zero-dim': 'off', cluster: 'hint' });
  });

  it('has a committed JSON schema that is up to date (npm run schema) and accepts the documented examples', () => {
    assert.deepEqual(JSON.parse(readFileSync(SCHEMA_PATH, 'utf8')), settingsJsonSchema());
    const accepts = new Ajv({ strict: false }).compile(settingsJsonSchema());
    const page = readFileSync(path.join(__dirname, '../../docs/settings.md'), 'utf8');
    const examples = [...page.matchAll(/```json\n([^]*?)```/g)].map((match) => match[1]);
    assert.ok(examples.length > 0);
    for (const example of examples) {
      assert.ok(accepts(JSON.parse(example)), example);
      assert.deepEqual(configured(example).problems, []);
    }
    assert.equal(accepts({ nvcc: { enable: true } }), false);
  });
});

describe('the target', () => {
  it('comes from the setting, the file, nvidia-smi or nowhere, and follows changes', () => {
    const { disk, workspace } = inMemory({ 'a.cu': '' });
    const now = () => (
      workspace.refresh(),
      [...targetNames(workspace.configuration), workspace.configuration.targetSource]
    );
    assert.deepEqual(now(), ['any', 'default']);
    workspace.configure({}, 'sm_75');
    assert.deepEqual(now(), ['sm_75', 'nvidia-smi']);
    disk.write(SETTINGS_FILE, '{"gpu": "Lab", "customGpus": [{"name": "Lab", "cc": "8.6"}]}');
    assert.deepEqual(now(), ['Lab', 'settings-file']);
    workspace.configure({ gpu: 'any' }, 'sm_75');
    assert.deepEqual(now(), ['any', 'setting']);
  });
});

describe('the settings of an editor', () => {
  it('lose blanks and foreign keys without complaint', () => {
    const section = {
      gpu: '',
      defines: [],
      rules: {},
      exclude: null,
      inlayHints: { enable: true },
      nvcc: { enable: false, path: '' },
    };
    assert.deepEqual(readEditorSettings(section), { settings: { nvcc: { enable: false } }, problems: [] });
    assert.deepEqual(readEditorSettings(null), { settings: {}, problems: [] });
    assert.deepEqual(readEditorSettings({ 'nvcc.enable': true }).settings, { nvcc: { enable: true } });
  });

  it('lose only a bad value', () => {
    assert.deepEqual(readEditorSettings({ gpu: 'A100', defines: 'A' }), {
      settings: { gpu: 'A100' },
      problems: [{ message: 'The setting "defines" must be a list such as ["WIDTH=48"].' }],
    });
  });
});

describe('GPU detection', () => {
  beforeEach(function () {
    needPosix(this);
  });
  const detectWith = (script) => detectGpus(path.join(makeFolder({ smi: `#!/bin/sh\n${script}` }), 'smi'));

  it('names products, and the architecture of one that is not in the table', async () => {
    const rows = [
      'NVIDIA GeForce RTX 4090, 8.9, 24564 MiB',
      'NVIDIA GeForce RTX 4090, 8.9, 24564 MiB',
      'NVIDIA Z1, 9.0, 1024 MiB',
    ];
    const script = `printf '${['name, compute_cap, memory.total [MiB]', ...rows].join('\\n')}\\n'`;
    assert.deepEqual(await detectWith(script), ['GeForce RTX 4090', 'sm_90']);
  });

  it('asks an old driver for less', async () => {
    const script = `case "$1" in *compute_cap*) exit 2;; esac; printf 'name, memory.total [MiB]\\nTesla T4, 15360 MiB\\n'`;
    assert.deepEqual(await detectWith(script), ['Tesla T4']);
  });

  it('finds nothing without a driver or the program', async () => {
    assert.deepEqual(await detectWith('echo "NVIDIA-SMI has failed"; exit 9'), []);
    assert.deepEqual(await detectGpus(path.join(makeFolder(), 'absent')), []);
  });
});
