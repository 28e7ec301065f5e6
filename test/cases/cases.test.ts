import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import type { LaunchReport } from '../../server/src/analysis/report';
import { findRule } from '../../server/src/rules/index';
import { check, diagnosticsOf, launchesOf } from '../support/check';
import { checkWithNvcc } from '../support/check-with-nvcc';
import { requireTool } from '../support/tools';
import { type Case, type Expectation, type ExpectedSize, readCase } from './annotations';

type Sizes = readonly (number | null)[];

function filesOf(entry: string): Record<string, string> {
  if (statSync(entry).isFile()) return { [`main${path.extname(entry)}`]: readFileSync(entry, 'utf8') };
  const names = readdirSync(entry, { recursive: true, encoding: 'utf8' });
  const files = names.filter((name) => statSync(path.join(entry, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(path.join(entry, name), 'utf8')]));
}

const agrees = (expected: readonly ExpectedSize[], sizes: Sizes) =>
  sizes.every((size, index) => size === null || size === expected[index]?.value);

const fulfils = (expected: readonly ExpectedSize[], sizes: Sizes) =>
  agrees(expected, sizes) && sizes.every((size, index) => size !== null || expected[index]?.mayBeUnknown);

function sizeComplaints({ configs: expected }: Expectation, launches: LaunchReport[]): string[] {
  if (!expected) return [];
  const found = launches
    .flatMap((launch) => launch.configs)
    .map(({ grid, block, shared }) => [...grid, ...block, shared].map((size) => size.value));
  const isRight =
    found.every((sizes) => expected.some((config) => agrees(config, sizes))) &&
    expected.every((config) => found.some((sizes) => fulfils(config, sizes)));
  return isRight ? [] : [`the sizes are ${found.map((sizes) => sizes.map((size) => size ?? '?')).join(' | ')}`];
}

function findingComplaints({ required, allowed, advised, unadvised }: Expectation, launches: LaunchReport[]): string[] {
  const diagnostics = launches.flatMap((launch) => launch.diagnostics);
  const unwanted = diagnostics.filter(
    ({ code, severity }) =>
      unadvised.includes(code) ||
      (['error', 'warning'].includes(severity) && !required.includes(code) && !allowed.includes(code)),
  );
  const missing = [...required, ...advised].filter((code) => {
    const severity = advised.includes(code) ? 'info' : findRule(code)?.defaultLevel;
    return !diagnostics.some((diagnostic) => diagnostic.code === code && diagnostic.severity === severity);
  });
  return [...unwanted.map(({ code, message }) => `${code}: ${message}`), ...missing.map((code) => `no ${code}`)];
}

function complaints(expectation: Expectation | undefined, launches: LaunchReport[]): string[] {
  if (!expectation) return ['a launch is listed'];
  if (launches.length === 0) return expectation.mustBeListed ? ['no launch is listed'] : [];
  const places = new Set(launches.map(({ at, kernel }) => `${at.column} ${kernel}`));
  return [
    ...(places.size < launches.length ? ['a launch is listed twice'] : []),
    ...sizeComplaints(expectation, launches),
    ...findingComplaints(expectation, launches),
  ];
}

function complaintsAbout(name: string, { byLine }: Case, launches: LaunchReport[]): string[] {
  const own = launches.filter(({ at }) => path.basename(at.path) === path.basename(name));
  return [...new Set([...byLine.keys(), ...own.map(({ at }) => at.line)])].flatMap((line) => {
    const here = own.filter(({ at }) => at.line === line);
    return complaints(byLine.get(line), here).map((complaint) => `${name}:${line}: ${complaint}`);
  });
}

for (const folder of readdirSync(__dirname).filter((name) => !name.includes('.'))) {
  describe(`cases/${folder}`, () => {
    for (const name of readdirSync(path.join(__dirname, folder))) {
      it(name, async function () {
        const files = Object.entries(filesOf(path.join(__dirname, folder, name)));
        const cases = new Map(files.map(([file, text]) => [file, readCase(text)]));
        const { gpu, needsNvcc, defines, withheldFixes } = [...cases].find(([file]) => /^main\.(cu|cpp|py)$/.test(file))![1];
        if (needsNvcc) requireTool(this, 'nvcc');
        const sources = Object.fromEntries([...cases].map(([file, { source }]) => [file, source]));
        const settings = { gpu, defines: [...defines], rules: { 'may-be-zero': 'info' } } as const;
        const report = await (needsNvcc ? checkWithNvcc : check)(sources, settings);

        assert.deepEqual(
          [...cases].flatMap(([file, one]) => complaintsAbout(file, one, launchesOf(report))),
          [],
        );
        const fixes = withheldFixes ? diagnosticsOf(report).flatMap((diagnostic) => diagnostic.fixes) : [];
        assert.deepEqual(
          fixes.filter(({ safe }) => safe || withheldFixes === 'all'),
          [],
        );
      });
    }
  });
}
