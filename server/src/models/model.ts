import type { Machine } from '../evaluate/machine';
import type { Passed, Value } from '../evaluate/values';
import type { TemplateValue } from '../semantics/types';
import type { Call } from '../syntax/ast';

export interface ModelCall {
  readonly m: Machine;
  readonly name: string;
  readonly args: readonly Passed[];
  readonly node: Call;
  readonly templateArguments: readonly TemplateValue[];
}

/** What a library function does. Undefined leaves the call to be treated as unseen. */
export type Model = (call: ModelCall) => Value | undefined;
