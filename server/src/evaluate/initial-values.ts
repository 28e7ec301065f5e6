import { copyOf, memoised } from '../common/collections';
import type { VariableDeclaration } from '../frontend/cpp/ast';
import type { Enumerator, FieldEntity, VariableEntity } from '../frontend/cpp/semantics/scope';
import type { Value } from './values/values';

/** The values that globals and enumerators start with, each worked out once. */
export class InitialValues {
  /** By the instantiation of their function. */
  readonly staticLocalsOf = memoised((_: VariableDeclaration) => new Map<string, VariableEntity>());
  private values = new Map<VariableEntity | Enumerator | FieldEntity, Value | string>();

  /** A string says why there is no value. */
  once(entity: VariableEntity | Enumerator | FieldEntity, compute: () => Value | string): Value | string {
    let value = this.values.get(entity);
    if (value !== undefined) return value;
    this.values.set(entity, 'is defined in terms of itself');
    try {
      return (value = compute());
    } finally {
      if (value === undefined) this.values.delete(entity);
      else this.values.set(entity, value);
    }
  }

  /** Does some work while variables have other declarations. No value that is worked out meanwhile is kept. */
  withDeclarations<Result>(declarations: ReadonlyMap<VariableEntity, VariableDeclaration>, work: () => Result): Result {
    if (declarations.size === 0) return work();
    const { values } = this;
    const originals = new Map([...declarations.keys()].map((entity) => [entity, entity.declaration]));
    this.values = copyOf(values);
    for (const [entity, declaration] of declarations) {
      entity.declaration = declaration;
      this.values.delete(entity);
    }
    try {
      return work();
    } finally {
      this.values = values;
      for (const [entity, declaration] of originals) entity.declaration = declaration;
    }
  }
}
