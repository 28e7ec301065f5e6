// Where evaluation starts: at the top of the file, and then at each function that nothing in sight has called.
import { intersects } from '../common/collections';
import { type FunctionDefinition, lastName, type Outline, type Parameter } from '../frontend/python/ast';
import { textOf } from '../source/source';
import { excusesTest, SET_UP_METHODS, skipsByCapability } from '../library/python/guesses';
import { launchesAsCpp, makesCalledKernels } from '../library/python/text';
import { classAttribute } from './attributes';
import { runBody } from './calls';
import { attributesStoredIn, forget, unsettle, unsettleAround } from './forgetting';
import type { Context, Machine } from './machine';
import { moduleScope, runModule, startIn } from './modules';
import type { Session } from './session';
import { runBlock } from './statements';
import { functionsIn, looksLikeLaunch, mentioners } from './launchers';
import { ANY_NUMBER, data } from './unknowns';
import { Cells, type ClassValue, type Closure, type Instance, integerOf, type Value } from './values';

const ENTRY_STEPS = 200_000;
const SET_UP_STEPS = 5000;

/** What a test's decorators say about its launches. */
export function excusesOf(m: Machine, { definition: { decorators } }: Closure): Partial<Context> {
  const texts = decorators.map(textOf);
  const guard = texts.find(skipsByCapability);
  return {
    ...(texts.some(excusesTest) && { expectsFailure: true }),
    ...(guard && !m.context.capabilityGuard && { capabilityGuard: `\`@${/[\w.]*/.exec(guard)![0]}\`` }),
  };
}

/** A default of 0 or less only says that none was given. */
const isSize = (value: Value): boolean =>
  value.kind === 'tuple'
    ? value.items.length > 0 && value.items.every(isSize)
    : value.kind === 'int' && value.type === 'int' && (integerOf(value) ?? 1) > 0;

function anyArgument({ unknowns }: Machine, { name, annotation }: Parameter, fallback: Value | undefined): Value {
  const origin = data(name, `\`${name}\` is a parameter`);
  const isInt = annotation === 'int' || (annotation === '' && fallback?.kind === 'int' && fallback.type === 'int');
  const given = isInt
    ? unknowns.int(origin, ANY_NUMBER, annotation === 'int' ? 'int' : 'number')
    : unknowns.opaque(origin);
  return fallback && isSize(fallback)
    ? { kind: 'choice', test: unknowns.flag(origin), then: fallback, otherwise: given, leaves: 2 }
    : given;
}

/** An object as its constructor leaves it, and as any of its methods may. */
function anyInstance(m: Machine, type: ClassValue, method: string): Instance {
  const self: Instance = { kind: 'instance', of: type, fields: new Cells(m.now()) };
  const setUps = SET_UP_METHODS.slice(0, SET_UP_METHODS.includes(method) ? SET_UP_METHODS.indexOf(method) : undefined);
  for (const name of type.fields ?? []) self.fields.set(name, m.cell(name, m.unknowns.opaque(data(`self.${name}`))));
  for (const setUp of setUps.map((name) => classAttribute(m, type, name))) {
    if (setUp?.kind !== 'function') continue;
    const run = (): void => void m.completes(() => runWithAnyArguments(m, setUp, self));
    m.with({ isMuted: true, forced: undefined }, () => m.within(SET_UP_STEPS, run, () => undefined));
  }
  if (!SET_UP_METHODS.includes(method)) forget(m, self, attributesStoredIn(type.scope.module.scripts));
  return self;
}

export function runWithAnyArguments(m: Machine, closure: Closure, self?: Instance): void {
  const { definition, scope, defaults, binding } = closure;
  const values = new Map(
    definition.parameters.map((parameter) => [parameter.name, anyArgument(m, parameter, defaults.get(parameter.name))]),
  );
  const [first] = definition.parameters;
  if (scope.owner && first?.takes === 'position' && binding !== 'staticmethod')
    values.set(
      first.name,
      binding === 'classmethod' ? scope.owner : (self ?? anyInstance(m, scope.owner, definition.name)),
    );
  runBody(m, closure, values, undefined);
}

class Entries {
  private readonly m: Machine;
  private readonly made = new Set<FunctionDefinition>();
  private readonly runs = new Map<FunctionDefinition, 'plain' | 'forced'>();

  constructor(private readonly session: Session) {
    this.m = session.machine;
  }

  private hasMissedLaunch({ calls }: Outline): boolean {
    const { visited, kernelNames } = this.session;
    return calls.some(
      (call) => !visited.has(call) && (looksLikeLaunch(call) || kernelNames.has(lastName(call.callee))),
    );
  }

  /** Also in a function within it that no path has come to define. */
  private hasOrHidesMissedLaunch(outline: Outline): boolean {
    return (
      this.hasMissedLaunch(outline) ||
      functionsIn(outline).some((inner) => !this.made.has(inner) && this.hasMissedLaunch(inner.outline))
    );
  }

  private matters(definition: FunctionDefinition): boolean {
    const { session } = this;
    const { outline } = definition;
    if (session.kernels.has(definition)) return false;
    if (
      [definition, ...functionsIn(outline)].some(session.mayLaunch) ||
      intersects(outline.mentioned, session.kernelNames)
    )
      return true;
    const names = `.${[...outline.mentioned].join('( .')}(`;
    return (outline.mentioned.has('jit') && outline.hasTupleIndex) || makesCalledKernels(names) || launchesAsCpp(names);
  }

  private enter(closure: Closure, forced?: 'missed'): void {
    const { m, session } = this;
    const start = session.closures.length;
    session.costlyCalls.clear();
    m.attempt(() =>
      m.with({ ...startIn(closure.scope), isLate: true, forced }, () => {
        m.path = closure.path;
        unsettleAround(m, closure.scope, ({ kind }) => kind === 'function');
        const run = (): void => void m.completes(() => runWithAnyArguments(m, closure));
        m.within(session.budgetOf(ENTRY_STEPS), run, () => session.cutShort(closure.definition.nameSpan));
        // The functions that it has made see its variables, so they are run before those are taken back.
        m.with({ forced: undefined }, () => this.runAll(session.closures.splice(start)));
      }),
    );
  }

  /** Callers come first, so that a function is given what they pass. */
  runAll(closures: readonly Closure[]): void {
    const { entered, skipped, request } = this.session;
    const isMentioned = ({ definition }: Closure): number => Number(mentioners(request.scripts).has(definition.name));
    const last = [...new Map(closures.map((closure) => [closure.definition, closure])).values()];
    for (const { definition } of last) this.made.add(definition);
    const own = last
      .filter(({ definition }) => this.matters(definition))
      .sort((a, b) => isMentioned(a) - isMentioned(b));
    const stages: ((definition: FunctionDefinition) => boolean)[] = [
      (definition) => !entered.has(definition),
      (definition) => skipped.has(definition) || this.hasMissedLaunch(definition.outline),
    ];
    for (const isDue of stages) {
      for (const closure of own) {
        if (this.runs.has(closure.definition) || !isDue(closure.definition)) continue;
        this.runs.set(closure.definition, 'plain');
        this.enter(closure);
      }
    }
    for (const closure of own) {
      const { definition } = closure;
      if (this.runs.get(definition) === 'forced' || !this.hasOrHidesMissedLaunch(definition.outline)) continue;
      this.runs.set(definition, 'forced');
      this.enter(closure, 'missed');
    }
  }

  /** For the launches and the definitions at the top of the file that no path has come to. */
  forceModule(): void {
    const { m, session } = this;
    for (const { body, outline } of session.request.scripts) {
      if (!this.hasOrHidesMissedLaunch(outline)) continue;
      m.attempt(() => {
        for (const statement of body) {
          const run = (): void => void m.completes(() => m.with({ forced: 'missed' }, () => runBlock(m, [statement])));
          m.within(session.budgetOf(ENTRY_STEPS), run, () => session.cutShort(statement));
        }
        this.runAll(session.closures.splice(0));
      });
    }
  }
}

export function runEntries(session: Session): void {
  const { machine: m, request } = session;
  const scope = moduleScope(request.main, request.scripts, true);
  session.modules.set(request.main, scope);
  m.context = startIn(scope);
  runModule(m);
  unsettle(m, scope);
  const entries = new Entries(session);
  entries.runAll(session.closures.splice(0));
  entries.forceModule();
}
