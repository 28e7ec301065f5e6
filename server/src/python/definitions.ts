// `def` and `class`, with their decorators.
import { type Expression, type FunctionDefinition, lastName, type StatementOf } from '../frontend/python/ast';
import { textOf } from '../source/source';
import { isTransparent } from '../library/python/modules';
import { argumentsAt } from './arguments';
import { noteLasting } from './assignments';
import { callValue } from './calls';
import { deferred, mayDeferDecorators } from './deferring';
import { evaluate } from './expressions';
import { guessedKernel } from './launching/guesses';
import { Machine } from './machine';
import { isModelled } from './models/models';
import { named } from './naming';
import { innerScope, variable } from './scopes';
import { runBlock } from './statements';
import type { Closure, Value } from './values';

export function closureOf(m: Machine, definition: FunctionDefinition): Closure {
  const defaults = new Map<string, Value>();
  for (const { name, span, fallback } of definition.parameters) {
    const value = fallback && named(m, evaluate(m, fallback), { name, role: 'variable', span, spelling: fallback });
    if (!value) continue;
    noteLasting(m, value);
    defaults.set(name, value);
  }
  const { scope } = m.context;
  const words = definition.decorators.map(lastName);
  const binding =
    (['staticmethod', 'classmethod', 'property'] as const).find((word) => words.some((one) => one.endsWith(word))) ??
    'method';
  const closure: Closure = { kind: 'function', definition, scope, defaults, path: m.path, binding };
  if (scope.module.isMain) m.session.closures.push(closure);
  return closure;
}

function decorated(m: Machine, inner: Value, node: Expression): Value {
  const name = lastName(node);
  if (/^(?:static|class)method$|property$/.test(name)) return inner;
  const head = m.resolve(evaluate(m, node.kind === 'call' ? node.callee : node));
  const path = head.kind === 'opaque' ? head.path : undefined;
  if (!isModelled(path ?? '')) {
    const guessed = guessedKernel(m, inner, node);
    if (guessed) return guessed;
    if (isTransparent(path ?? name) || (path !== undefined && isTransparent(name))) return inner;
    if (path !== undefined) {
      const wrapper = m.unknown(node, `the decorator \`${name}\` is not in sight`);
      m.session.wrapped.set(wrapper.term, inner);
      return wrapper;
    }
  }
  return callValue(m, node.kind === 'call' ? evaluate(m, node) : head, argumentsAt(node, [{ value: inner, node }]));
}

export function defineFunction(m: Machine, definition: FunctionDefinition): void {
  const { name, decorators } = definition;
  // A property's setter leaves its getter in place.
  const isAccessor = decorators.some((node) => /^(?:setter|deleter)$/.test(lastName(node)));
  const closure = closureOf(m, definition);
  if (isAccessor) return;
  const decorate = (): Value => decorators.reduceRight<Value>((inner, node) => decorated(m, inner, node), closure);
  const value = mayDeferDecorators(m, definition) ? deferred(m, definition.nameSpan, decorate) : decorate();
  if (value.kind === 'modelled' && value.kernel) m.session.kernelNames.add(name);
  m.set(variable(m, name), value);
}

export function defineClass(m: Machine, statement: StatementOf<'class'>): void {
  const { name, decorators, body, outline } = statement;
  const bases = statement.bases.map((base) => (base.kind === 'subscript' ? m.unknown(base) : evaluate(m, base)));
  const scope = innerScope(m, m.context.scope, 'class', outline);
  m.with({ scope }, () => runBlock(m, body));
  const isRecord = [...decorators, ...statement.bases].some((node) =>
    /^(?:dataclass|NamedTuple)$/.test(lastName(node)),
  );
  const inherited = bases.flatMap((base) => (base.kind === 'class' && base.fields) || []);
  const own = body.flatMap((one) =>
    one.kind === 'assign' && one.isAnnotated && !textOf(one).includes('ClassVar') ? one.targets.map(lastName) : [],
  );
  scope.owner = {
    kind: 'class',
    span: statement,
    scope,
    bases,
    fields: isRecord ? [...new Set([...inherited, ...own])] : undefined,
  };
  // An enumeration's members are no plain numbers.
  const isEnum = statement.bases.some((base) => /(?<!Int)(?:Enum|Flag)$/.test(lastName(base)));
  m.set(variable(m, name), isEnum ? m.unknowns.external(name) : scope.owner);
}
