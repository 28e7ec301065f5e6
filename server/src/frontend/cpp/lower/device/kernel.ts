import type { Statement } from '../../../../ir/device/statements';
import { parameter, startOf } from '../../../../ir/device/terms';
import { TOO_LARGE } from '../../../../ir/device/writer';
import type { Token } from '../../../../source/token';
import { siteOf } from '../../locate';
import { layoutOf } from '../../semantics/layout';
import { parameterTypes, type FunctionInstance } from '../../semantics/overloads';
import { decayed, UNKNOWN, VOID, withoutReference, type Type } from '../../semantics/types';
import { lowerBody } from './inline';
import { Lowering, type DeviceLibrary, type Operand } from './lowering';
import { converted, data, objectOf, value } from './operands';

function parameterOf(l: Lowering, type: Type, token: Token, position: number): Operand {
  const span = siteOf(token);
  return objectOf(type, (own, members) => {
    const [path, name] = [[position, ...members].join('.'), [token.text, ...members].join('.')];
    const term =
      own.kind === 'pointer'
        ? startOf({ name, space: 'argument', span, path, elementBytes: layoutOf(own.inner)?.size })
        : converted(value(UNKNOWN, parameter(path, name)), own);
    return { kind: 'variable', type: own, variable: l.newVariable(members.at(-1) ?? name, term) };
  });
}

/** One instantiation of a kernel with its helpers. Undefined if that is too large. */
export function lowerKernel(instance: FunctionInstance, library: DeviceLibrary): Statement[] | undefined {
  const l = new Lowering(library);
  const scope = instance.scope.child();
  const types = parameterTypes(instance);
  try {
    return l.collect(() => {
      instance.declaration.parameters.forEach(({ name, pack }, i) => {
        if (name)
          l.bind(scope, name.text, pack ? data() : parameterOf(l, decayed(withoutReference(types[i]!)), name, i));
      });
      lowerBody(l, instance, scope, undefined, VOID);
    });
  } catch (error) {
    if (error === TOO_LARGE) return undefined;
    throw error;
  }
}
