import type { Body } from '../../frontend/cpp/ast';
import { resolveType } from '../../frontend/cpp/semantics/lookup';
import { type FunctionInstance, hasSpecifier } from '../../frontend/cpp/semantics/overloads';
import { isConstType, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { AUTO, type Type, VOID } from '../../frontend/cpp/semantics/types';
import type { TokenRange } from '../../source/token';
import { isSmall } from '../../survey/relevance';
import type { Machine } from '../machine';
import { hasRefusal } from '../paths/state';
import { signature } from '../values/signature';
import type { Passed, Value } from '../values/values';

const isText = (type: Type): boolean =>
  type.kind === 'pointer' && (isText(type.inner) || (type.inner.kind === 'int' && type.inner.name === 'char'));

const leadsToSizes = (type: Type): boolean =>
  type.kind === 'function' || (type.kind === 'record' && type.declaration.members !== undefined);

/** Whether a value says anything: a constant, a formula of the input, or a way to a variable. */
const isInformative = (value: Value): boolean =>
  signature(value, false) !== '' ||
  (value.kind === 'int' &&
    typeof value.operand !== 'bigint' &&
    !(value.operand.operator === 'unknown' && value.operand.origin.source === 'status'));

const isCallable = ({ value }: Passed): boolean => ['closure', 'function', 'aggregate'].includes(value.kind);

/** Whether a function that reaches no launch is worth running for this call. */
export function isWorthFollowing(
  m: Machine,
  { declaration, entity, scope }: FunctionInstance,
  body: Body,
  args: readonly Passed[],
  call: TokenRange | undefined,
): boolean {
  const { frame } = m;
  const { index, relevance } = m.survey;
  if (!frame || !call || isSmall(declaration) || relevance.isAlwaysFollowed(body)) return true;
  const refused = hasRefusal(m.state);
  // Without a return, all that can matter is its answer to a refused opt-in, what it throws and what it calls back.
  if (hasSpecifier(entity, 'noreturn')) return refused || m.thrown !== undefined || args.some(isCallable);
  if (relevance.alwaysStops(body)) return true;
  const feeding = index.launches(frame.body) ? relevance.feedingNames(frame.body) : undefined;
  const feeds = (range: TokenRange | undefined): boolean =>
    !range || (feeding ? index.mentions(range, feeding) : mentionsOf(range).size > 0);
  const informative = args.filter(({ value }) => isInformative(value));
  const writable = args.some(({ value, place, node }, i) => {
    const type = (declaration.parameters[i] ?? declaration.parameters.at(-1))?.type;
    const byReference =
      place && ((type?.kind === 'reference-type' && !isConstType(type.inner)) || value.type.kind === 'array');
    return value.kind === 'closure' || ((byReference || (value.kind === 'pointer' && value.place)) && feeds(node));
  });
  if (writable) return true;
  const result = declaration.result ? resolveType(declaration.result, scope) : AUTO;
  if (result.kind === 'record') return true;
  if (args.some(({ value: { type } }) => type.kind === 'pointer' && isText(type.inner))) return false;
  if (relevance.mayStop(body) && informative.some(({ node }) => feeds(node) || refused)) return true;
  if (result === VOID || (result.kind === 'pointer' && !leadsToSizes(result.inner))) return false;
  // What is parsed out of text is input, as is all that comes of the command line.
  return !args.some(({ value }) => isText(value.type)) || args.some(({ value }) => signature(value, false) !== '');
}
