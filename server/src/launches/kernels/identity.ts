import { BOOL } from '../../domain/integers';
import type { Kernel } from '../../domain/launch';
import type { Evaluator } from '../../evaluate/evaluator';
import { siteOf, spanOf } from '../../frontend/cpp/locate';
import { argumentText, namesLocalType, shownName } from '../../frontend/cpp/semantics/identity';
import { type FunctionInstance, parameterTypes } from '../../frontend/cpp/semantics/overloads';
import { lastName, nameToken } from '../../frontend/cpp/semantics/syntax-queries';
import {
  decayed,
  flattened,
  isFullyKnown,
  type TemplateValue,
  templateValueName,
  typeName,
} from '../../frontend/cpp/semantics/types';
import { enumeratorFor } from './enumerators';

/** What an instantiation is called, by users and by the compiler. */
export type Identity = Pick<
  Kernel,
  'name' | 'label' | 'path' | 'templateArguments' | 'parameterTypes' | 'overloaded' | 'definition' | 'isTile'
>;

function displayed(value: TemplateValue): string {
  if (value.kind === 'constant' && value.type === BOOL) return `${value.value === 1n}`;
  if (value.kind === 'type' && value.type.kind === 'unknown') return value.type.name;
  if (value.kind === 'type' && value.qualifier !== 'const') return typeName(value.type);
  if (value.kind === 'entity' && value.entity.kind === 'functions')
    return value.entity.name + (value.entity.explicit ? argumentText(value.entity.explicit) : '');
  return value.kind === 'unknown' ? value.name : templateValueName(value);
}

const knownOrNull = (name: string): string | null =>
  isFullyKnown(name) && !namesLocalType(name) ? shownName(name) : null;

export function identityOf(evaluator: Evaluator, instance: FunctionInstance): Identity {
  const { declaration, entity } = instance;
  const name = lastName(declaration.name);
  const args = flattened(instance.args);
  const functions = entity.scope.names.get(name);
  const token = nameToken(declaration.name);
  const spelled = (textOf: (value: TemplateValue) => string): string =>
    args.length > 0 ? shownName(`${name}<${args.map(textOf).join(', ')}>`) : name;
  return {
    name: spelled(displayed),
    label: spelled((value) => enumeratorFor(evaluator, value) ?? displayed(value)),
    path: [...entity.scope.path, name],
    templateArguments: args.map((value) => (value.kind === 'entity' ? null : knownOrNull(templateValueName(value)))),
    parameterTypes: parameterTypes(instance).map((type) => knownOrNull(typeName(decayed(type)))),
    overloaded: functions?.kind === 'functions' && functions.overloads.length > 1,
    definition: token ? siteOf(token) : spanOf(declaration.name),
    isTile: declaration.specifiers.has('__tile_global__'),
  };
}
