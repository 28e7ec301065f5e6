// What the pages of several rules say alike.

export const ONLY_IF_ASKED =
  'The program sees the error only if it calls `cudaGetLastError` or tests the result of the launch API.';

export const INVALID_CONFIGURATION =
  '`cudaErrorInvalidConfiguration` ("invalid configuration argument"), or with newer runtimes ' +
  `\`cudaErrorInvalidValue\` ("invalid argument"). ${ONLY_IF_ASKED}`;

export const INVALID_VALUE = `\`cudaErrorInvalidValue\` ("invalid argument"). ${ONLY_IF_ASKED}`;

export const SHRINKS_THE_BLOCK =
  'Shrinks the block to the nearest legal shape, where its constant is defined. A grid that divides by the same ' +
  'number follows. Unsafe: the kernel and other uses of the constant may rely on the old size.';

export const FOR_DELIBERATE_FAILURE =
  'Suppress it on a launch that is meant to fail, such as a test of error handling.';
