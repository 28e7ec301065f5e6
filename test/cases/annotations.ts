/** `value` is null for "must be unknown". */
export interface ExpectedSize {
  readonly value: number | null;
  readonly mayBeUnknown: boolean;
}

export interface Expectation {
  readonly mustBeListed: boolean;
  /** Seven sizes each: grid, block and shared. Undefined when any values will do. */
  readonly configs?: readonly (readonly ExpectedSize[])[];
  readonly required: readonly string[];
  readonly allowed: readonly string[];
  /** The advice that must be given, and that which must not. */
  readonly advised: readonly string[];
  readonly unadvised: readonly string[];
}

export interface Case {
  /** The program without its annotations. */
  readonly source: string;
  readonly gpu: string;
  readonly needsNvcc: boolean;
  readonly defines: readonly string[];
  /** Which fixes may not be offered. */
  readonly withheldFixes: 'safe' | 'all' | undefined;
  readonly byLine: ReadonlyMap<number, Expectation>;
}

const ANNOTATION = /(?:\/\/|#) (gpu|about|needs|compiles|flags|fix|launch|never runs|no alarm)(?::|$|(?= ;))(.*)/;

function sizesIn(config: string): ExpectedSize[] {
  return [...config.matchAll(/(~?)(\d+)|\?/g)].map(([, tilde, digits]) => ({
    value: digits === undefined ? null : Number(digits),
    mayBeUnknown: tilde !== '',
  }));
}

function launchExpectation(text: string): Expectation {
  const [configs = '', ...clauses] = text.split(';');
  const listOf = (key: string) =>
    clauses
      .map((clause) => clause.trim().split(/[:,] */))
      .filter(([name]) => name === key)
      .flatMap((words) => words.slice(1));
  const isUnadvised = listOf('may').includes('none');
  return {
    mustBeListed: true,
    configs: configs.trim() === 'any' ? undefined : configs.split('|').map(sizesIn),
    required: listOf('expect'),
    allowed: listOf('allow'),
    advised: isUnadvised ? [] : listOf('may'),
    unadvised: isUnadvised ? ['may-exceed', 'may-be-zero'] : listOf('not'),
  };
}

export function readCase(text: string): Case {
  const header = new Map<string, string>();
  const byLine = new Map<number, Expectation>();
  const lines = text.split(/\r?\n/).map((line, index) => {
    const [, key, rest = ''] = ANNOTATION.exec(line) ?? [];
    if (key === 'launch') byLine.set(index + 1, launchExpectation(rest));
    else if (key === 'never runs' || key === 'no alarm')
 byLine.set(index + 1, { ...launchExpectation(`any${rest}`), mustBeListed: key === 'no alarm' });
    else if (key) header.set(key, rest.trim());
    return line.replace(ANNOTATION, '');
  });
  const fix = header.get('fix');
  return {
    source: lines.join('\n'),
    gpu: header.get('gpu') ?? 'any',
    needsNvcc: header.has('needs'),
    defines: [...(header.get('flags') ?? '').matchAll(/-D (\S+)/g)].map(([, define]) => define!),
    withheldFixes: fix === undefined ? undefined : fix.includes('unsafe') ? 'all' : 'safe',
    byLine,
  };
}
