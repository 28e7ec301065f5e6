import assert from 'node:assert/strict';
import { countsText, FILTERS, grouped, type Row, textFilter } from '../../client/src/launch-list';

function row(kernel: string, occupancy: number | null, severities: string[] = [], size = '32 threads'): Row {
  const findings = severities.map((severity) => ({ severity, code: `${severity}-code` }));
  const launch = { kernel, occupancy, findings, size: size || undefined, summary: size };
  return { id: kernel, file: `src/${kernel[0]}.cu`, launch: launch as unknown as Row['launch'] };
}

const ROWS = [
  row('dead', null, [], ''),
  row('unknown', null),
  row('unsure', null, ['info']),
  row('full', 1, ['hint']),
  row('half', 0.5),
  row('halfToo', 0.5),
  row('warned', 1, ['info', 'warning']),
  row('wrong', 0, ['warning', 'error']),
];
const names = (rows: readonly Row[]) => rows.map(({ id }) => id);

describe('the list of launches', () => {
  it('goes by the gravest finding, then by occupancy', () => {
    assert.deepEqual(
      grouped(ROWS).map(({ title, rows }) => [title, ...names(rows)]),
      [
        ['Errors', 'wrong'],
        ['Warnings', 'warned'],
        ['Notes', 'unsure'],
        ['By occupancy', 'half', 'halfToo', 'full'],
        ['Block unknown', 'unknown'],
        ['Never run', 'dead'],
      ],
    );
  });

  it('has filters that keep what they say', () => {
    assert.deepEqual(Object.fromEntries(FILTERS.map(({ title, keeps }) => [title, names(ROWS.filter(keeps))])), {
      'Errors and warnings': ['warned', 'wrong'],
      'Any finding': ['unsure', 'full', 'warned', 'wrong'],
      'Occupancy of 50% or less': ['half', 'halfToo', 'wrong'],
      'Block unknown': ['unknown', 'unsure'],
    });
    assert.deepEqual(names(ROWS.filter(textFilter(' W.cu  error-code').keeps)), ['wrong']);
  });

  it('counts an unknown block also where the launch has a finding', () => {
    const counts = '8 launches in 5 files: 1 with errors, 1 with warnings, 2 with an unknown block.';
    assert.equal(countsText(ROWS, undefined), counts);
    assert.equal(countsText(ROWS, textFilter('half')), '“half”: 2 of 8 launches.');
    const call = { ...ROWS[4], launch: { ...ROWS[4].launch, isCall: true } };
    assert.equal(countsText([ROWS[4], call], undefined), '1 launch and 1 wrapper call in 1 file.');
  });
});
