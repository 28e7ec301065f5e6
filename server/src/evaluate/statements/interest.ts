import { memoised } from '../../common/collections';
import type { Body } from '../../frontend/cpp/ast';
import type { Local } from '../../frontend/cpp/semantics/scope';
import { mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { TokenRange } from '../../source/token';
import type { Machine } from '../machine';
import { EVERYTHING, type Interest } from '../memory/merge';

const lastMentionsIn = memoised((body: Body): ReadonlyMap<string, number> => {
  const positions = new Map<string, number>();
  for (let i = body.from; i < body.to; i++) {
    const token = body.tokens[i];
    if (token?.kind === 'identifier') positions.set(token.text, i);
  }
  return positions;
});

/** Which variables are worth keeping paths apart for, at a token of the running function. */
export function interestAt(m: Machine, range: TokenRange, position: number): Interest {
  const { frame } = m;
  if (!frame || frame.body.tokens !== range.tokens) return EVERYTHING;
  const { body, result, loopStart } = frame;
  const isOwn = (local: Local): boolean => local.slot > result.slot && local.name !== '';
  return {
    isNamedLater: (local) =>
      !isOwn(local) ||
      mentionsOf(body).has('goto') ||
      (lastMentionsIn(body).get(local.name) ?? -1) >= (loopStart ?? position),
    feedsLaunch: (local) => local.slot <= result.slot || m.survey.relevance.feedingNames(body).has(local.name),
  };
}
