// A function of numbers and kernels is run once for each list of constants, apart from any caller, with its other
// parameters as symbols. Every call, the first too, puts its arguments into that summary, so it makes no difference which
// came first.
import { serialOf } from '../../common/attached';
import { type Facts, NO_FACTS } from '../../domain/facts';
import { BOOL } from '../../domain/integers';
import { rangeOf, rangeText } from '../../domain/ranges';
import { isLoose, type Origin } from '../../domain/terms';
import { firstInput } from '../../domain/trace';
import { keyOfInstance } from '../../frontend/cpp/semantics/identity';
import { lastName } from '../../frontend/cpp/semantics/syntax-queries';
import { FLOAT } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { HELPER_STEPS, stepsFor } from '../budgets';
import type { Findings } from '../findings/findings';
import type { Binding, Invocation } from '../frame';
import type { Machine } from '../machine';
import { escape, forgetHeap, forgetShared } from '../memory/forgetting';
import { zeroOf } from '../memory/parts';
import type { Outcome } from '../paths/journal';
import { Reach } from '../paths/reach';
import { hasRefusal, INITIAL_STATE, newLocal, withCell, withKnowledge, withReach } from '../paths/state';
import { runFunction } from '../statements/bodies';
import type { HelperSummary, ParameterUses } from '../summary-cache';
import { labelled } from '../values/provenance';
import { sourcesOf } from '../values/remainders';
import { signature } from '../values/signature';
import { constant, functionValue, type Int, type Value } from '../values/values';
import { Substitution } from './substitution';

/** A shorter body costs less to run than to summarise. */
const MIN_BODY_TOKENS = 60;

/** It stands for each variable of a caller that unseen code may write. Floats are the last to be given up. */
const ESCAPED = newLocal('', undefined, 0);
const START = withReach(withCell(INITIAL_STATE, ESCAPED, zeroOf(FLOAT)!), ESCAPED, Reach.Escaped);

const holdsOnlyNumbers = (value: Value): boolean =>
  value.kind === 'aggregate'
    ? [...value.parts.values()].every(holdsOnlyNumbers)
    : value.kind === 'int' || value.kind === 'float' || value.kind === 'void';

const sourceOf = ({ trace }: Int): Origin['source'] => firstInput(trace)?.origin.source ?? 'lost';

/** All that the run can learn from an argument. Undefined if no symbol can stand for it. */
function keyOf(m: Machine, value: Value): string | undefined {
  if (value.kind === 'function') return m.index.isKernel(value.functions.name) ? 'kernel' : undefined;
  if (value.kind !== 'int' || isLoose(value.operand)) return undefined;
  if (typeof value.operand === 'bigint') return signature(value, false);
  const ranges = [NO_FACTS, m.facts].map((facts) => rangeText(rangeOf(value.operand, facts)));
  return `${value.type.name} ${sourceOf(value)} ${ranges.join(' ')}`;
}

function symbolFor(m: Machine, { name, value }: Binding, at: TokenRange): Value {
  if (value.kind !== 'int')
    return functionValue({ kind: 'functions', name: `<${name}>`, overloads: [], explicit: undefined }, undefined);
  const { operand, type } = value;
  const origin = { name, why: `\`${name}\` is a parameter of a summary`, source: sourceOf(value) };
  const own =
    typeof operand === 'bigint' ? constant(operand, type) : m.unknownInt(origin, type, [], rangeOf(operand, NO_FACTS));
  return labelled(own, { name, role: 'argument', identity: origin, at, expression: undefined });
}

/** What the caller's tests say of the arguments, said of the symbols. */
function narrowedLike(symbols: readonly Binding[], given: readonly Binding[], facts: Facts): Facts {
  return symbols.reduce((narrowed, { value: symbol }, i) => {
    const { value } = given[i]!;
    if (symbol.kind !== 'int' || value.kind !== 'int' || typeof symbol.operand === 'bigint') return narrowed;
    const range = rangeOf(value.operand, facts);
    return rangeText(range) === rangeText(rangeOf(symbol.operand, NO_FACTS))
      ? narrowed
      : narrowed.with(symbol.operand, range);
  }, NO_FACTS);
}

/** What the run has found of a symbol holds for each argument that it will stand for. */
function takeUsesOf(symbol: Value, { coverage, remainders, verdicts }: Findings): ParameterUses {
  const sources = symbol.kind === 'int' ? sourcesOf(symbol) : [];
  return {
    escapes: symbol.kind === 'function' && coverage.escapedFunctions.delete(symbol.functions.name),
    isDivided: sources.some((source) => remainders.delete(source)),
    holders: new Set(sources.flatMap((source) => verdicts.take(source))),
  };
}

function noteUses(m: Machine, argument: Value, { escapes, isDivided, holders }: ParameterUses): void {
  if (escapes) escape(m, argument);
  if (argument.kind !== 'int') return;
  if (isDivided) for (const source of sourcesOf(argument)) m.findings.remainders.add(source);
  m.findings.verdicts.note(argument.trace, holders);
}

function summarise(m: Machine, invocation: Invocation): HelperSummary | undefined {
  const { instance, body } = invocation;
  const { unseenCalls, unfollowedCalls, globalReads, steps, findings } = m;
  const bindings = invocation.bindings.map((binding) => ({ ...binding, value: symbolFor(m, binding, body) }));
  const facts = narrowedLike(bindings, invocation.bindings, m.facts);
  const run = (): Outcome<Value>[] => {
    m.state = withKnowledge(START, facts, []);
    return runFunction(m, { ...invocation, bindings, call: undefined }).outcomes;
  };
  const ways = m.apart(() => m.within(stepsFor(body, HELPER_STEPS), run, () => undefined));
  m.summaries.charge(instance.declaration, m.steps - steps);

  const readsGlobals = m.globalReads > globalReads;
  // A number that is read from a global would no longer be the one that the caller reads.
  const isWhole = ({ state, value }: Outcome<Value>): boolean =>
    state.globals.size === 0 &&
    state.heap.size === 0 &&
    (readsGlobals ? value.kind === 'void' || value.type === BOOL : holdsOnlyNumbers(value));
  const parameters = bindings.map(({ value }) => value);
  const uses = parameters.map((symbol) => takeUsesOf(symbol, findings));
  if (!ways || !ways.every(isWhole)) return undefined;
  return {
    parameters,
    ways,
    uses,
    readsGlobals,
    unseenCalls: m.unseenCalls - unseenCalls,
    unfollowedCalls: m.unfollowedCalls - unfollowedCalls,
  };
}

function apply(
  m: Machine,
  summary: HelperSummary,
  given: readonly Value[],
  name: string,
): Outcome<Value>[] | undefined {
  const substitution = new Substitution(m, summary.parameters, given);
  const ways = summary.ways.flatMap(({ state: end, value }) => {
    const state = substitution.knowing(m.state, end);
    return state ? { end, state, value: substitution.value(value) } : [];
  });
  if (substitution.comparesItself) return undefined;

  given.forEach((argument, i) => noteUses(m, argument, summary.uses[i]!));
  m.step(given.length + summary.ways.length);
  m.unseenCalls += summary.unseenCalls;
  m.unfollowedCalls += summary.unfollowedCalls;
  m.globalReads += Number(summary.readsGlobals);
  return ways.map(({ end, state, value }) => {
    m.state = end.globalEscaped ? { ...state, globalEscaped: true } : state;
    if (end.globalEpoch !== INITIAL_STATE.globalEpoch) forgetShared(m, `\`${name}\``);
    else if (end.heapEpoch !== INITIAL_STATE.heapEpoch || end.cells[0] !== START.cells[0]) forgetHeap(m, `\`${name}\``);
    return { state: m.state, value };
  });
}

/** Undefined for any other call, which has to be run. */
export function callSummarised(m: Machine, invocation: Invocation): Outcome<Value>[] | undefined {
  const { instance, body, slice, bindings, self } = invocation;
  if (self || body.to - body.from < MIN_BODY_TOKENS) return undefined;
  // A summary does not say where a path is thrown, how a refused opt-in is answered, or what to ask a compiler.
  if (m.thrown || hasRefusal(m.state) || m.services.improve) return undefined;
  const given = bindings.map(({ value }) => value);
  const keys = given.map((value) => keyOf(m, value));
  if (keys.includes(undefined)) return undefined;

  const { helpers } = m.summaries.of(instance.declaration);
  // The scope tells a device pass from the host's, and each lambda from the next.
  const key = `${serialOf(instance.entity.scope)} ${keyOfInstance(instance)} ${slice && serialOf(slice)} ${keys.join()}`;
  if (!helpers.has(key) && !m.summaries.isExhausted(instance.declaration, false)) {
    // A call of itself with the same arguments is left to the limit on recursion.
    helpers.set(key, undefined);
    helpers.set(key, summarise(m, invocation));
  }
  const summary = helpers.get(key);
  if (!summary || (summary.readsGlobals && m.state.globals.size > 0)) return undefined;
  return apply(m, summary, given, lastName(instance.declaration.name));
}
