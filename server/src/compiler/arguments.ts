import type { BuildFlags } from '../workspace/flags';

/** The options that shape the code. None names a program, a plug-in or an output, and every value is spelled out. */
const ALLOWED_OPTIONS = [
  /^--std=c\+\+\d\d$/,
  /^--maxrregcount=\d{1,4}$/,
  /^--(ftz|fmad|prec-div|prec-sqrt|relocatable-device-code)=(true|false)$/,
  /^--default-stream=(legacy|null|per-thread)$/,
  /^--(use_fast_math|extended-lambda|expt-relaxed-constexpr|extra-device-vectorization|restrict)$/,
];
const ALLOWED_PTXAS_OPTIONS = [
  /^(-O|--opt-level=)[0-4]$/,
  /^--?(maxrregcount|maxntid|minnctapersm|register-usage-level|regUsageLevel)=\d{1,4}$/,
  /^(-dlcm|--def-load-cache|-dscm|--def-store-cache)=[a-z]{2}$/,
  /^--?allow-expensive-optimizations=(true|false)$/,
];

/** nvcc pastes its arguments into shell commands of its own, and these characters would act there. */
const ACTS_IN_A_SHELL = process.platform === 'win32' ? /["%!^&|<>\p{Cc}]/u : /["$`\\\p{Cc}]/u;
const PLAIN_DEFINE = /^[A-Za-z_]\w*(=[\w.+-]*)?$/;

export const SEPARATE_COMPILATION = '--relocatable-device-code=true';

export interface Invocation {
  /** Less the architecture and the output. */
  readonly args: readonly string[];
  /** The macros that are not safe on a command line, as the text of a header to include first. */
  readonly macros: string;
  readonly debugDropped: boolean;
}

/** Gives the cause, as a clause, where there is no safe way to compile. */
export function invocationOf(
  source: string,
  flags: BuildFlags,
  impliedFolders: readonly string[],
): Invocation | { why: string } {
  const folders = [...new Set([...flags.includePaths, ...impliedFolders])];
  const unsafe = [source, ...folders, ...flags.forcedIncludes].find((path) => ACTS_IN_A_SHELL.test(path));
  if (unsafe !== undefined) return { why: `nvcc would hand the path ${JSON.stringify(unsafe)} to a shell` };

  const options = flags.options.flatMap(vetted);
  const lastOfEachName = new Map(options.map((option) => [option.replace(/=[^=]*$/, ''), option]));
  return {
    args: [
      ...lastOfEachName.values(),
      // nvcc splits at a comma, so that what follows it would be a path of its own.
      ...folders.map((folder) => `--include-path=${quoteCommas(folder)}`),
      ...flags.defines.filter((define) => PLAIN_DEFINE.test(define)).map((define) => `-D${define}`),
      ...flags.forcedIncludes.map((file) => `--pre-include=${quoteCommas(file)}`),
      '--x=cu',
      source,
    ],
    macros: flags.defines
      .filter((define) => !PLAIN_DEFINE.test(define))
      .map(directiveOf)
      .join(''),
    debugDropped: flags.options.includes('--device-debug'),
  };
}

function vetted(option: string): string[] {
  const [, forPtxas] = /^--ptxas-options=(.*)$/.exec(option) ?? [];
  if (forPtxas === undefined) {
    const standard = option.replace('--std=gnu++', '--std=c++');
    return ALLOWED_OPTIONS.some((allowed) => allowed.test(standard)) ? [standard] : [];
  }
  const words = forPtxas
    .replaceAll('"', '')
    .replace(/[\s,]+(?=\w)/g, '=')
    .split(/[\s,]+/);
  return words
    .filter((word) => ALLOWED_PTXAS_OPTIONS.some((allowed) => allowed.test(word)))
    .map((word) => `--ptxas-options=${word}`);
}

function quoteCommas(path: string): string {
  return path.includes(',') ? `"${path}"` : path;
}

function directiveOf(define: string): string {
  const [, name, body = '1'] = /^([^=]*)(?:=(.*))?$/.exec(define.replace(/[\r\n\u2028\u2029]/g, ' '))!;
  return `#define ${name} ${body}\n\n`;
}
