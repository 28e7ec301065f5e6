// What is guessed about a program from the way in which it names things.
import { isCheckName, wordsIn } from './signatures';

export const allocatesOnDevice = (name: string): boolean => /^cu(da)?\w*(Malloc|Alloc)/.test(name);

export const allocatesOrComparesText = (name: string): boolean =>
  /^((m|c|re)alloc|aligned_alloc|fopen|getenv|strn?(case)?cmp|strstr|strr?chr)$/.test(name);

export const namesStatus = (name: string): boolean => /success|error|status|_OK$/i.test(name);

/** Among the functions of an API that returns error codes, it may return a number. */
export const namesQuantity = (name: string): boolean => /Version|Count$/.test(name);

/** The namespace of what stands on the right of a range's `|`. */
export const namesViews = (name: string): boolean => /^(std::)?(views?|ranges|adaptors)$/.test(name);

export const checksLastLaunch = (name: string): boolean => isCheckName(name) && /last|launch|kernel|error/i.test(name);

/** These two are asked of a function that does not return. */
export const namesExit = (name: string): boolean => /exit/i.test(name);
export const namesThrow = (name: string): boolean => /throw|raise/i.test(name);

/** Tests, benchmarks and examples call a library, which has other callers too. */
export const isOfTests = (path: string): boolean =>
  /(^|[^a-z])(tests?|bench(marks?)?|examples?)([^a-z][^/\\]*)?([/\\][^/\\]*)?$/i.test(path);

const lastCalled = (text: string): string =>
  wordsIn(
    text
      .replace(/<[^<>]*>|\([^()]*\)|\[[^[\]]*\]/g, '')
      .split(/\.|->|::/)
      .at(-1)!,
  ).trim();

/** As `rows(matrix)` or `tensor.getSize(0)`: a size of the data, and not one that was chosen for a launch. */
export function namesExtent(text: string): boolean {
  const words = lastCalled(text);
  return (
    !/^[\w:]+\(\)$/.test(text) &&
    /(size|count|cnt|rows|cols|columns|elements|len|length|width|height|extent|numel|distance|shape|batch|dims?)\b|\b(num|total)\b|^n \w/.test(
      words,
    ) &&
    !/block|thread|grid|warp|wave|max|min\b|limit|shared|s[h]?mem|tile|byte|\bsms?\b|processor|cta|type|storage|device|gpu/.test(
      words,
    )
  );
}

/** It counts all the elements of a tensor. */
export const namesTotal = (text: string): boolean => /numel|elements|elem cnt/.test(lastCalled(text));

/** No model or job has tens of thousands of these. */
export const namesSmallCount = (text: string): boolean =>
  /\b(n?h|n?heads?|n?groups?|n?layers?|n?ranks?|experts?|(hidden|head) (dim|size)|beams?|beam (width|size)|gpus|devices|world size)( (q|k|v|kv|num|count))?$|\bnh\b/.test(
    lastCalled(text),
  ) && !/\bper\b|^h$/.test(lastCalled(text));

/** A caller that passes this has chosen the launch's shape; no data sets it. */
export const namesChosenShape = (text: string): boolean =>
  !text.includes('(') &&
  /thread|\bwarps?\b|^(tpb|nt|bl|blk)$|\b(block|blk|grid) ?(size|sz|dim)\b/.test(lastCalled(text));

export const namesThreads = (name: string): boolean =>
  /thread|^tpb$|^n_?t[xyz]?$|^(block|blk)_?(size|sz|dims?|shape|width)?$/i.test(name);
export const namesBlocks = (name: string): boolean =>
  /blocks|grid|ctas|^n_?b[xyz]?$|block_?(count|num)|(^n|num)_?(block|blk)/i.test(name);

export const namesInteger = (type: string): boolean => /int(32|64|eger|_|$)|idx|index|size/i.test(type);

/** As the argument of `LOG(FATAL)`. */
export const isFatalLevel = (name: string): boolean => /fatal/i.test(name);

/** By its spelling, an undeclared type is a number or a handle rather than a class. */
export const namesPlainType = (name: string): boolean => name.endsWith('_t');

/** Whatever type it is declared to give, that is an address. */
export const isMallocName = (name: string): boolean => name.endsWith('alloc');

/** It hands its arguments to a constructor. */
export const constructsInPlace = (name: string): boolean => name.includes('emplace');
