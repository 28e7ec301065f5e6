import { distinctBy } from '../../common/collections';
import { labelOfMacro, type Trace } from '../../domain/trace';
import type { Scope } from '../../frontend/cpp/semantics/scope';
import { mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import type { SyntaxNode } from '../../frontend/cpp/semantics/walk';
import { mayFillLocals } from '../../library/signatures';
import { LEFT_OUT } from '../../source/token';
import { isConstant } from '../../survey/variables';
import { placeOfEntity } from '../expressions/places';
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
export function forgetWrites(m: Machine, code: SyntaxNode, scope: Scope, why: string): void {
  const names = mentionsOf(code);
  const written = m.survey.writesOf(code);
  // A method that it calls may write any field.
  if (m.self && [...names].some((name) => name === 'this' || lookUp(name, scope)?.kind === 'functions'))
    escape(m, m.self);
  for (const name of names) {
    const entity = lookUp(name, scope);
    if (entity?.kind !== 'local' && entity?.kind !== 'field') continue;
    const place = placeOfEntity(m, entity, { ...code, kind: 'this' });
    const value = peek(m, place);
    escape(m, value);
    if (!place.constant && (written.has(name) || value.type.kind === 'array')) clobber(m, place, why);
    if (!place.constant && code.kind !== 'expression' && m.survey.lentIn(code).has(name)) escape(m, reference(place));
  }
  forgetShared(m, 'code that is not followed');
}

/** Code that is not run may set the attributes of a kernel that it names, or that a name in it stands for. */
export function escapeKernelsIn(m: Machine, code: SyntaxNode, scope: Scope): void {
  const { index } = m;
  const { coverage } = m.findings;
  for (const name of mentionsOf(code)) {
    const entity = lookUp(name, scope);
    const held = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
    if (index.isKernel(name)) coverage.functionEscaped(name);
    else if (held?.kind === 'function') escape(m, held);
    else if (entity?.kind === 'argument') escapeFunctionsAmong(m, [entity.value]);
  }
}

/** Stands in for code that is not run: it may write, call and test whatever it names. */
export function giveUp(m: Machine, code: SyntaxNode, scope: Scope, why: string): void {
  m.findings.coverage.lose(code, code.kind === 'unparsed');
  if (code.kind === 'unparsed') escapeKernelsIn(m, code, scope);
  for (const name of mentionsOf(code)) {
    const entity = lookUp(name, scope);
    const value = entity?.kind === 'local' ? m.state.cells[entity.slot]?.value : undefined;
    if (value?.kind === 'closure' && code.kind === 'unparsed') runCallback(m, value);
    const launchers = entity?.kind === 'argument' ? launchersAmong(m.index, [entity.value]) : [];
    for (const launcher of launchers) m.findings.coverage.unfollowed(launcher.name);
  }
  forgetWrites(m, code, scope, why);
  if (code.kind === 'unparsed' && mayWriteUnnamed(code, scope)) doubtInitialValues(m);
  if (['if', 'switch'].some((word) => mentionsOf(code).has(word)))
    m.state = withDoubt(m.state, tracesNamedIn(m, code, scope));
}

/** Of the variables and the macros in code that is not run. */
export function tracesNamedIn(m: Machine, code: SyntaxNode, scope: Scope): Trace[] {
  const variables = [...mentionsOf(code)].flatMap((name) => {
    const entity = lookUp(name, scope);
    const isVariable = entity?.kind === 'local' || (entity?.kind === 'variable' && isConstant(entity.declaration));
    return isVariable ? tracesOf(peek(m, placeOfEntity(m, entity, { ...code, kind: 'this' }))) : [];
  });
  const expansions = code.tokens.slice(code.from, code.to).flatMap(({ expansion }) => expansion ?? []);
  const macros = distinctBy(expansions, ({ definition }) => definition).flatMap((expansion) =>
    tracesOf(labelled(truthValue(true), labelOfMacro(expansion))),
  );
  return [...variables, ...macros];
}

/** A missing header inside a body, or an unseen macro with no arguments and no semicolon. */
function mayWriteUnnamed({ tokens, from, to }: SyntaxNode, scope: Scope): boolean {
  const { text } = tokens[from]!;
  return text === LEFT_OUT || (to === from + 1 && mayFillLocals(text) && !lookUp(text, scope));
}

export const afterGivingUp = (
  m: Machine,
  states: readonly State[],
  code: SyntaxNode,
  scope: Scope,
  why: string,
): State[] => m.applyTo(states, () => giveUp(m, code, scope, why));

/** Code that sees the running function's variables, and does not name them, may be what replaces an initial 0 or -1. */
export function doubtInitialValues(m: Machine): void {
  m.state = doubtingInitialValues(m.state, m.frame?.result.slot ?? 0);
}
