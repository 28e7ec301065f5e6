import type { Triple } from '../gpu/gpu';
import { declareUnit } from '../semantics/declare';
import { resolveArgument } from '../semantics/lookup';
import { declarationsOf, type FunctionInstance, parameterTypes } from '../semantics/overloads';
import type { FunctionEntity } from '../semantics/scope';
import { lastName, mentionsAny, mentionsOf, nameToken } from '../semantics/syntax-queries';
import { bindArguments } from '../semantics/templates';
import {
  BOOL,
  decayed,
  flattened,
  INT,
  isFullyKnown,
  type TemplateValue,
  templateValueName,
  typeName,
} from '../semantics/types';
import type { Attribute, Body, FunctionDeclaration } from '../syntax/ast';
import { siteOf, spanOf } from '../syntax/locate';
import type { Span } from '../syntax/source';
import { sourcesOf } from './arithmetic';
import { HELPER_STEPS } from './budgets';
import { type Access, type KernelWatcher, watchKernel } from './kernel-accesses';
import type { ElementGuard, Kernel } from './launch';
import type { Observation } from './launches';
import type { Machine } from './machine';
import { signature } from './merge';
import { rangeOf } from './ranges';
import { sizeOf } from './sizes';
import { type StaticShared, staticSharedOf } from './static-shared';
import { operandKey, unknownsIn, withoutCasts } from './terms';
import { chainOf, hasAncestor } from './trace';
import type { Int, Value } from './values';

/** What holds for an instantiation, however it is launched. */
export interface Summary {
  /** As the device pass for the assumed GPU has it. */
  readonly instance: FunctionInstance;
  readonly staticShared: StaticShared;
  readonly launchBounds: Kernel['launchBounds'];
  readonly cluster: { readonly axes: Triple<number | null>; readonly span: Span } | undefined;
  /** `__block_size__` changes what the launch's arguments mean. */
  readonly fixesBlock: boolean;
}

type Findings = Pick<Kernel, 'dynamicSharedUse' | 'sharedOverruns' | 'elementGuards'>;

const NO_FINDINGS: Findings = { dynamicSharedUse: undefined, sharedOverruns: [], elementGuards: [] };
const GRID_WIDE: ReadonlySet<string> = new Set(['gridDim', 'this_grid']);
const BLOCK_INDEX: ReadonlySet<string> = new Set(['blockIdx']);
const VECTORS: ReadonlySet<string> = new Set([
  'float2',
  'float4',
  'double2',
  'int2',
  'int4',
  'uint2',
  'uint4',
  'half2',
  '__half2',
]);
const MAX_KERNEL_RUNS = 400;
const MAX_INDEXED_KERNEL_TOKENS = 1500;

/** False for an axis of 1, and for a run-time one that is no quotient or is the usual `(n + block - 1) / block`. */
function mayRoundDown({ operand, trace }: Int, axis: number, threads: Int | undefined): boolean {
  if (typeof operand === 'bigint') return operand > 1n || axis === 0;
  return hasAncestor(trace, (part) => {
    if (part.kind !== 'operation' || (part.operator !== '/' && part.operator !== '>>' && part.operator !== 'divide'))
      return false;
    const dividend = part.operands[0] && chainOf(part.operands[0]).at(-1);
    const outstripsBlock = (part.operands[1]?.value ?? 0) > (threads?.trace.value ?? Infinity);
    return outstripsBlock || dividend?.kind !== 'operation' || (dividend.operator !== '+' && dividend.operator !== '-');
  });
}

function positionOf({ name }: FunctionDeclaration): string {
  const token = nameToken(name);
  const site = token && siteOf(token);
  return `${lastName(name)} ${site?.file.path}:${site?.start}`;
}

const argumentsText = ({ args }: FunctionInstance): string => flattened(args).map(templateValueName).join(', ');

const kernelKeys = new WeakMap<FunctionInstance, string>();

/** Holds a `?` unless the instantiation is fully known. */
export function keyOfKernel(instance: FunctionInstance): string {
  const key =
    kernelKeys.get(instance) ??
    `${positionOf(instance.entity.declaration).replaceAll('?', '')}<${argumentsText(instance)}>`;
  kernelKeys.set(instance, key);
  return key;
}

const attributeOf = ({ entity, declaration }: FunctionInstance, name: string): Attribute | undefined =>
  [declaration, ...declarationsOf(entity)]
    .flatMap(({ attributes }) => attributes)
    .find((attribute) => attribute.name === name);

function hasDirective({ tokens, from, to }: Body): boolean {
  const [first, last] = [tokens[from], tokens[to - 1]];
  return !first || first.file !== last?.file || /#\s*if/.test(first.file.text.slice(first.start, last.end));
}

function displayed(value: TemplateValue): string {
  if (value.kind === 'constant' && value.type === BOOL) return `${value.value === 1n}`;
  if (value.kind === 'type' && value.type.kind === 'unknown') return value.type.name;
  return value.kind === 'unknown' ? value.name : templateValueName(value).replace(/^&/, '');
}

const knownOrNull = (name: string): string | null => (isFullyKnown(name) ? name : null);

export class Kernels {
  private readonly summaries = new Map<string, Summary>();
  private readonly findings = new Map<string, Findings>();
  private readonly devicePasses = new Map<number, ReadonlyMap<string, FunctionEntity>>();

  constructor(private readonly m: Machine) {}

  private sharedNames: ReadonlySet<string> | undefined;
  private dynamicNames: ReadonlySet<string> | undefined;

  private sharedGlobals(dynamicOnly: boolean): string[] {
    const declarations = this.m.session.index.global.program.variables.map(({ declaration }) => declaration);
    return declarations
      .filter(({ specifiers }) => specifiers.has('__shared__') && (!dynamicOnly || specifiers.has('extern')))
      .map(({ name }) => lastName(name));
  }

  /** Whether code may use shared memory, itself or through what it calls. */
  touchesShared(body: Body): boolean {
    return this.m.session.index.mentions(
      body,
      (this.sharedNames ??= this.m.session.index.namesReaching(new Set(['__shared__', ...this.sharedGlobals(false)]))),
    );
  }

  private dynamicSharedNames(): ReadonlySet<string> {
    return (this.dynamicNames ??= this.m.session.index.namesReaching(new Set(['extern', ...this.sharedGlobals(true)])));
  }

  /** The same instantiation as the device compiler sees it; undefined if that pass leaves it out. */
  private onDevice(instance: FunctionInstance, cudaArch: number): FunctionInstance | undefined {
    const { request, constants } = this.m.session;
    let kernels = this.devicePasses.get(cudaArch);
    if (!kernels) {
      const { functions } = declareUnit(request.devicePass(cudaArch), constants).program;
      const launchable = functions.filter(({ declaration }) => declaration.specifiers.has('__global__'));
      this.devicePasses.set(
        cudaArch,
        (kernels = new Map(launchable.map((entity) => [positionOf(entity.declaration), entity]))),
      );
    }
    const entity = kernels.get(positionOf(instance.entity.declaration));
    if (!entity) return undefined;
    const declaration = [entity.declaration, ...entity.specialisations].find(
      (one) => positionOf(one) === positionOf(instance.declaration),
    );
    const binding = bindArguments(entity.declaration.template ?? [], flattened(instance.args), entity.scope);
    return declaration && binding && { entity, declaration, ...binding };
  }

  private numbersOf(attribute: Attribute, instance: FunctionInstance): (number | null)[] {
    const resolve = (): TemplateValue[] => attribute.args.map((argument) => resolveArgument(argument, instance.scope));
    return this.m
      .within(HELPER_STEPS, resolve, () => [])
      .map((value) => (value.kind === 'constant' ? Number(value.value) : null));
  }

  private summariseOne(instance: FunctionInstance): Summary {
    const bounds = attributeOf(instance, '__launch_bounds__');
    const maxThreads = bounds && this.numbersOf(bounds, instance)[0];
    const dimensions = attributeOf(instance, '__cluster_dims__');
    const [x = null, y = 1, z = 1] = dimensions ? this.numbersOf(dimensions, instance) : [];
    return {
      instance,
      staticShared: staticSharedOf(this.m, instance),
      launchBounds: bounds && maxThreads && maxThreads > 0 ? { maxThreads, span: spanOf(bounds) } : undefined,
      cluster: dimensions && { axes: [x, y, z], span: spanOf(dimensions) },
      fixesBlock: attributeOf(instance, '__block_size__') !== undefined,
    };
  }

  private summarise(instance: FunctionInstance): Summary {
    const { target, session } = this.m;
    const { body, attributes } = instance.declaration;
    const mayDiffer = body && (attributes.length > 0 || mentionsOf(body).has('__shared__') || hasDirective(body));
    if (!session.request.unit.readsCudaArch || !mayDiffer) return this.summariseOne(instance);
    const numbers = [target.assumed, ...target.candidates].map(({ architecture }) =>
      Math.round(Number(architecture.cc) * 100),
    );
    // Of several GPUs, the oldest and the newest stand for all.
    const passes = [...new Set([numbers[0] ?? 0, Math.min(...numbers), Math.max(...numbers)])].map((cudaArch) =>
      this.onDevice(instance, cudaArch),
    );
    const all = passes.flatMap((one) => (one ? [this.summariseOne(one)] : []));
    const [first] = all;
    if (!first || all.length < passes.length)
      return {
        instance,
        staticShared: { bytes: 0, doubt: 'the device pass does not declare it' },
        launchBounds: undefined,
        cluster: undefined,
        fixesBlock: false,
      };
    const bytes = Math.min(...all.map(({ staticShared }) => staticShared.bytes));
    const varies = all.some(({ staticShared }) => staticShared.bytes !== bytes);
    return {
      ...first,
      staticShared: {
        ...first.staticShared,
        bytes,
        doubt: first.staticShared.doubt ?? (varies ? 'it depends on the GPU' : undefined),
      },
      launchBounds: all.every(({ launchBounds }) => launchBounds?.maxThreads === first.launchBounds?.maxThreads)
        ? first.launchBounds
        : undefined,
      cluster: all.every(({ cluster }) => cluster?.axes.join() === first.cluster?.axes.join())
        ? first.cluster
        : undefined,
    };
  }

  summaryOf(instance: FunctionInstance): Summary {
    const key = keyOfKernel(instance);
    const summary = this.summaries.get(key) ?? this.m.apart(() => this.summarise(instance));
    this.summaries.set(key, summary);
    return summary;
  }

  private guardsOf(watcher: KernelWatcher, observation: Observation): ElementGuard[] {
    const comparisons = watcher.accesses.filter(
      (access): access is Extract<Access, { kind: 'comparison' }> => access.kind === 'comparison',
    );
    const guards = new Map<string, ElementGuard>();
    for (const { index, bound, below, inLoop, node } of comparisons) {
      const axis = below && !inLoop ? watcher.globalIndexAxis(index) : undefined;
      // Any other index that is tested against the same bound means that a thread takes several elements.
      const sameBound = comparisons.filter(
        (other) => withoutCasts(other.bound.operand) === withoutCasts(bound.operand),
      );
      if (axis === undefined || sameBound.some((other) => watcher.globalIndexAxis(other.index) === undefined)) continue;
      const key = `${axis} ${operandKey(bound.operand)}`;
      const hasTail =
        typeof bound.operand === 'bigint' && sourcesOf(bound).some((source) => this.m.session.remainders.has(source));
      if (!guards.has(key) && !hasTail)
        guards.set(key, { axis, bound: sizeOf(this.m.session, bound, observation.state), guard: spanOf(node) });
    }
    return [...guards.values()];
  }

  /** Runs the body, if a rule could learn something from it. */
  private findingsOf({ instance, staticShared }: Summary, observation: Observation): Findings {
    const { body } = instance.declaration;
    const { block, shared, args, state } = observation;
    if (!body) return NO_FINDINGS;
    const names = mentionsOf(body);
    const knownBlock = block.axes.every(({ operand }) => typeof operand === 'bigint');
    const dynamicBytes = typeof shared.operand === 'bigint' && shared.operand > 0n ? Number(shared.operand) : undefined;
    const mayLackBytes =
      shared.operand === 0n && this.touchesShared(body) && mentionsAny(body, this.dynamicSharedNames());
    const readsShared =
      mayLackBytes ||
      (knownBlock &&
        (staticShared.bytes > 0 || (dynamicBytes && names.has('extern'))) &&
        body.to - body.from < MAX_INDEXED_KERNEL_TOKENS);
    const mayGuard =
      observation.grid.axes.some((size, axis) => mayRoundDown(size, axis, block.axes[axis])) &&
      !mentionsAny(body, VECTORS) &&
      mentionsAny(body, this.m.session.index.namesReaching(BLOCK_INDEX)) &&
      !mentionsAny(body, this.m.session.index.namesReaching(GRID_WIDE));
    if (!readsShared && !mayGuard) return NO_FINDINGS;
    // Only a guard's bound is reported in the launch's own terms. To all else, unknowns of one kind and range are alike.
    const describe = (value: Value): string => {
      if (value.kind !== 'int') return value.kind === 'aggregate' ? signature(value, true) : '';
      if (mayGuard || typeof value.operand === 'bigint') return signature(value, true);
      const { min, max } = rangeOf(value.operand, state.facts);
      const isInput = unknownsIn(value.operand).every(({ origin }) => origin.source === 'data');
      return `${min > 0n ? min : '…'}..${max < INT.max ? max : '…'} ${isInput}`;
    };
    const key = [
      keyOfKernel(instance),
      signature(shared, false),
      mayGuard,
      ...[...block.axes, ...args].map(describe),
    ].join(' ');
    const cached = this.findings.get(key);
    if (cached || this.findings.size >= MAX_KERNEL_RUNS) return cached ?? NO_FINDINGS;
    const { watcher, complete } = this.m.apart(() =>
      watchKernel(this.m, instance, body, block.axes, args, state.facts, {
        dynamicUse: mayLackBytes,
        guards: mayGuard,
        dynamicBytes,
      }),
    );
    const use = watcher.dynamicUse;
    const findings: Findings = {
      dynamicSharedUse: use && { array: use.array.name.text, span: spanOf(use.node) },
      sharedOverruns: watcher.overruns.map(({ array, length, index, node }) => ({
        array: array.name.text,
        length,
        index,
        access: spanOf(node),
        declaration: siteOf(array.name),
      })),
      elementGuards: mayGuard && complete && !use && !watcher.scalesIndex ? this.guardsOf(watcher, observation) : [],
    };
    this.findings.set(key, findings);
    return findings;
  }

  describe(instance: FunctionInstance, observation: Observation): Kernel {
    const summary = this.summaryOf(instance);
    const { declaration, entity } = instance;
    const name = lastName(declaration.name);
    const args = flattened(instance.args);
    const names = declaration.body ? mentionsOf(declaration.body) : new Set();
    const threads = observation.block.axes.reduce(
      (product, { operand }) => (typeof operand === 'bigint' ? product * operand : 0n),
      1n,
    );
    const tied =
      args.some((value) => value.kind === 'constant' && value.value === threads) ||
      BigInt(summary.launchBounds?.maxThreads ?? -1) === threads;
    const functions = entity.scope.names.get(name);
    const token = nameToken(declaration.name);
    return {
      name: args.length > 0 ? `${name}<${args.map(displayed).join(', ')}>` : name,
      path: [...entity.scope.path, name],
      templateArguments: args.map((value) => (value.kind === 'entity' ? null : knownOrNull(templateValueName(value)))),
      parameterTypes: parameterTypes(instance).map((type) => knownOrNull(typeName(decayed(type)))),
      overloaded: functions?.kind === 'functions' && functions.overloads.length > 1,
      definition: token ? siteOf(token) : spanOf(declaration.name),
      staticShared: summary.staticShared.bytes,
      staticSharedDoubt: summary.staticShared.doubt,
      launchBounds: summary.launchBounds,
      blockIsFixed:
        tied ||
        summary.staticShared.bytes > 0 ||
        summary.fixesBlock ||
        (names.has('threadIdx') && !names.has('blockDim')),
      ...this.findingsOf(summary, observation),
    };
  }
}
