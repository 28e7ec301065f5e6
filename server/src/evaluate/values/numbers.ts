import type { Facts } from '../../domain/facts';
import type { Origin, Range, Terms, Unknown } from '../../domain/terms';
import type { Trace } from '../../domain/trace';
import type { IntType, Type } from '../../frontend/cpp/semantics/types';
import type { Int } from './values';

/** What arithmetic needs of the path that it runs on. */
export interface Numbers {
  readonly terms: Terms;
  readonly facts: Facts;
  freshTerm(origin: Origin, type: Type, bounds?: Range): Unknown;
  unknownInt(origin: Origin, type: IntType, from?: readonly Trace[], bounds?: Range): Int;
}
