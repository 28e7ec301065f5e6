import assert from 'node:assert/strict';
import type { Finding } from '../../server/src/rules/rule';
import { suppressionFix } from '../../server/src/rules/suppressions';
import { check } from '../support/check';
import { diagnosticsIn, program } from './snippet';

const BAD = 'k<<<1, dim3(64, 64)>>>(p);';
const codesIn = (body: string) => diagnosticsIn(program(body)).map(({ code }) => code);

describe('suppression comments', () => {
  const SILENCING = [
    `// cuda-launch-lint-disable-next-line block-threads\n${BAD}`,
    `// cuda-launch-lint-disable-next-line zero-dim, block-threads -- on purpose\r\n${BAD}`,
    `/* cuda-launch-lint-disable-next-line */\r${BAD}`,
    `${BAD} // cuda-launch-lint-disable-line block-threads`,
    `${BAD}\n\n// cuda-launch-lint-disable-file block-threads`,
    '// cuda-launch-lint-disable-next-line block-threads\nk\n<<<1,\ndim3(64, 64)>>>(p);',
    'k<<<1, 2048>>>(p); // cuda-launch-lint-disable-line block-threads',
    `${BAD} // NOLINT`,
    `${BAD} // a test of the error path, NOLINT(google-runtime-int, block-threads)`,
    `// NOLINTNEXTLINE(block-threads)\n${BAD}`,
  ];
  for (const body of SILENCING) it(`silence ${JSON.stringify(body)}`, () => assert.deepEqual(codesIn(body), []));

  const IGNORED = [
    `// cuda-launch-lint-disable-next-line zero-dim\n${BAD}`,
    `// cuda-launch-lint-disable-next-line block-threads\n\n${BAD}`,
    `// cuda-launch-lint-disable-line block-threads\n${BAD}`,
    `${BAD} // NOLINT(readability-magic-numbers)`,
    `${BAD} // NOLINTNEXTLINE`,
    `${BAD} // NOLINTBEGIN`,
    `${BAD} const char *text = "// NOLINT";`,
  ];
  for (const body of IGNORED)
    it(`leave ${JSON.stringify(body)}`, () => assert.deepEqual(codesIn(body), ['block-threads']));

  it('are reported when unused, unless they may be for another tool or a rule that is off', () => {
    const lines = [
      `${BAD} // cuda-launch-lint-disable-line block-threads`,
      'k<<<1, 32>>>(p); // cuda-launch-lint-disable-line block-threads',
      'k<<<1, 32>>>(p); // cuda-launch-lint-disable-line block-treads',
      'k<<<1, 32>>>(p); // NOLINT(zero-dim)',
      'k<<<1, 32>>>(p); // NOLINT',
      'k<<<n, 32>>>(p); // cuda-launch-lint-disable-line may-be-zero',
    ];
    const source = program(lines.join('\n'));
    const [file] = check(source).files;
    assert.deepEqual(
      file!.unusedSuppressions.map(({ line }) => source.split('\n')[line - 1]),
      lines.slice(1, 4),
    );
  });
});

describe('the fix that adds a suppression', () => {
  function suppress(text: string, code: string): string {
    const start = text.indexOf('100');
    const finding = { code, span: { file: { path: '/a.cu', text }, start, end: start + 3 } } as Finding;
    const [edit] = suppressionFix(finding).edits;
    return text.slice(0, edit!.span.start) + edit!.text + text.slice(edit!.span.end);
  }

  it('keeps the indentation and the line ends, and silences the finding', () => {
    const fixed = suppress('{\r\n\tk<<<1, 100>>>(p);\r\n}', 'partial-warp');
    assert.equal(fixed, '{\r\n\t// cuda-launch-lint-disable-next-line partial-warp\r\n\tk<<<1, 100>>>(p);\r\n}');
    assert.deepEqual(codesIn(fixed), []);
  });

  it('adds to the comment that is there', () => {
    assert.equal(
      suppress('// cuda-launch-lint-disable-next-line grid-dim -- why\nk<<<1, 100>>>(p);', 'partial-warp'),
      '// cuda-launch-lint-disable-next-line partial-warp, grid-dim -- why\nk<<<1, 100>>>(p);',
    );
  });
});
