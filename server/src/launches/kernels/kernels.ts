import { kept, memoised } from '../../common/collections';
import type { Kernel } from '../../domain/launch';
import type { Evaluator } from '../../evaluate/evaluator';
import type { Observation } from '../../evaluate/findings/observation';
import type { Attribute, Body, FunctionDeclaration, TemplateArgument } from '../../frontend/cpp/ast';
import { spanOf } from '../../frontend/cpp/locate';
import { declareUnit } from '../../frontend/cpp/semantics/declare';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import { resolveArgument } from '../../frontend/cpp/semantics/lookup';
import { declarationsOf, type FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import type { FunctionEntity } from '../../frontend/cpp/semantics/scope';
import { lastName, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { bindArguments } from '../../frontend/cpp/semantics/templates';
import { flattened } from '../../frontend/cpp/semantics/types';
import type { BodyEdit } from '../../frontend/cpp/unit';
import type { Triple } from '../../gpu/gpu';
import type { KernelFacts } from '../../kernel/facts';
import { keyOfKernel, placeOfKernel } from '../../survey/kernel-keys';
import { argumentsFor, takesOnePiece, unusedCountsOf } from './arguments';
import { factsOf, mostReadOf } from './facts';
import { freedomOf, isSolitary } from './freedom';
import { type Identity, identityOf } from './identity';
import type { Summary } from './summary';

export const attributeOf = ({ entity, declaration }: FunctionInstance, name: string): Attribute | undefined =>
  [declaration, ...declarationsOf(entity)]
    .flatMap(({ attributes }) => attributes)
    .find((attribute) => attribute.name === name);

/** `(256, 1, 1)` parses as a comma expression. */
const itemsOfTuple = (tuple: TemplateArgument): TemplateArgument[] =>
  tuple.kind === 'comma' ? [...itemsOfTuple(tuple.left), tuple.right] : [tuple];

function hasDirective({ tokens, from, to }: Body): boolean {
  const [first, last] = [tokens[from], tokens[to - 1]];
  return !first || first.file !== last?.file || /#\s*if/.test(first.file.text.slice(first.start, last.end));
}

export class Kernels {
  private readonly summariesOf = memoised((_: FunctionDeclaration) => new Map<string, Summary>());

  private readonly identitiesOf = memoised((_: FunctionDeclaration) => new Map<string, Identity>());

  private readonly devicePasses = new Map<number, ReadonlyMap<string, FunctionEntity>>();

  private readonly editsOnDevice = new WeakMap<FunctionDeclaration, ReadonlyMap<number, BodyEdit | undefined>>();

  private readonly factsOf = memoised(({ instance }: Summary) => factsOf(this.evaluator, instance));

  private readonly readOf = memoised((_: Body) => new Set<Summary>());

  constructor(private readonly evaluator: Evaluator) {}

  get hasDevicePass(): boolean {
    return this.devicePasses.size > 0;
  }

  /** Reads an edited function as each device pass has it, where that matters. False if one of them cannot. */
  readOnDevice({ before, after }: BodyEdit): boolean {
    const { request } = this.evaluator;
    const { file } = after.tokens.at(-1)!;
    const readIn = (cudaArch: number): BodyEdit | undefined =>
      request
        .devicePass(cudaArch)
        .editIn(file)
        ?.bodies.find((one) => placeOfKernel(one.before) === placeOfKernel(before));
    const archs = after.specifiers.has('__global__') ? this.cudaArchsFor(after) : [];
    const edits = new Map(archs.map((cudaArch) => [cudaArch, readIn(cudaArch)]));
    this.editsOnDevice.set(after, edits);
    return [...edits.values()].every(Boolean);
  }

  /** The same instantiation as the device compiler sees it; undefined if that pass leaves it out. */
  private onDevice(instance: FunctionInstance, cudaArch: number): FunctionInstance | undefined {
    const { request, constants } = this.evaluator;
    let kernels = this.devicePasses.get(cudaArch);
    if (!kernels) {
      const { functions } = declareUnit(request.devicePass(cudaArch), constants).program;
      const launchable = functions.filter(({ declaration }) => declaration.specifiers.has('__global__'));
      this.devicePasses.set(
        cudaArch,
        (kernels = new Map(launchable.map((entity) => [placeOfKernel(entity.declaration), entity]))),
      );
    }
    const entity = kernels.get(placeOfKernel(instance.entity.declaration));
    if (!entity) return undefined;
    const declaration =
      this.editsOnDevice.get(instance.declaration)?.get(cudaArch)?.after ??
      [entity.declaration, ...entity.specialisations].find(
        (one) => placeOfKernel(one) === placeOfKernel(instance.declaration),
      );
    const binding = bindArguments(entity.declaration.template ?? [], flattened(instance.args), entity.scope);
    return declaration && binding && { entity, declaration, ...binding };
  }

  private numbersOf(args: readonly TemplateArgument[], instance: FunctionInstance): (number | null)[] {
    const values = this.evaluator.alone(() => args.map((argument) => resolveArgument(argument, instance.scope))) ?? [];
    return values.map((value) => (value.kind === 'constant' ? Number(value.value) : null));
  }

  private axesOf(args: readonly TemplateArgument[], instance: FunctionInstance): Triple<number | null> {
    const [x = null, y = 1, z = 1] = this.numbersOf(args, instance);
    return [x, y, z];
  }

  private summariseOne(instance: FunctionInstance): Summary {
    const bounds = attributeOf(instance, '__launch_bounds__');
    const [maxThreads, , maxBlocks] = bounds ? this.numbersOf(bounds.args, instance) : [];
    const blockSize = attributeOf(instance, '__block_size__');
    const [block, blockCluster] = blockSize?.args.map(itemsOfTuple) ?? [];
    const dimensions = attributeOf(instance, '__cluster_dims__') ?? (blockCluster && blockSize);
    return {
      instance,
      staticShared: this.evaluator.staticSharedOf(instance),
      launchBounds: bounds && maxThreads && maxThreads > 0 ? { maxThreads, span: spanOf(bounds) } : undefined,
      cluster: dimensions && { axes: this.axesOf(blockCluster ?? dimensions.args, instance), span: spanOf(dimensions) },
      clusterBound: bounds && maxBlocks && maxBlocks > 0 ? { maxBlocks, span: spanOf(bounds) } : undefined,
      fixedBlock: block && this.axesOf(block, instance),
      gridCountsClusters: blockSize !== undefined && dimensions !== undefined,
    };
  }

  /** The device passes in which a kernel could be another than in the host's. */
  private cudaArchsFor({ body, attributes }: FunctionDeclaration): number[] {
    const { target, unit } = this.evaluator.request;
    const mayDiffer = body && (attributes.length > 0 || mentionsOf(body).has('__shared__') || hasDirective(body));
    if (!unit.readsCudaArch || !mayDiffer) return [];
    const numbers = [target.assumed, ...target.candidates].map(({ architecture }) =>
      Math.round(Number(architecture.cc) * 100),
    );
    // Of several GPUs, the oldest and the newest stand for all.
    return [...new Set([numbers[0] ?? 0, Math.min(...numbers), Math.max(...numbers)])];
  }

  private summarise(instance: FunctionInstance): Summary {
    const passes = this.cudaArchsFor(instance.declaration).map((cudaArch) => this.onDevice(instance, cudaArch));
    if (passes.length === 0) return this.summariseOne(instance);
    const all = passes.flatMap((one) => (one ? [this.summariseOne(one)] : []));
    const [first] = all;
    if (!first || all.length < passes.length)
      return {
        instance,
        staticShared: { bytes: 0, doubt: 'the device pass does not declare it' },
        launchBounds: undefined,
        cluster: undefined,
        clusterBound: undefined,
        fixedBlock: undefined,
        gridCountsClusters: false,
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
      clusterBound: all.every(({ clusterBound }) => clusterBound?.maxBlocks === first.clusterBound?.maxBlocks)
        ? first.clusterBound
        : undefined,
    };
  }

  summaryOf(instance: FunctionInstance): Summary {
    return kept(this.summariesOf(instance.declaration), keyOfKernel(instance), () => this.summarise(instance));
  }

  private factsFor(summary: Summary, { shared }: Observation): KernelFacts | undefined {
    const { body } = summary.instance.declaration;
    if (!body) return undefined;
    const read = this.readOf(body);
    if (read.size < mostReadOf(body)) read.add(summary);
    // Dynamic shared memory that was not given is worth a reading at any length.
    const mayLackBytes = shared.operand === 0n && this.evaluator.survey.shared.mayBeDynamicIn(body);
    return mayLackBytes || read.has(summary) ? this.factsOf(summary) : undefined;
  }

  /** `alike` are all the paths that launch with the sizes of this one. */
  describe(instance: FunctionInstance, observation: Observation, alike: readonly Observation[]): Kernel {
    const { evaluator } = this;
    const summary = this.summaryOf(instance);
    const identity = this.identityOf(instance);
    const { body } = instance.declaration;
    const names = body ? mentionsOf(body) : new Set();
    const threads = observation.block.axes.reduce(
      (product, { operand }) => (typeof operand === 'bigint' ? product * operand : 0n),
      1n,
    );
    const tied =
      flattened(instance.args).some((value) => value.kind === 'constant' && value.value === threads) ||
      BigInt(summary.launchBounds?.maxThreads ?? -1) === threads;
    const facts = this.factsFor(summary, observation);
    return {
      name: identity.name,
      label: identity.label,
      path: identity.path,
      templateArguments: identity.templateArguments,
      parameterTypes: identity.parameterTypes,
      overloaded: identity.overloaded,
      definition: identity.definition,
      isTile: identity.isTile,
      staticShared: summary.staticShared.bytes,
      staticSharedDoubt: summary.staticShared.doubt,
      launchBounds: summary.launchBounds,
      declaredBlock: summary.fixedBlock,
      blockIsFixed:
        tied ||
        identity.isTile ||
        summary.staticShared.bytes > 0 ||
        summary.fixedBlock !== undefined ||
        (names.has('threadIdx') && !names.has('blockDim')),
      facts,
      isTooLong: body !== undefined && !facts,
      arguments: facts ? argumentsFor(evaluator, facts, observation, alike) : {},
      counts: facts ? unusedCountsOf(evaluator, facts, observation) : [],
      isSolitary: facts?.conditions.length === 0 && isSolitary(evaluator.survey, lastName(instance.declaration.name)),
      takesOnePiece: facts !== undefined && takesOnePiece(evaluator.findings, observation),
      freedom: freedomOf(evaluator, summary, observation),
    };
  }

  private identityOf(instance: FunctionInstance): Identity {
    const identities = this.identitiesOf(instance.declaration);
    return kept(identities, keyOfInstance(instance), () => identityOf(this.evaluator, instance));
  }
}
