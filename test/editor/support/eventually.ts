import { setTimeout } from 'node:timers/promises';

/** How long any one thing may take to appear. Tests poll, so only a failure waits this long. */
export const PATIENCE_MS = 90_000;
/** How long one attempt may wait, where the next attempt starts afresh. */
export const ATTEMPT = { timeout: 15_000 };

/** Repeats `attempt` until it no longer throws, and gives its result. */
export async function eventually<T>(attempt: () => T | PromiseLike<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}
