// What a macro or a function out of sight does, by its name, with the status that it is given.
import { isCheckName, wordsIn } from './signatures';

/** What must hold of its first arguments for the program to go on. */
export type Assertion = 'equal' | 'unequal' | 'true' | 'false';

export function assertionNamed(name: string): Assertion | undefined {
  const words = wordsIn(name);
  if (!isCheckName(name) && !/\b(call|try|test|safe|handle|err(or)?(chk)?|throw if)\b/.test(words)) return undefined;
  if (/\b(ne|neq|not (eq|equal))\b/.test(words)) return 'unequal';
  if (/\b(eq|equals?)\b/.test(words)) return 'equal';
  return /\b(false|fails?)\b/.test(words) ? 'false' : 'true';
}

/** As `EXPECT_THROW` and `ASSERT_DEATH`, which pass only if the code in them does not end well. */
export const expectsThrow = (name: string): boolean =>
  isCheckName(name) && /\b(throws?|death|exit)\b/.test(wordsIn(name)) && !/\b(no|nothrow|if|on)\b/.test(wordsIn(name));

export const isPrinterName = (name: string): boolean =>
  /print|^f?puts$|^fflush$|^perror$/i.test(name) ||
  /\b(log|warn(ing)?|info|debug|trace|report|message)\b/.test(wordsIn(name));

export const isSuccessCode = (name: string): boolean => /^(cuda|hip)Success$|^CUDA_SUCCESS$/.test(name);

export const isErrorCode = (name: string): boolean => /^(cuda|hip)Error[A-Z]|^CUDA_ERROR_/.test(name);

export const failsTest = (name: string): boolean => /^(ADD_FAILURE|FAIL)$/.test(name);

const ANY_CODE = /^cuda(Success|Error)|^CUDA_(SUCCESS|ERROR)|_STATUS_|^ncclSuccess/;
/** NVIDIA's, which are 0 for success and positive otherwise. Programs have a `cudaErrorFlag` of their own. */
const NVIDIA_CODE =
  /^(cudaError|CUDA_ERROR_)(invalid|not_?(supported|ready)|launch|memory|out_of|unknown)|^CU(BLAS|DNN|RAND|SOLVER|SPARSE)_STATUS_|^ncclSuccess$/i;

/** For an undeclared name that reads like a library's error code: what is known of its value. */
export function errorCodeKindOf(name: string): 'success' | 'failure' | 'unknown' | undefined {
  if (!ANY_CODE.test(name)) return undefined;
  if (!NVIDIA_CODE.test(name)) return 'unknown';
  return /success$/i.test(name) ? 'success' : 'failure';
}
