import { serialOf } from '../../common/attached';
import type { FunctionDeclaration } from '../../frontend/cpp/ast';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import type { FunctionInstance } from '../../frontend/cpp/semantics/overloads';
import { mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import type { TokenRange } from '../../source/token';
import { MAX_HANDED_OVER } from '../budgets';

/** What evaluation came to and what it could not follow, which tells a dead launch from one that was missed. */
export class Coverage {
  readonly entered = new Set<FunctionDeclaration>();
  /** Names that some path evaluated. */
  readonly reached = new Set<string>();
  /** Functions that may be called in ways that were not followed. */
  readonly lostNames = new Set<string>();
  /** Code that may run in ways that were not followed. */
  readonly lostCode = new Set<TokenRange>();
  /** Functions whose address got out. */
  readonly escapedFunctions = new Set<string>();
  /** The instantiations of launchers that unseen code was given to call, by their keys. */
  readonly handedOver = new Map<string, FunctionInstance>();

  /** `launchesRun`: the launches in it are evaluated all the same. */
  lose(code: TokenRange, launchesRun = false): void {
    if (!launchesRun) this.lostCode.add(code);
    for (const name of mentionsOf(code)) this.lostNames.add(name);
  }

  unfollowed(name: string): void {
    this.lostNames.add(name);
  }

  /** False once there are too many to run one by one. */
  handOver(instance: FunctionInstance): boolean {
    const key = `${serialOf(instance.declaration)} ${keyOfInstance(instance)}`;
    if (this.handedOver.size < MAX_HANDED_OVER) this.handedOver.set(key, instance);
    return this.handedOver.has(key);
  }

  functionEscaped(name: string): void {
    this.escapedFunctions.add(name);
  }
}
