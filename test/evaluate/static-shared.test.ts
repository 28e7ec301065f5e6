import { evaluates } from './support';

/** Each kernel declares 40,000 bytes, and is launched with 16,000 more. ptxas agrees on which of them keep theirs. */
function program(bodies, verdict) {
  const kernels = bodies.map(
    (body, i) =>
      `template <bool On> __global__ void k${i}(float *p, int n) { __shared__ float s[10000]; extern __shared__ float d[]; ${body} }`,
  );
  const launches = bodies.map((_, i) => `k${i}<false><<<1, 32, 16000>>>(p, n); // => 1, 32, 16000 ${verdict}`);
  return `struct Row { float s[4]; };\n${kernels.join('\n')}\nvoid run(float *p, int n) {\n${launches.join('\n')}\n}`;
}

describe('static shared memory', () => {
  evaluates(
    'leaves out an array that only dead code reads',
    program(
      [
        'if constexpr (!On) return; p[0] = s[n];',
        'if (!On) { p[0] = 0; return; } p[0] = s[n];',
        'p[0] = On ? s[n] : 1;',
        'p[0] = On && s[n] > 0;',
        'for (int i = 0; i < 4 * On; i++) p[i] = s[n + i];',
        'for (int i = 0; i < n; i++) { if (!On) continue; p[i] = s[i]; }',
        'switch (int(On)) { case 0: p[0] = 1; break; default: p[0] = s[n]; }',
      ],
      '',
    ),
  );

  evaluates(
    'leaves out an array that is named but not read',
    program(
      [
        'p[0] = sizeof(s);',
        '(void)s;',
        '*(s + n) = p[0];',
        'p[0] = ((Row *)p)->s[n];',
        '{ float s[2] = {1, 2}; p[0] = s[n]; }',
      ],
      '',
    ),
  );

  evaluates(
    'counts an array that some path reads',
    program(
      [
        'if (n > 4) return; p[0] = s[n];',
        'if (On) return; p[0] = s[n];',
        'p[0] = n > 4 ? s[n] : 1;',
        'p[0] = On || s[n] > 0;',
        'for (int i = 0; i < n; i++) { if (!On) break; } p[0] = s[n];',
        'switch (int(On)) { case 0: p[1] = 1; default: p[0] = s[n]; }',
        'switch (n) { case 0: break; default: p[0] = s[n]; }',
        'd[int(s[n])] = 1;',
        's[n] += p[0];',
      ],
      '! shared-memory-opt-in',
    ),
  );

  evaluates(
    'gets through 3,000 else-if arms in a kernel',
    `
    __global__ void pick(float *p, int n) {
      __shared__ float s[64];
      ${Array.from({ length: 3000 }, (_, i) => `if (n == ${i}) return;`).join(' else ')}
      p[0] = s[n];
    }
    void run(float *p, int n) { pick<<<1, 2048>>>(p, n); } // => 1, 2048 ! block-threads block-dim`,
  );
});
