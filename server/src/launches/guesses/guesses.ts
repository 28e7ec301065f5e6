import { distinctBy, intersects, kept, memoised } from '../../common/collections';
import { type Doubt, doubt } from '../../domain/doubt';
import type { Caller, Config, Guess, GuessedPart } from '../../domain/launch';
import { ancestry, isNonPositive, type Trace } from '../../domain/trace';
import type { EvaluatedUnit } from '../../evaluate/findings/findings';
import type { Observation } from '../../evaluate/findings/observation';
import type { Int } from '../../evaluate/values/values';
import { sharedSpanOf } from '../../frontend/cpp/locate';
import { looksLikeMacro, mentionsOf, occurrencesOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { Conditional, SkippedBranch } from '../../frontend/cpp/unit';
import { ATTRIBUTE_SETTERS } from '../../library/launch-api';
import { isOfDevicePass, isOfProject, isOfToolchain } from '../../library/macro-names';
import type { Span } from '../../source/source';
import type { TokenRange } from '../../source/token';
import { attributeOf } from '../kernels/kernels';
import type { Summary } from '../kernels/summary';
import { type Choice, Choices, isConditional } from './choices';
import { Dependence, extentOf } from './dependence';
import { codeOf, namesIn } from './skipped-code';

const KERNEL_ATTRIBUTES = ['__launch_bounds__', '__cluster_dims__', '__block_size__'];
export const ON_DEVICE: ReadonlySet<GuessedPart> = new Set(['bounds', 'arrays', 'code']);

const isOfDevice = (guess: Guess): boolean => 'macro' in guess && isOfDevicePass(guess.macro);

const alwaysReturns = ({ text }: SkippedBranch): boolean =>
  mentionsOf(text).has('return') && !mentionsOf(text).has('if');

/**
 * An `#if` on a macro that has no definition in sight may go the other way in the real build. The branch that is taken is
 * checked as it stands, and this tells what rests on it.
 */
export class Guesses {
  private readonly choices: Choices;
  private readonly dependence: Dependence;
  private readonly optInChoices = new Map<string | undefined, readonly Choice[]>();

  constructor(private readonly evaluated: EvaluatedUnit) {
    this.choices = new Choices(evaluated.request);
    this.dependence = new Dependence(evaluated, this.choices);
  }

  /** A macro that some build could define, whether or not there is a sign that one does. */
  private openMacroOf(conditional: Conditional): string | undefined {
    const tested = [...conditional.tested];
    const isGuessed = (): boolean =>
      this.choices.guessesOf(conditional).some((guess) => 'why' in guess || isOfProject(guess.macro));
    const open = tested.find(([macro, definition]) => !definition && (isOfProject(macro) || isOfToolchain(macro)));
    return (open ?? (isGuessed() ? tested[0] : undefined))?.[0];
  }

  /** Why a size that comes of an initial 0 or -1 is no witness, if a skipped branch would overwrite it. */
  doubtAboutUnset(size: Trace): Doubt | undefined {
    for (const part of isNonPositive(size) ? ancestry(size) : []) {
      if (part.kind !== 'named' || part.label.role !== 'variable' || !isNonPositive(part)) continue;
      const [macro] = this.dependence.writing(part).flatMap((conditional) => this.openMacroOf(conditional) ?? []);
      if (macro) return doubt('stand-in', `\`${part.label.name}\` is set in a branch that depends on \`${macro}\``);
    }
    return undefined;
  }

  /** The macro on which it depends whether an attribute of the kernel is set. */
  aboutOptIn(kernel: string): string | undefined {
    const { index, request } = this.evaluated;
    const maySetAttribute = (branch: SkippedBranch): boolean => {
      const names = namesIn(branch);
      const callsSetter = intersects(names, index.namesReaching(ATTRIBUTE_SETTERS)) || names.has('hipFuncSetAttribute');
      if (!names.has(kernel)) return callsSetter && !intersects(names, index.kernels);
      const uses = codeOf(branch).flatMap((code) => occurrencesOf(kernel, code));
      return callsSetter || uses.some(({ callee }) => looksLikeMacro(callee));
    };
    const setting = request.unit.conditionals.filter(({ skipped }) => skipped.some(maySetAttribute));
    return setting.flatMap((conditional) => this.openMacroOf(conditional) ?? [])[0];
  }

  /** The guesses that each part of a launch rests on. */
  behind(observation: Observation, callers: readonly Caller[], summary: Summary | undefined): Config['guesses'] {
    const { grid, block, shared, kernelName, guessedCallee } = observation;
    const places = [sharedSpanOf(observation.node), ...callers.map(({ span }) => span)];
    // A fault that lies wholly in one branch is there whenever that branch is built.
    const premises = new Set(places.flatMap((place) => this.aroundPlace(place)));
    const entries = (part: GuessedPart, choices: readonly Choice[]) =>
      choices.length === 0
        ? []
        : distinctBy(
            choices
              .filter((choice) => part === 'launch' || !premises.has(choice))
              .flatMap((choice) => this.choices.guessesOf(choice))
              .filter((guess) => ON_DEVICE.has(part) || !isOfDevice(guess)),
            (guess) => ('why' in guess ? '' : guess.macro),
          ).map((guess) => ({ part, guess }));
    const ofSize = (part: GuessedPart, { operand, trace }: Int) =>
      typeof operand === 'bigint'
        ? [...entries(part, this.dependence.ofValue(trace)), ...this.refutedIn(part, trace)]
        : [];
    const kernel = summary && this.ofKernel(summary);
    const certain = guessedCallee
      ? `\`${guessedCallee}\` is not in sight, and is only taken to launch with these sizes`
      : this.neverBuilt(places);
    return [
      ...(certain ? [{ part: 'launch', guess: { why: certain } } as const] : []),
      ...entries('launch', this.bypassing(observation, callers, premises)),
      ...([0, 1, 2] as const).flatMap((i) => [
        ...ofSize(`grid ${i}`, grid.axes[i]),
        ...ofSize(`block ${i}`, block.axes[i]),
      ]),
      ...ofSize('shared', shared),
      ...entries('opt-in', shared.operand === 0n ? [] : this.behindOptInsOf(kernelName)),
      ...(kernel ? (['bounds', 'arrays', 'code'] as const).flatMap((part) => entries(part, kernel[part])) : []),
    ];
  }

  private behindOptInsOf(kernel: string | undefined): readonly Choice[] {
    return kept(this.optInChoices, kernel, () => {
      const requests = this.evaluated.findings.optInRequests.filter(({ name }) => name === kernel);
      return [...new Set(requests.flatMap(({ trace }) => (trace ? this.dependence.ofValue(trace) : [])))];
    });
  }

  private readonly aroundPlace = memoised((place: Span) => this.choices.around(place));

  /** For a value that passes through a macro which an `#error` rules out. */
  private refutedIn(part: GuessedPart, trace: Trace): Config['guesses'] {
    const { refuted } = this.choices;
    const named =
      refuted.size > 0 ? ancestry(trace).find((one) => one.kind === 'named' && refuted.has(one.label.name)) : undefined;
    const guess = named?.kind === 'named' ? this.choices.ownGuessAbout(named.label.name, true) : undefined;
    return guess ? [{ part, guess }] : [];
  }

  /** An `#error` under no condition, or under one that the launch stands under too. */
  private neverBuilt(places: readonly Span[]): string | undefined {
    const rulesOut = (error: Span): boolean => {
      const [innermost] = this.choices.inFileAround(error);
      return !innermost || places.some((place) => this.aroundPlace(place).includes(innermost));
    };
    return this.evaluated.request.unit.errors.some(rulesOut) ? 'an `#error` stops the build of this code' : undefined;
  }

  /** Those whose skipped branch makes the same call in its own way, or returns before this one. */
  private bypassing(
    { kernelName, frame, node }: Observation,
    callers: readonly Caller[],
    premises: ReadonlySet<Choice>,
  ): Choice[] {
    const callees = new Set([kernelName ?? [], callers.map(({ callee }) => callee)].flat());
    const choices = [...premises].filter(
      (choice) => isConditional(choice) && choice.skipped.some((branch) => intersects(namesIn(branch), callees)),
    );
    let point: TokenRange | undefined = node;
    for (let current = frame; current && point; point = current.call, current = current.caller) {
      const { start } = this.choices.placeOf(sharedSpanOf(point));
      choices.push(...this.returningIn(current.body).filter(({ span }) => span.end <= start));
    }
    return choices;
  }

  private readonly returningIn = memoised((body: TokenRange) =>
    this.choices.within(extentOf(body)).filter(({ skipped }) => skipped.some(alwaysReturns)),
  );

  private readonly ofKernel = memoised(({ instance, staticShared, launchBounds }: Summary) => {
    const { dependence } = this;
    const attributes = KERNEL_ATTRIBUTES.flatMap((name) => attributeOf(instance, name) ?? []);
    const { body } = instance.declaration;
    const bounds = [
      ...attributes.flatMap((attribute) => dependence.ofCode(attribute)),
      ...(launchBounds ? this.ofBound(launchBounds.maxThreads, attributes[0]?.args[0]) : []),
    ];
    const arrays = [
      ...(staticShared.lengths ?? []).flatMap(({ trace }) => dependence.ofValue(trace)),
      ...(staticShared.elements ?? []).flatMap((type) => dependence.ofType(type)),
    ];
    const code = body ? [...dependence.ofCode(body), ...this.choices.within(extentOf(body))] : [];
    return {
      bounds: [...new Set(bounds)],
      arrays: [...new Set(arrays)],
      code: [...new Set([...code, ...bounds, ...arrays])],
    };
  });

  private ofBound(threads: number, argument: object | undefined): readonly Choice[] {
    const trace = argument && this.evaluated.constantTraces.get(threads)?.get(argument);
    return trace ? this.dependence.ofValue(trace) : this.dependence.ofConstant(threads);
  }
}
