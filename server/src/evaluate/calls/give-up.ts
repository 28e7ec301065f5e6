import { distinctBy } from '../../common/collections';
import { labelOfMacro, type Trace } from '../../domain/trace';
import type { Region } from '../../frontend/cpp/lower/host/code';
import type { Environment } from '../../frontend/cpp/lower/host/environment';
import { isConstant, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { mayFillLocals } from '../../library/signatures';
import { LEFT_OUT } from '../../source/token';
import { placeOfVariable } from '../expressions/places';
import type { Machine } from '../machine';
import { clobber, escape, escapeFunctionsAmong, forgetShared } from '../memory/forgetting';
import { peek } from '../memory/memory';
import { doubtingInitialValues } from '../memory/placeholders';
import { withDoubt } from '../paths/assumptions';
import type { State } from '../paths/state';
import { labelled, tracesOf } from '../values/provenance';
import { reference, truthValue } from '../values/values';
import { runCallback } from './callbacks';
import { launchersAmong } from './passed-launchers';

/** Makes unknown, in the current state, all that the code may write. */
export function forgetWrites(m: Machine, code: Region, env: Environment, why: string): void {
  const names = mentionsOf(code.source);
  const written = m.survey.writesOf(code.source);
  // A method that it calls may write any field.
  if (m.self && [...names].some((name) => name === 'this' || env.lookUp(name, code)?.kind === 'functions'))
    escape(m, m.self);
  for (const name of names) {
    const entity = env.lookUp(name, code);
    if (entity?.kind !== 'local' && entity?.kind !== 'field') continue;
    const place = placeOfVariable(m, entity);
    const value = peek(m, place);
    escape(m, value);
    if (!place.constant && (written.has(name) || value.type.kind === 'array')) clobber(m, place, why);
    if (!place.constant && code.source.kind !== 'expression' && m.survey.lentIn(code.source).has(name))
      escape(m, reference(place));
  }
  forgetShared(m, 'code that is not followed');
}

/** Code that is not run may set the attributes of a kernel that it names, or that a name in it stands for. */
export function escapeKernelsIn(m: Machine, code: Region, env: Environment): void {
  const { index } = m;
  const { coverage } = m.findings;
  for (const name of mentionsOf(code.source)) {
    const entity = env.lookUp(name, code);
    const held = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
    if (index.isKernel(name)) coverage.functionEscaped(name);
    else if (held?.kind === 'function') escape(m, held);
    else if (entity?.kind === 'argument') escapeFunctionsAmong(m, [entity.value]);
  }
}

/** Stands in for code that is not run: it may write, call and test whatever it names. */
export function giveUp(m: Machine, code: Region, env: Environment, why: string): void {
  m.findings.coverage.lose(code.source, code.source.kind === 'unparsed');
  if (code.source.kind === 'unparsed') escapeKernelsIn(m, code, env);
  for (const name of mentionsOf(code.source)) {
    const entity = env.lookUp(name, code);
    const value = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
    if (value?.kind === 'closure' && code.source.kind === 'unparsed') runCallback(m, value);
    const launchers = entity?.kind === 'argument' ? launchersAmong(m.index, [entity.value]) : [];
    for (const launcher of launchers) m.findings.coverage.unfollowed(launcher.name);
  }
  forgetWrites(m, code, env, why);
  if (code.source.kind === 'unparsed' && mayWriteUnnamed(code, env)) doubtInitialValues(m);
  if (['if', 'switch'].some((word) => mentionsOf(code.source).has(word)))
    m.state = withDoubt(m.state, tracesNamedIn(m, code, env));
}

/** Of the variables and the macros in code that is not run. */
export function tracesNamedIn(m: Machine, code: Region, env: Environment): Trace[] {
  const variables = [...mentionsOf(code.source)].flatMap((name) => {
    const entity = env.lookUp(name, code);
    const isVariable = entity?.kind === 'local' || (entity?.kind === 'variable' && isConstant(entity.declaration));
    return isVariable ? tracesOf(peek(m, placeOfVariable(m, entity))) : [];
  });
  const { tokens, from, to } = code.source;
  const expansions = tokens.slice(from, to).flatMap(({ expansion }) => expansion ?? []);
  const macros = distinctBy(expansions, ({ definition }) => definition).flatMap((expansion) =>
    tracesOf(labelled(truthValue(true), labelOfMacro(expansion))),
  );
  return [...variables, ...macros];
}

/** A missing header inside a body, or an unseen macro with no arguments and no semicolon. */
function mayWriteUnnamed(code: Region, env: Environment): boolean {
  const { tokens, from, to } = code.source;
  const { text } = tokens[from]!;
  return text === LEFT_OUT || (to === from + 1 && mayFillLocals(text) && !env.lookUp(text, code));
}

export const afterGivingUp = (
  m: Machine,
  states: readonly State[],
  code: Region,
  env: Environment,
  why: string,
): State[] => m.applyTo(states, () => giveUp(m, code, env, why));

/** Code that sees the running function's variables, and does not name them, may be what replaces an initial 0 or -1. */
export function doubtInitialValues(m: Machine): void {
  m.state = doubtingInitialValues(m.state, m.frame?.result.slot ?? 0);
}
