import { FOR_DELIBERATE_FAILURE } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Rule } from '../rule';

export const sizeType: Rule = {
  code: 'size-type',
  defaultLevel: 'error',
  kind: 'limit',
  docs: {
    summary: 'A Python library is given a size of a type that it refuses.',
    why: "In Python `/` and `np.ceil` give a float, even where it is whole, and `(32)` is no tuple. Numba and cuda.core take an integer or a tuple of up to three. CuPy takes only tuples, in which a float is a `may-exceed`, since only its newer releases refuse one. Triton takes a tuple, a list or a function that gives one. PyCUDA's block and both of PyTorch's shapes need three items. Triton's `num_warps` must be a power of 2.",
    atRunTime: 'The library raises `TypeError`, or the exception that the message names, before it launches.',
    gpu: 'any',
    python: pair(
      (grid) => inNumba(`scale[${grid}, 256](values)`),
      '(values.size + 256) / 256',
      '(values.size + 256) // 256',
    ),
    fix: 'Makes a tuple of a number or a list, pads a short tuple with 1, puts `int` around `np.ceil`, and writes `//` for a `/` that is known to leave no remainder. Unsafe: a kernel that never started now runs.',
    turnOff: FOR_DELIBERATE_FAILURE,
  },

  check: ({ launch, config }) =>
    (config.misfits ?? [])
      .filter(({ doubt }) => !doubt)
      .map(({ span, message, sizes, mended }) => {
        // Another caller may pass the right type.
        const mendsAll =
          mended !== undefined &&
          launch.configs.every(({ misfits }) => misfits?.some((other) => other.mended === mended));
        return {
          span,
          message,
          sizes,
          fixes: mendsAll ? [{ title: `Write \`${mended}\``, safe: false, edits: [{ span, text: mended }] }] : [],
        };
      }),
};
