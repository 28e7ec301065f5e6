import { groupBy, intersects, kept } from '../common/collections';
import type { OptIn } from '../domain/launch';
import { withoutCasts } from '../domain/terms';
import type { EvaluatedUnit } from '../evaluate/findings/findings';
import type { Observation } from '../evaluate/findings/observation';
import type { OptInRequest } from '../evaluate/paths/opt-in-requests';
import type { Int } from '../evaluate/values/values';
import type { FunctionInstance } from '../frontend/cpp/semantics/overloads';
import { lastName, mentionsAny, mentionsOf, occurrencesOf } from '../frontend/cpp/semantics/syntax-queries';
import { isFullyKnown } from '../frontend/cpp/semantics/types';
import { ATTRIBUTE_SETTERS, onlyInspectsKernel } from '../library/launch-api';
import type { TokenRange } from '../source/token';
import { keyOfKernel } from '../survey/kernel-keys';
import { meansOnlyLocals } from '../survey/namesakes';
import { namesInTemplateTypes } from '../survey/type-arguments';
import type { Definition } from '../survey/unit-index';
import type { Guesses } from './guesses/guesses';
import type { Kernels } from './kernels/kernels';
import { argumentOf, visibleSpelling } from './sizes';

/** Those for the kernels of one name. */
interface Requests {
  readonly byKey: ReadonlyMap<string, readonly OptInRequest[]>;
  /** One is for an instantiation that is not known. */
  readonly vague: boolean;
}

const NO_REQUESTS: Requests = { byKey: new Map(), vague: false };

const AT_RUN_TIME = 'it is set to a run-time value';
const SET_ELSEWHERE = 'another file may set it';

const unknown = (why: string): OptIn => ({ kind: 'unknown', why });

function fromRequest({ bytes, node }: OptInRequest): OptIn {
  return bytes === undefined || !node
    ? unknown(AT_RUN_TIME)
    : { kind: 'set', bytes, argument: argumentOf([node]), spelling: visibleSpelling(node) };
}

/** Nothing in the unit calls it, so another file gets its result. */
const mayReturnKernel = ({ findings: { coverage }, survey }: EvaluatedUnit, { declaration }: Definition): boolean =>
  !coverage.entered.has(declaration) &&
  declaration.result !== undefined &&
  survey.slicer.shapes.of(declaration.result) !== 'number';

/** Whether the name stands anywhere but among the arguments of the CUDA runtime, as in a query of its occupancy. */
const passesOn = (code: TokenRange, name: string): boolean =>
  occurrencesOf(name, code).some(({ callee }) => !onlyInspectsKernel(callee));

/** A function that leads to no launch is run only from its callers, and those may all be in other files. */
function isPassedOnUnseen({ findings: { coverage }, index, request }: EvaluatedUnit, kernel: string): boolean {
  const tables = index.initialised.filter((global) => mentionsOf(global).has(kernel)).map(({ name }) => lastName(name));
  if (tables.some((name) => request.otherFiles.declareExtern(name))) return true;
  return [kernel, ...tables].some((name) =>
    index
      .mentioning(name)
      .filter(({ declaration, body }) => !coverage.entered.has(declaration) && !index.launches(body))
      .some(({ declaration }) => passesOn(declaration, name) && !meansOnlyLocals(declaration, name)),
  );
}

/** Which opt-in holds at a launch. Asked once evaluation is over, so that the order of entry points does not matter. */
export class OptIns {
  private byName: ReadonlyMap<string, Requests> | undefined;
  private inTemplateTypes: ReadonlySet<string> | undefined;
  private readonly unseenSetters = new Map<string, string | undefined>();
  private readonly verdicts = new Map<string, OptIn>();

  constructor(
    private readonly unit: EvaluatedUnit,
    private readonly kernels: Kernels,
    private readonly guesses: Guesses,
  ) {}

  private fallsShort(optIn: OptIn, instance: FunctionInstance, { operand }: Int): boolean {
    if (typeof operand !== 'bigint' || optIn.kind === 'unknown') return false;
    const { sharedPerBlockDefault } = this.unit.request.target.assumed.architecture;
    const staticBytes = this.kernels.summaryOf(instance).staticShared.bytes;
    return operand > (optIn.kind === 'set' ? optIn.bytes : sharedPerBlockDefault - staticBytes);
  }

  /** Whether an opt-in on the path may be raised unseen: by a callback, an override or a skipped branch. */
  private mayBeRaised(kernel: string): boolean {
    const { coverage } = this.unit.findings;
    const setters = this.unit.index.namesReaching(ATTRIBUTE_SETTERS);
    const mayRunAnyTime = [coverage.lostNames, coverage.escapedFunctions].some((names) => intersects(names, setters));
    return mayRunAnyTime || this.guesses.aboutOptIn(kernel) !== undefined;
  }

  /** Why code that was not run may set an attribute of the kernel. */
  private unseenSetter(name: string): string | undefined {
    const { index, request } = this.unit;
    const { coverage } = this.unit.findings;
    const isHandedOut =
      coverage.escapedFunctions.has(name) ||
      (this.inTemplateTypes ??= namesInTemplateTypes(request.unit.declarations)).has(name) ||
      index.unparsed.some((code) => mentionsOf(code).has(name)) ||
      index.mentioning(name).some((definition) => mayReturnKernel(this.unit, definition)) ||
      isPassedOnUnseen(this.unit, name);
    if (isHandedOut) return `\`${name}\` is handed to code that is not followed`;
    const macro = this.guesses.aboutOptIn(name);
    if (macro) return `it may be set in a branch that depends on \`${macro}\``;
    const setters = index.namesReaching(ATTRIBUTE_SETTERS);
    const mayRun = index
      .mentioning(name)
      .filter(
        ({ declaration, body }) =>
          !coverage.entered.has(declaration) && body.tokens[body.from]?.file !== request.unit.main,
      );
    const skipped = [...mayRun.map(({ body }) => body), ...coverage.lostCode];
    if (skipped.some((code) => mentionsOf(code).has(name) && mentionsAny(code, setters)))
      return 'it may be set in code that is not followed';
    return request.otherFiles.maySetAttributeOf(name) ? SET_ELSEWHERE : undefined;
  }

  private unseenSetterOf(name: string): string | undefined {
    return kept(this.unseenSetters, name, () => this.unseenSetter(name));
  }

  /** Sorted once, since thousands of instantiations may each ask among thousands of requests. */
  private requestsFor(attribute: OptInRequest['attribute'], name: string | undefined): Requests {
    this.byName ??= new Map(
      [...groupBy(this.unit.findings.optInRequests, (request) => `${request.attribute} ${request.name ?? ''}`)].map(
        ([group, requests]) => {
          const byKey = groupBy(requests, ({ instance }) => (instance ? keyOfKernel(instance) : '?'));
          return [group, { byKey, vague: ![...byKey.keys()].every(isFullyKnown) }];
        },
      ),
    );
    return this.byName.get(`${attribute} ${name ?? ''}`) ?? NO_REQUESTS;
  }

  private anywhere(instance: FunctionInstance, attribute: OptInRequest['attribute']): OptIn {
    const name = lastName(instance.declaration.name);
    const key = keyOfKernel(instance);
    const unnamed = this.requestsFor(attribute, undefined);
    const { byKey, vague } = this.requestsFor(attribute, name);
    const isVague = unnamed.vague || vague || (!isFullyKnown(key) && byKey.size > 0);
    if (isVague) return unknown('it is set for a kernel that is not known');
    const requests = byKey.get(key) ?? [];
    const why =
      instance.declaration.body || requests.length > 0
        ? this.unseenSetterOf(name)
        : 'the file that defines the kernel may set it';
    if (why) return unknown(why);
    const largest =
      requests.find(({ bytes }) => bytes === undefined) ??
      requests.toSorted((a, b) => (b.bytes ?? 0) - (a.bytes ?? 0))[0];
    return largest ? fromRequest(largest) : { kind: 'none' };
  }

  private verdictOn(instance: FunctionInstance, attribute: OptInRequest['attribute']): OptIn {
    return kept(this.verdicts, `${attribute} ${keyOfKernel(instance)}`, () => this.anywhere(instance, attribute));
  }

  private sharedRequestsOf(instance: FunctionInstance): readonly OptInRequest[] {
    return this.requestsFor('shared', lastName(instance.declaration.name)).byKey.get(keyOfKernel(instance)) ?? [];
  }

  /** As in `if (bytes >= 48 * 1024) cudaFuncSetAttribute(…, bytes);`, where nothing else sets the attribute. */
  private withThreshold(optIn: OptIn, { instance, shared, entry }: Observation): OptIn {
    if (optIn.kind !== 'unknown' || optIn.why !== AT_RUN_TIME || !instance) return optIn;
    const requests = this.sharedRequestsOf(instance);
    const own = requests.find(
      (request) =>
        request.entry === entry && request.size && withoutCasts(request.size.operand) === withoutCasts(shared.operand),
    );
    const bytes = Math.min(...requests.map(({ size }) => size?.least ?? 0));
    return own?.node && bytes > 1 ? { ...optIn, onlyFrom: { bytes, argument: argumentOf([own.node]) } } : optIn;
  }

  /** Marks an opt-in whose refusal would leave the launch short, though its own size may fit. */
  private withSole(optIn: OptIn, { instance, shared }: Observation): OptIn {
    if (optIn.kind !== 'set' || !instance || !this.fallsShort({ kind: 'none' }, instance, shared)) return optIn;
    const { kernels } = this;
    const { request } = this.unit;
    const total = optIn.bytes + kernels.summaryOf(instance).staticShared.bytes;
    const mayBeRefused = request.target.candidates.some(({ architecture }) => total > architecture.sharedPerBlockOptIn);
    if (!mayBeRefused || shared.operand === BigInt(optIn.bytes)) return optIn;
    const name = lastName(instance.declaration.name);
    const isSole =
      this.sharedRequestsOf(instance).every(({ bytes }) => bytes === optIn.bytes) &&
      this.verdictOn(instance, 'shared').kind === 'set' &&
      !this.mayBeRaised(name) &&
      !request.otherFiles.handOn(name);
    return isSole ? { ...optIn, isSole } : optIn;
  }

  at(observation: Observation, attribute: OptInRequest['attribute'] = 'shared'): OptIn {
    return this.withSole(this.requested(observation, attribute), observation);
  }

  private requested(observation: Observation, attribute: OptInRequest['attribute']): OptIn {
    const { instance, state, shared } = observation;
    if (!instance) return unknown('the kernel is not known');
    const key = keyOfKernel(instance);
    const name = lastName(instance.declaration.name);
    const onPath = attribute === 'shared' ? state.optIns.get(key) : undefined;
    if (onPath && !this.unit.findings.coverage.escapedFunctions.has(name)) {
      const set = fromRequest(onPath);
      if (!this.fallsShort(set, instance, shared) || !this.mayBeRaised(name)) return set;
    }
    const anywhere = this.verdictOn(instance, attribute);
    const isTooLate =
      anywhere.kind === 'set' &&
      observation.precedesOptIns &&
      this.unit.findings.optInRequests.every(({ entry }) => entry === observation.entry) &&
      !this.mayBeRaised(name);
    const verdict: OptIn = isTooLate ? { kind: 'none' } : this.withThreshold(anywhere, observation);
    // This search of the workspace is the widest, so it waits until an error would rest on the answer.
    const isAtStake = attribute === 'shared' && this.fallsShort(verdict, instance, shared);
    return isAtStake && this.unit.request.otherFiles.handOn(name) ? unknown(SET_ELSEWHERE) : verdict;
  }
}
