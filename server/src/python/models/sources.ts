// The libraries that compile CUDA C++ from a string: CuPy, PyCUDA, cuda.core and PyTorch.
import { serialOf } from '../../common/attached';
import { spanOf } from '../../frontend/python/ast';
import { CUDA_CORE, CUPY, DRIVER, PYCUDA, PYCUDA_PREPARED, TORCH } from '../../library/python/launchers';
import type { Span } from '../../source/source';
import { argumentOf, argumentsAt, valueOfArgument } from '../arguments';
import { itemsOf } from '../collections';
import { blur } from '../forgetting';
import { implied, type KernelObject, observe, passedValues, unknownKernel } from '../launching/observations';
import { Machine } from '../machine';
import { leavesOf } from '../merge';
import type { CudaSource } from '../request';
import { concatenated, printed, textValue, textOfFile } from '../strings';
import {
  type Arguments,
  callable,
  type Modelled,
  NONE,
  type Passed,
  stringOf,
  type Text,
  tuple,
  type Value,
} from '../values';
import type { Model, Models } from './model';

/** cuda.core's `ProgramOptions`. A macro is `NAME=value` or a pair, or there is a list of those. */
function flagsOfProgram(m: Machine, { named, hasMoreNames, call }: Arguments): string[] | undefined {
  if (hasMoreNames || named.has('pre_include') || named.has('undefine_macro')) return undefined;
  const given = named.get('define_macro')?.value;
  const macros = !given ? [] : given.kind === 'list' ? itemsOf(m, given) : [given];
  const texts = macros?.map((macro) =>
    (macro.kind === 'tuple' ? macro.items : [macro]).map((part) => stringOf(printed(m, part, call))),
  );
  return texts?.flat().includes(undefined) === false ? texts.map((parts) => `-D${parts.join('=')}`) : undefined;
}

/** The flags that are known, or undefined if there may be others. */
function optionsOf(m: Machine, given: Value | undefined): string[] | undefined {
  if (!given || given.kind === 'none') return [];
  if (given.kind === 'modelled' && given.settings) return flagsOfProgram(m, given.settings);
  const options = (given.kind === 'dict' ? undefined : itemsOf(m, given))?.map((item) => stringOf(m.resolve(item)));
  return options?.every((option) => option !== undefined) ? options : undefined;
}

function cudaSourceOf(
  m: Machine,
  code: Value | undefined,
  options: readonly string[] | undefined,
): CudaSource | undefined {
  if (code?.kind !== 'text') return undefined;
  const { from } = code.excerpt.pieces.find(({ isVerbatim }) => isVerbatim) ?? {};
  const key = JSON.stringify([from?.file.path, from?.start, options, code.excerpt.text]);
  const { sources } = m.session;
  if (!sources.has(key)) sources.set(key, { text: code, options, home: m.context.scope.module.file });
  return sources.get(key);
}

/** Code out of sight that is given a whole CUDA program is taken to compile it, with flags of its own. */
export function noteHandedText(m: Machine, text: Text): void {
  if (text.holes !== 'any' && text.excerpt.text.includes('<<<') && text.excerpt.text.includes('__global__'))
    cudaSourceOf(m, text, undefined);
}

export const keyOfKernel = (kernel: KernelObject): string =>
  `${kernel.language === 'c++' && kernel.source ? serialOf(kernel.source) : ''} ${kernel.name}`;

type Launching = (m: Machine, kernel: KernelObject, args: Arguments) => Value | undefined;

function compiledKernel(
  m: Machine,
  source: CudaSource | undefined,
  given: Passed | undefined,
  launch?: Launching,
): Modelled {
  const name = given && stringOf(m.resolve(given.value));
  const optIn = m.cell('the opt-in');
  const kernel: KernelObject = {
    language: 'c++',
    name: name ?? '?',
    source: name === undefined ? undefined : source,
    optIn,
  };
  const setOptIn = (bytes: Passed | undefined, place: Span): Value => {
    const { optIns } = m.session;
    optIns.set(place, (optIns.get(place) ?? new Set<string>()).add(keyOfKernel(kernel)));
    m.set(optIn, bytes ? tuple([bytes.value], [bytes.node]) : m.unknown(place));
    return NONE;
  };
  const methods: Readonly<Record<string, (args: Arguments) => Value | undefined>> = {
    prepare: () => self,
    set_shared_memory_config: ({ positional, call }) => setOptIn(positional[0], call),
    set_attribute: ({ positional: [key, bytes], call }) =>
      key?.value.kind === 'opaque' && key.value.path
        ? /MAX_DYNAMIC/.test(key.value.path)
          ? setOptIn(bytes, call)
          : NONE
        : setOptIn(undefined, call),
  };
  const self: Modelled = {
    kind: 'modelled',
    kernel,
    call: (args) => launch?.(m, kernel, args),
    attribute(member) {
      if (member.startsWith('prepared_')) return callable((args) => callPrepared(m, kernel, member, args));
      return Object.hasOwn(methods, member) ? callable(methods[member]!) : undefined;
    },
    store: (member, bytes) => void (member === 'max_dynamic_shared_size_bytes' && setOptIn(bytes, bytes.node)),
    forget: () => blur(m, optIn, 'may be set by code that is not followed'),
  };
  return self;
}

function library(m: Machine, source: CudaSource | undefined, launch?: Launching): Modelled {
  // Each name is one kernel, with one opt-in, however often it is asked for.
  const kernels = new Map<string | undefined, Modelled>();
  const get = callable((args) => {
    const given = argumentOf(m, args, 0, 'name');
    return m.split(given?.value ?? NONE, (value) => {
      const name = stringOf(value);
      if (name === undefined || !kernels.has(name))
        kernels.set(name, compiledKernel(m, source, given && { ...given, value }, launch));
      return kernels.get(name);
    });
  });
  const self: Modelled = {
    kind: 'modelled',
    attribute: (name) =>
      name === 'get_function' || name === 'get_kernel' ? get : name === 'compile' ? callable(() => self) : undefined,
  };
  return self;
}

export function callAsCupy(m: Machine, kernel: KernelObject, args: Arguments): Value | undefined {
  const [grid, block, passed] = ['grid', 'block', 'args'].map((name, i) => argumentOf(m, args, i, name));
  const shared = argumentOf(m, args, kernel.language === 'numba' ? 3 : -1, 'shared_mem');
  return (
    grid &&
    block &&
    observe(m, CUPY, kernel, args.call, (passed && itemsOf(m, passed.value)) ?? [], { grid, block, shared })
  );
}

export function callAsPycuda(m: Machine, kernel: KernelObject, args: Arguments): Value | undefined {
  const [grid = implied(args, 1), block, shared] = ['grid', 'block', 'shared'].map((name) =>
    argumentOf(m, args, -1, name),
  );
  const missing = {
    block: { node: args.call.callee, value: m.unknown(args.call, 'no block is given') },
    problem: 'The call has no `block=`; PyCUDA needs one, and raises `ValueError`.',
  };
  return observe(m, PYCUDA, kernel, args.call, passedValues(args), { grid, shared, ...(block ? { block } : missing) });
}

export function callPrepared(m: Machine, kernel: KernelObject, method: string, args: Arguments): Value | undefined {
  const [grid, given] = ['grid', 'block'].map((name, i) => argumentOf(m, args, i, name));
  if (!grid) return undefined;
  // In the old style, `prepare` has set the block.
  const isOld = !given || !leavesOf(m.resolve(given.value)).every(({ kind }) => kind === 'tuple' || kind === 'opaque');
  const block = isOld ? { value: m.unknown(args.call, '`prepare` sets the block'), node: args.call.callee } : given;
  const passed = isOld ? [] : passedValues(args, method.includes('async') ? 3 : 2);
  observe(m, PYCUDA_PREPARED, kernel, args.call, passed, {
    grid,
    block,
    shared: argumentOf(m, args, -1, 'shared_size'),
  });
  return m.unknown(args.call);
}

function callAsTorch(m: Machine, kernel: KernelObject, args: Arguments): Value {
  const ones = implied(args, 1, 1, 1);
  const [grid = ones, block = ones, passed, shared] = ['grid', 'block', 'args', 'shared_mem'].map((name, i) =>
    argumentOf(m, args, i, name),
  );
  return observe(m, TORCH, kernel, args.call, (passed && itemsOf(m, passed.value)) ?? [], { grid, block, shared });
}

const launchInCore: Model = (m, args) => {
  const [, config, given] = args.positional;
  if (!config || !given) return undefined;
  return m.splitAll([config.value, given.value], ([settings, target]) => {
    const own = (settings!.kind === 'modelled' && settings!.settings) || {
      ...argumentsAt(config.node),
      hasMoreNames: true,
    };
    const [grid, cluster, block, shared] = ['grid', 'cluster', 'block', 'shmem_size'].map((name, i) =>
      argumentOf(m, own, i, name),
    );
    const kernel = (target!.kind === 'modelled' && target!.kernel) || unknownKernel(given.node);
    if (grid && block)
      observe(m, CUDA_CORE, kernel, args.call, passedValues(args, 3), { grid, block, shared, cluster }, given.node);
  });
};

const launchInDriver: Model = (m, { positional, call }) => {
  const [kernel, shared] = [positional[0], positional[7]];
  if (!kernel || !shared) return undefined;
  const [grid, block] = [1, 4].map((first): Passed => {
    const axes = positional.slice(first, first + 3);
    return { value: tuple(axes.map(({ value }) => value)), node: { ...spanOf(axes[0]!.node), end: axes[2]!.node.end } };
  }) as [Passed, Passed];
  observe(m, DRIVER, unknownKernel(kernel.node), call, [], { grid, block, shared }, kernel.node);
  return undefined;
};

const launchConfig: Model = (m, args) => {
  const changes = m.cell('the configuration', tuple([]));
  return {
    kind: 'modelled',
    get settings() {
      return changes.value.kind === 'tuple' ? args : undefined;
    },
    store: () => blur(m, changes, 'is changed'),
    forget: () => blur(m, changes, 'is changed'),
  };
};

/** `code` and `options` name the parameters. */
function compiling(
  code: string,
  optionsAt: number,
  options: string,
  make: (m: Machine, source: CudaSource | undefined, args: Arguments) => Value,
): Model {
  return (m, args) => {
    const path = args.named.get('path');
    const given = path ? textOfFile(m, m.resolve(path.value)) : argumentOf(m, args, 0, code)?.value;
    return m.split(given ?? NONE, (text) =>
      make(m, cudaSourceOf(m, text, optionsOf(m, valueOfArgument(m, args, optionsAt, options))), args),
    );
  };
}

const loadInline: Model = (m, args) => {
  const given = valueOfArgument(m, args, 2, 'cuda_sources');
  const parts = given && (itemsOf(m, given) ?? [given]);
  if (!parts) return undefined;
  const { call } = args;
  const text = concatenated(
    parts.flatMap((part) => [printed(m, part, call), textValue('\n', call)]),
    call,
  );
  cudaSourceOf(m, text, optionsOf(m, valueOfArgument(m, args, 5, 'extra_cuda_cflags')));
  if (text.holes === 'any' && m.context.scope.module.isMain && !m.context.isMuted)
    m.session.notes.set(call, 'Part of `cuda_sources` is not known, so a launch in that part was not checked.');
  return undefined;
};

export const SOURCE_MODELS: Models = {
  'cupy.RawKernel': compiling('code', 2, 'options', (m, source, args) =>
    compiledKernel(m, source, argumentOf(m, args, 1, 'name'), callAsCupy),
  ),
  'cupy.RawModule': compiling('code', -1, 'options', (m, source) => library(m, source, callAsCupy)),
  'pycuda.compiler.SourceModule': compiling('source', 2, 'options', (m, source) => library(m, source, callAsPycuda)),
  'pycuda.driver.module_from_{file,buffer}': (m) => library(m, undefined, callAsPycuda),
  'cuda.core.Program': compiling('code', 2, 'options', (m, source) => library(m, source)),
  'cuda.core.ProgramOptions': (_, settings) => ({ kind: 'modelled', settings }),
  'cuda.bindings.driver.cuLaunchKernel': launchInDriver,
  'cuda.core.LaunchConfig': launchConfig,
  'cuda.core.launch': launchInCore,
  'torch.cuda._compile_kernel': compiling('kernel_source', -1, 'nvcc_options', (m, source, args) =>
    compiledKernel(m, source, argumentOf(m, args, 1, 'kernel_name'), callAsTorch),
  ),
  'torch.utils.cpp_extension.load_inline': loadInline,
};
