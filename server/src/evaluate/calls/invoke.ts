import type { Body, FunctionDeclaration } from '../../frontend/cpp/ast';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import { hasUnknownBase } from '../../frontend/cpp/semantics/records';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, UNKNOWN } from '../../frontend/cpp/semantics/types';
import { formatCount } from '../../gpu/format';
import type { TokenRange } from '../../source/token';
import { isSmall } from '../../survey/relevance';
import { ALL_WANTED, type Slice } from '../../survey/slice/slice';
import { HELPER_STEPS, LAUNCHING_STEPS, MAX_CALL_DEPTH, STEPS_FOR_ALL_CALLS, stepsFor } from '../budgets';
import type { Binding } from '../frame';
import type { Machine } from '../machine';
import { escape } from '../memory/forgetting';
import type { Outcome } from '../paths/journal';
import type { Passed, Value } from '../values/values';
import { bindArguments } from './parameters';
import { getsLauncher, templateLaunchersOf } from './passed-launchers';
import { callUnseen, type UnseenCall } from './unseen-calls';
import { isWorthFollowing } from './worth-following';

const isCallOperator = ({ name }: FunctionDeclaration): boolean => lastName(name) === 'operator()';

function isRunaway(m: Machine, declaration: FunctionDeclaration): boolean {
  if ((m.frame?.depth ?? 0) >= MAX_CALL_DEPTH) return true;
  // Recursion is followed only as long as every branch on the way down is known.
  for (let frame = m.frame; frame; frame = frame.caller) {
    const running = frame.instance.declaration;
    if (running === declaration) return frame.assumed !== m.state.assumptions.length;
    // `pick(a, [&] { pick(b, …); })` is no recursion. If it were, the lambda would come round again too.
    if (isCallOperator(running) && !isCallOperator(declaration)) return false;
  }
  return false;
}

/** A slice is the same for every instantiation, so it cannot know that a template argument launches. */
export const canBeSliced = (m: Machine, instance: FunctionInstance): boolean =>
  templateLaunchersOf(m.index, instance).length === 0;

function sliceFor(
  m: Machine,
  instance: FunctionInstance,
  body: Body,
  isMethod: boolean,
  call: TokenRange | undefined,
): Slice | undefined {
  if (!canBeSliced(m, instance)) return undefined;
  const planned =
    call && !isMethod ? m.frame?.slice?.callees.get(call)?.find((slice) => slice.body === body) : undefined;
  if (planned || isSmall(instance.declaration)) return planned;
  return m.survey.slicer.sliceOf(instance.declaration, body, ALL_WANTED, isMethod || hasOuterNames(instance));
}

/** A method sees its class's members, and a lambda the variables around it. */
export const hasOuterNames = ({ entity }: FunctionInstance): boolean =>
  entity.scope.kind !== 'namespace' && entity.scope.kind !== 'prelude';

/** Once a call of it is missed, it is run with unknown parameters, and that run covers all that it calls. */
function standsAlone(m: Machine, instance: FunctionInstance): boolean {
  const { body, template } = instance.declaration;
  return !!body && !template && !hasOuterNames(instance) && m.index.launches(body);
}

export function invoke(
  m: Machine,
  instance: FunctionInstance,
  args: readonly Passed[],
  self: Value | undefined,
  call: TokenRange | undefined,
  captures: readonly Binding[] = [],
): Value {
  const { declaration, entity, scope } = instance;
  const { body } = declaration;
  const name = lastName(declaration.name);
  const skip = (why: string, reason: UnseenCall['body'], isRunAgain = false): Value => {
    if (body && reason === 'missed' && !isRunAgain) m.findings.coverage.lose(body);
    if (reason === 'missed')
      for (const launcher of templateLaunchersOf(m.index, instance)) m.findings.coverage.unfollowed(launcher.name);
    const written = declaration.result && resolveType(declaration.result, scope);
    const captured = captures.map(({ value }): Passed => ({
      value,
      place: value.kind === 'reference' ? value.place : undefined,
      node: undefined,
    }));
    const result = callUnseen(m, {
      name,
      qualifier: undefined,
      args: [...args, ...captured],
      node: call,
      self,
      candidates: captures.length > 0 ? undefined : [declaration],
      why,
      result: !written || written === AUTO ? UNKNOWN : written,
      body: reason,
    });
    return hasSpecifier(entity, 'noreturn') ? m.endPath() : result;
  };
  if (!body || isRunaway(m, declaration))
    return skip(`\`${name}\` recurses further than is followed`, 'missed', standsAlone(m, instance));
  // A base that is out of sight may call any override, also from what looks like a free function.
  if (self && entity.scope.enclosingRecord && hasUnknownBase(entity.scope.enclosingRecord)) escape(m, self);
  const { summaries, index, services } = m;
  const launches = index.launches(body) || getsLauncher(index, instance, args);
  const hasObject = self !== undefined && (self.kind !== 'opaque' || self === m.self || m.state.heap.size > 0);
  const isHelper = !launches && !hasObject && captures.length === 0;
  const matters = !isHelper || isWorthFollowing(m, instance, body, args, call);
  if (!matters) return skip(`\`${name}\` computes it at run time`, 'irrelevant');
  const slice = sliceFor(m, instance, body, self !== undefined, call);
  const inputs = [...args.map(({ value }) => value), ...(self ? [self] : [])];
  // What has been kept may change between two runs of one expression, so it is asked once.
  if (
    launches &&
    captures.length === 0 &&
    m.fork(() => [{ state: m.state, value: services.useStandIn(instance, inputs) }])
  )
    return skip(`\`${name}\` is not followed again`, 'repeated');
  const bindings = [...captures, ...bindArguments(m, instance, args, call)];
  const invocation = { instance, body, slice, bindings, self, call };
  const budget = stepsFor(body, launches ? LAUNCHING_STEPS : HELPER_STEPS);
  const giveUp = (subject: string, steps: number): Outcome<Value>[] => {
    m.noteOutOfBudget(body, subject, steps);
    summaries.charge(declaration, steps);
    return m.explore(m.state, () =>
      skip(`\`${name}\` takes more than ${formatCount(steps)} steps to follow`, 'missed'),
    );
  };
  const run = (): Outcome<Value>[] =>
    services.runCall(invocation, { launches, isHelper, inputs }) ??
    giveUp(`\`${name}\`, over all its calls,`, STEPS_FOR_ALL_CALLS);
  return m.fork(() => m.within(budget, run, () => giveUp(`\`${name}\``, budget)));
}
