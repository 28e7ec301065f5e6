// Evaluates a unit again with the constants that nvcc has worked out for it.
import { memoised } from '../common/collections';
import type { Compiler } from '../compiler/compiler';
import type { ConstantAnswers, ConstantQuestion } from '../domain/compile-time';
import type { Launch } from '../domain/launch';
import type { UnitParser } from '../frontend/cpp/unit';
import { evaluateUnit } from '../launches/evaluate';
import { sizesOf } from '../rules/constants';
import { inputsOf } from '../rules/formulas';
import type { Workspace } from '../workspace/workspace';
import { linked } from './link/link';
import { analyseUnit, openUnit, type UnitRequest, type UnitResult } from './unit-result';

const NO_ANSWERS: ConstantAnswers = new Map();

type Answers = NonNullable<UnitRequest['answers']>;

const hasLostSize = ({ configs }: Launch): boolean =>
  configs.some(
    (config) =>
      config.optIn.kind === 'unknown' ||
      inputsOf(sizesOf(config).map(({ formula }) => formula)).some(({ source }) => source === 'lost'),
  );

/** As the one that gave the result. */
function requestFor({ main, flags, coverage }: UnitResult, answers: Answers, throwIfCancelled = () => {}): UnitRequest {
  const covered = new Set([...coverage].flatMap(([{ key }, isCovered]) => (isCovered ? key : [])));
  return { main, flags, answers, covers: ({ key }) => covered.has(key), throwIfCancelled };
}

/** It stands apart from the cache of units, so that nothing in there rests on nvcc. */
export class CompiledUnits {
  private readonly improved = new WeakMap<UnitResult, { answers: Answers; result: UnitResult }>();

  constructor(
    private readonly workspace: Workspace,
    private readonly parser: UnitParser,
    readonly compiler: Compiler,
  ) {}

  /** One list for each target. */
  readonly questionsOf = memoised((result: UnitResult): (readonly ConstantQuestion[])[] => {
    if (!result.launches.flat().some(hasLostSize)) return [];
    const request = requestFor(
      result,
      result.launches.map(() => NO_ANSWERS),
    );
    return openUnit(this.workspace, this.parser, request).requests.map((one) => evaluateUnit(one).questions ?? []);
  });

  withConstants(result: UnitResult, throwIfCancelled?: () => void): UnitResult {
    const { workspace, parser, compiler } = this;
    const answers = workspace.configuration.targets.map(({ assumed }) => {
      const outcome = compiler.constantsOf(result, assumed.architecture);
      return outcome && !('why' in outcome) && outcome.size > 0 ? outcome : undefined;
    });
    if (!answers.some(Boolean)) return result;
    const earlier = this.improved.get(result);
    if (earlier?.answers.every((one, target) => one === answers[target])) return earlier.result;

    const request = requestFor(result, answers, throwIfCancelled);
    const improved = linked(workspace, parser, request, analyseUnit(workspace, parser, request));
    this.improved.set(result, { answers, result: improved });
    return improved;
  }
}
