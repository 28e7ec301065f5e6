import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { require as requireTypeScript } from 'tsx/cjs/api';

const { compileModule, packCache } = requireTypeScript('../server/src/boot/code-cache.ts', import.meta.url);

/** The contents of a bundle's cache file. It holds every function, where V8 would wait for each one's first call. */
export function codeCacheOf(bundle) {
  const source = readFileSync(bundle);
  setFlagsFromString('--no-lazy');
  const script = compileModule(bundle, source);
  // The bytecode records the flags, and is refused under any others.
  setFlagsFromString('--lazy');
  return packCache(source, script.createCachedData());
}
