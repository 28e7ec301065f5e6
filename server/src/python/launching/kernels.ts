// The kernel of a launch, and what the launch gives it.
import { memoised } from '../../common/collections';
import type { Given, Kernel } from '../../domain/launch';
import { spanOf } from '../../frontend/python/ast';
import { type LoweredKernel, lowerPythonKernel } from '../../frontend/python/lower/kernel';
import type { Globals, Meaning } from '../../frontend/python/lower/meanings';
import { nodesIn } from '../../ir/device/terms';
import { type KernelFacts, nodesBehind, parametersAmong } from '../../kernel/facts';
import { summarise } from '../../kernel/summarise';
import { roleInKernel } from '../../library/python/device-functions';
import { tellsOfWarmUp } from '../../library/python/guesses';
import type { Span } from '../../source/source';
import { extentOf, partOf } from '../attributes';
import { evaluate } from '../expressions';
import { Machine } from '../machine';
import { itemSizeOfType } from '../models/arrays';
import { asAny, constant, productOf } from '../numbers';
import { nodesWithin } from '../subjects';
import { type Closure, type Int, integerOf, NONE, type Value } from '../values';
import type { Observation } from './observations';
import { Sizer } from './sizes';

/** What holds for every launch of a kernel whose body is Python. */
export interface PythonBody extends Omit<LoweredKernel, 'statements'> {
  readonly facts: KernelFacts | undefined;
}

const MAX_TUPLE = 4;

function meaningOf(m: Machine, given: Value): Meaning {
  const value = m.resolve(given);
  const closure =
    value.kind === 'function'
      ? value
      : value.kind === 'modelled' && value.kernel?.language === 'numba'
        ? value.kernel.closure
        : undefined;
  if (closure) return { kind: 'function', definition: closure.definition, globals: globalsOf(m, closure) };
  const number = integerOf(value);
  if (number !== undefined) return { kind: 'number', value: number };
  if (value.kind === 'tuple' && value.items.length <= MAX_TUPLE)
    return { kind: 'tuple', items: value.items.map((item) => meaningOf(m, item)) };
  const itemSize = itemSizeOfType(value);
  const role = value.kind === 'opaque' && value.path ? roleInKernel(value.path) : undefined;
  return { kind: 'library', role, itemSize };
}

const globalsOf =
  (m: Machine, { scope }: Closure): Globals =>
  (name) => {
    let meaning: Meaning = { kind: 'library', role: undefined, itemSize: undefined };
    m.with({ scope, isMuted: true }, () => m.attempt(() => (meaning = meaningOf(m, evaluate(m, name)))));
    return meaning;
  };

const bodies = new WeakMap<Closure, PythonBody>();

/** Numba takes the values of globals when a kernel is first launched. */
export function bodyOf(m: Machine, closure: Closure): PythonBody {
  if (!bodies.has(closure)) {
    const { statements, ...rest } = lowerPythonKernel(closure.definition, globalsOf(m, closure));
    bodies.set(closure, { ...rest, facts: statements && summarise(statements) });
  }
  return bodies.get(closure)!;
}

const BLANK = {
  templateArguments: [],
  parameterTypes: [],
  overloaded: false,
  isTile: false,
  arguments: {},
  counts: [],
  isSolitary: false,
  takesOnePiece: false,
  freedom: undefined,
} as const;

const REGROUPS = { regroups: true, bound: undefined };

function pythonKernel({ kernel, body }: Observation): Kernel | undefined {
  if (kernel.language !== 'numba' && kernel.language !== 'triton') return undefined;
  const { name, nameSpan, outline } = kernel.closure.definition;
  const common = { ...BLANK, name, isPython: true, path: [name], definition: spanOf(nameSpan) } as const;
  if (kernel.language === 'triton' || !body)
    return {
      ...common,
      staticShared: 0,
      staticSharedDoubt: "Triton's compiler chooses it",
      launchBounds: undefined,
      blockIsFixed: true,
      facts: undefined,
    };
  const { value, node } = kernel.bounds ?? {};
  const maxThreads = value && integerOf(value.kind === 'tuple' ? (value.items[0] ?? NONE) : value);
  return {
    ...common,
    staticShared: body.staticShared,
    staticSharedDoubt: body.staticSharedDoubt,
    launchBounds: maxThreads && node ? { maxThreads, span: spanOf(node) } : undefined,
    blockIsFixed: body.staticShared > 0 || (outline.mentioned.has('threadIdx') && !outline.mentioned.has('blockDim')),
    facts: body.facts,
    freedom: body.seesBlocks ? undefined : [REGROUPS, REGROUPS, REGROUPS],
  };
}

const pathsIn = memoised(({ sites, conditions }: KernelFacts) => {
  const nodes = [...nodesIn(conditions), ...nodesBehind(...sites)];
  return { all: parametersAmong(nodes), buffers: new Set(nodes.flatMap(({ buffer }) => buffer?.path ?? [])) };
});

function extentGiven(m: Machine, array: Value, member: string): Int | undefined {
  const value =
    array.kind === 'array'
      ? member === 'size'
        ? productOf(m, array.shape)
        : array.shape[Number(member)]
      : array.kind === 'opaque'
        ? member === 'size'
          ? partOf(m, array, '.size').value
          : extentOf(m, array, Number(member))
        : undefined;
  return value?.kind === 'int' ? value : undefined;
}

/** A Python kernel's facts count elements, and a C++ kernel's count bytes. */
function bufferOf(m: Machine, value: Value, rank: number | undefined, sizer: Sizer): Given | undefined {
  if (value.kind !== 'array') return value.kind === 'none' ? undefined : { kind: 'pointer' };
  const factors =
    rank === undefined
      ? value.itemSize && [...value.shape, constant(value.itemSize)]
      : value.shape.length >= rank && value.shape.slice(0, rank);
  return factors
    ? { kind: 'device', span: value.span, bytes: sizer.sizeOf(productOf(m, factors)), offset: 0 }
    : { kind: 'pointer' };
}

function argumentsFor(m: Machine, facts: KernelFacts, { args, body }: Observation, sizer: Sizer): Kernel['arguments'] {
  const { all, buffers } = pathsIn(facts);
  const given: Record<string, Given> = {};
  for (const path of all) {
    const [position, member] = path.split('.') as [string, string?];
    const value = args[Number(position)];
    if (!value || (member !== undefined && !body)) continue;
    const number =
      member !== undefined
        ? extentGiven(m, value, member)
        : value.kind === 'int' || value.kind === 'opaque'
          ? asAny(value)
          : undefined;
    const own = buffers.has(path)
      ? bufferOf(m, value, body && (body.ranks.get(path) ?? Infinity), sizer)
      : number && ({ kind: 'number', size: sizer.sizeOf(number) } as const);
    if (own) given[path] = own;
  }
  return given;
}

/** One block, on a line that says so or under a comment that does. */
function isWarmUp({ file: { text }, start }: Span, grid: readonly Int[]): boolean {
  if (grid.some(({ operand }) => operand !== 1n)) return false;
  const lineStart = text.lastIndexOf('\n', start) + 1;
  const above = text.slice(text.lastIndexOf('\n', lineStart - 2) + 1, lineStart).trim();
  return tellsOfWarmUp(text.slice(start).split('\n', 1)[0]!) || (above.startsWith('#') && tellsOfWarmUp(above));
}

/** `compiled` is the kernel of a C++ source. */
export function kernelOf(
  m: Machine,
  observation: Observation,
  compiled: Kernel | undefined,
  sizer: Sizer,
  grid: readonly Int[],
): Kernel | undefined {
  const kernel = compiled ? { ...compiled, counts: [], freedom: undefined } : pythonKernel(observation);
  if (!kernel?.facts) return kernel;
  const counts = nodesWithin(grid.map(({ formula }) => formula)).filter(
    (node) => node.kind === 'named' && node.value !== null,
  );
  const takesOnePiece = counts.some((node) => m.unknowns.remainders.has(node)) || isWarmUp(observation.call, grid);
  return { ...kernel, takesOnePiece, arguments: argumentsFor(m, kernel.facts, observation, sizer) };
}
