// What is guessed about a Python program from the way in which it names things.
import { namesCapability } from '../capabilities';
import { namesBlocks, namesThreads } from '../names';

/** A `with` or a call under which an exception is wanted. */
export const expectsException = (name: string): boolean =>
  /raises|^suppress$|expect\w*(?:error|fail|exception)/i.test(name);

/** A test's decorator under which it may fail, or never runs. */
export const excusesTest = (decorator: string): boolean => /xfail|expectedFailure|raises|\bskip\b(?!_)/.test(decorator);

/** It may raise where it does not like its arguments. */
export const namesCheck = (name: string): boolean => /check|assert|valid|verify|require|ensure/i.test(name);

/** A handler that only calls these tells of an error, and does nothing about it. */
export const onlyReports = (name: string): boolean =>
  /^(?:p?print\w*|write|log|debug|info|warn(?:ing)?|error|exception|critical|exit|_exit|quit|fail)$/.test(name);

export const catchesImports = (caught: string): boolean =>
  /^[\s(]*(?:(?:Import|ModuleNotFound)Error[\s,)]*)+$/.test(caught);

/** No launch raises one of these. */
export const catchesOtherErrors = (caught: string): boolean =>
  /^[\s(]*(?:(?:(?:Import|ModuleNotFound|Key|Index|Name|Attribute|OS|IO|EOF|FileNotFound|ZeroDivision)Error|KeyboardInterrupt|StopIteration|SystemExit)[\s,)]*)+$/.test(
    caught,
  );

export const namesKernel = (name: string): boolean =>
  /kern|k(?:r)?nl|jit|cuda|gpu|compiled|^c?u?func$|_func$|^(?:k|f|fn)$/i.test(name) && !namesTable(name);

export const namesTable = (name: string): boolean =>
  /table|registry|cache|dispatch$|map$|dict$|(?:kernel|func|handler|fn|op)s$/i.test(name);

/** The methods that give an object its attributes before any other runs. */
export const SET_UP_METHODS = ['__init__', '__post_init__', 'setUp', 'setup_method', 'setup'];

/** By the names in its body, a function is a kernel whatever decorates it. */
export function kernelLanguageOf(mentioned: ReadonlySet<string>): 'numba' | 'triton' | undefined {
  if (mentioned.has('program_id') && mentioned.has('tl')) return 'triton';
  const hasIndex = ['grid', 'threadIdx', 'blockIdx'].some((name) => mentioned.has(name));
  return hasIndex && mentioned.has('cuda') ? 'numba' : undefined;
}

const OTHER_DEVICES = 'xpu|npu|hip|rocm|amd|mps|mlu|musa|ascend';
const ENDS_IN_OTHER_DEVICE = new RegExp(`_(?:${OTHER_DEVICES})$`);
const QUOTED_OTHER_DEVICE = new RegExp(`^"(?:${OTHER_DEVICES})"$`);

/** As `x.is_xpu` does. The target is a GPU of NVIDIA's. */
export const asksForOtherDevice = (attribute: string): boolean =>
  attribute.startsWith('.is_') && ENDS_IN_OTHER_DEVICE.test(attribute);

/** As `x.device.type == "xpu"` does. `quoted` is the string. */
export const namesOtherDevice = (compared: string, quoted: string): boolean =>
  /device|backend|platform|target|vendor/i.test(compared) && QUOTED_OTHER_DEVICE.test(quoted);

/** What it gives can have any shape. */
export const readsData = (name: string): boolean => /^(?:im)?(?:load|read)|^fromfile$|^genfromtxt$/.test(name);

/** A comment that calls a launch one that only makes the kernel compile. */
export const tellsOfWarmUp = (text: string): boolean => /#.*(?:warm|compil|\bjit\b)/i.test(text);

export const namesGrid = (name: string): boolean => /grid/i.test(name);

/** As `bpg`, `threads` and `block_dim`. */
export const namesLaunchShape = (name: string): boolean =>
  namesBlocks(name) || namesThreads(name) || /^[bt]p[gb]|block/i.test(name);

/** As the result of `parse_args()`. */
export const namesOptions = (name: string): boolean => /args|opt|flags/i.test(name);

export const setsAttribute = (name: string): boolean => /set_?attr/i.test(name);

/** A check of a result, which refuses no size. */
export const onlyCompares = (name: string): boolean => /equal|close|^assert(?:In|Is)/i.test(name);

export const skipsByCapability = (decorator: string): boolean =>
  /skip|require/i.test(decorator) && namesCapability(decorator.replaceAll('_', ' '));

export const mayMakeKernel = (decorator: string): boolean => /jit|kernel/i.test(decorator);

export const isPreparedCall = (method: string): boolean => /^prepared_(?:async_|timed_)?call$/.test(method);
export const isLaunchingMethod = (method: string): boolean => method === 'launch' || isPreparedCall(method);
export const configuresKernel = (method: string): boolean => method === 'forall' || method === 'configure';
