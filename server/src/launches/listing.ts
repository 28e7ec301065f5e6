import { groupBy, memoised } from '../common/collections';
import type { Config, Launch } from '../domain/launch';
import { MAX_CONFIGS } from '../evaluate/budgets';
import type { Observation } from '../evaluate/findings/observation';
import type { Declaration } from '../frontend/cpp/ast';
import type { SyntaxNote } from '../frontend/cpp/unit';
import { lastCheckIn, type Site } from '../survey/sites';
import { missedStreamOf } from '../survey/streams';
import { configsOf } from './configs';
import type { Describer } from './describer';
import { Sharing } from './sharing';

export interface ListedLaunch {
  readonly launch: Launch;
  /** Several where a macro repeats its argument, and with it a launch, which is still one launch to the user. */
  readonly sites: readonly Site[];
  readonly notes: readonly SyntaxNote[];
}

const TOO_MANY_CONFIGS = `A launch runs in more than ${MAX_CONFIGS} ways, which is the limit; not all are listed.`;

const TOO_LONG =
  'The kernel is too long, or has too many instantiations for its length, so not all its indices were checked.';

const limitsMetBy = (configs: readonly Config[], complete: boolean): string[] => [
  ...(complete ? [] : [TOO_MANY_CONFIGS]),
  ...(configs.some(({ kernel }) => kernel?.isTooLong) ? [TOO_LONG] : []),
];

const placeOf = ({ at, kernelText }: Site): string => `${at.file.path}:${at.start} ${kernelText}`;

/** The launches at some sites, each with the ways in which it was seen to run. */
export function listLaunches(
  describer: Describer,
  all: readonly Site[],
  observations: readonly Observation[],
): ListedLaunch[] {
  const { index } = describer.evaluator;
  const observed = groupBy(observations, ({ node }) => node);
  const lastCheckOf = memoised((owner: Declaration) => lastCheckIn(owner, index));
  const sharing = new Sharing();
  const launching = all.filter(({ node, tentative }) => !tentative || observed.has(node));
  return [...groupBy(launching, placeOf).values()].map((sites) => {
    const { node, owner, resultUsed, form, at, span, kernelText, statement, onDevice } = sites[0]!;
    const written = { form, at, span, kernelText, statement, onDevice };
    const { configs, complete } = configsOf(
      describer,
      sites.flatMap((site) => observed.get(site.node) ?? []),
      observations,
      sharing,
    );
    return {
      launch: {
        ...written,
        missedStream: missedStreamOf(sites[0]!, index),
        checked: resultUsed || lastCheckOf(owner) >= node.to,
        configs,
      },
      sites,
      notes: limitsMetBy(configs, complete).map((message) => ({ span: at, message })),
    };
  });
}
