import type { FieldEntity, VariableEntity } from '../../frontend/cpp/semantics/scope';
import type { Type } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import type { OptInAttempt } from '../paths/opt-in-requests';
import type { Paths } from '../paths/paths';
import type { Value } from '../values/values';

/** What is stored where the running program has not been seen to write. */
export interface Statics {
  globalValue(variable: VariableEntity): Value;
  /** The value that a member has in every object. */
  fixedValueOf(field: FieldEntity): Value | undefined;
  deviceProperty(field: string, type: Type): Value;
  /** Whether a pointer that is not followed may lead to it. */
  isAddressTaken(variable: VariableEntity): boolean;
}

/** Told of what memory lets go. */
export interface Losses {
  readonly coverage: { lose(code: TokenRange): void; functionEscaped(name: string): void };
  /** The opt-ins after whose refusal the program does more than end. */
  readonly survived: Set<OptInAttempt>;
}

/** What reading, writing and joining need. None of them runs code. */
export interface Memory extends Paths {
  readonly statics: Statics;
  readonly findings: Losses;
  /** The count of steps when the running entry point began. */
  readonly entryStart: number;
  /** Gives a function that takes back the launches and jumps that are recorded from now on. */
  checkpoint(): () => void;
}
