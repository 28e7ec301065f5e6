import { LRUCache } from 'lru-cache';

const MAX_REMEMBERED_NAMES = 4000;

/** Every name in every call and condition is asked about, and most come again and again. */
export function oncePerName<Answer extends NonNullable<unknown>>(
  judge: (name: string) => Answer,
): (name: string) => Answer {
  const answers = new LRUCache<string, Answer>({ max: MAX_REMEMBERED_NAMES });
  return (name) => {
    let answer = answers.peek(name);
    if (answer === undefined) answers.set(name, (answer = judge(name)));
    return answer;
  };
}
