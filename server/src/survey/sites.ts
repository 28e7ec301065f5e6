import { attached } from '../common/attached';
import { memoised } from '../common/collections';
import type { Token } from '../source/token';
import type { Launch } from '../domain/launch';
import type { Call, Declaration, Expression, LaunchExpression, Statement } from '../frontend/cpp/ast';
import { findLaunchApi, type LaunchApi } from '../frontend/cpp/launch-functions';
import { siteOf, spanOf, spellingOf, textOf } from '../frontend/cpp/locate';
import { lastName, mentionsAny, mentionsOf, runsOnlyOnDevice } from '../frontend/cpp/semantics/syntax-queries';
import { descendantsOf, type SyntaxNode } from '../frontend/cpp/semantics/walk';
import { ERROR_CHECKS } from '../library/launch-api';
import { checksLastLaunch } from '../library/names';
import { LAUNCH_NAMES, type UnitIndex } from './unit-index';

export type LaunchNode = LaunchExpression | Call;

/** A launch as it is written, whether or not it runs. */
export interface Site extends Omit<Launch, 'configs' | 'checked' | 'missedStream'> {
  readonly node: LaunchNode;
  readonly owner: Declaration;
  /** An API call whose error code is used. */
  readonly resultUsed: boolean;
  /** It is a launch only if it is seen to run as one. */
  readonly tentative: boolean;
}

function bodiesOf(node: SyntaxNode): (Statement | undefined)[] {
  if (node.kind === 'if') return [node.then, node.otherwise];
  return node.kind === 'loop' || node.kind === 'range-loop' ? [node.body] : [];
}

const inPlace = ({ tokens, from, to }: SyntaxNode): boolean => !tokens[from]?.expansion && !tokens[to - 1]?.expansion;

/** A quick test for the nodes of one declaration. */
function holdsLaunchName({ tokens, from, to }: Declaration): (node: SyntaxNode) => boolean {
  const countsBefore = new Uint32Array(to - from + 1);
  for (let i = from; i < to; i++)
    countsBefore[i - from + 1] =
      countsBefore[i - from]! + Number(LAUNCH_NAMES.has(tokens[i]!.text) || tokens[i]!.text === 'launch');
  return (node) => countsBefore[node.to - from] !== countsBefore[node.from - from];
}

function withoutCasts(kernel: Expression): Expression {
  let bare = kernel;
  while (bare.kind === 'cast' || (bare.kind === 'unary' && bare.operator === '&')) bare = bare.operand;
  return bare;
}

/** A graph's node goes by the kernel that was last stored in its parameters, or else by their name. */
function kernelArgumentOf(call: Call, api: LaunchApi, owner: Declaration): Expression | undefined {
  const argument = call.args.at(api.kernelAt);
  if (!argument || (api.sizes !== 'node' && api.sizes !== 'any-node')) return argument;
  const field = `${textOf(withoutCasts(argument))}${api.sizes === 'node' ? '' : '.kernel'}.func`;
  const store = descendantsOf(owner).findLast(
    (node) => node.kind === 'assign' && node.to <= call.from && textOf(node.target) === field,
  );
  return store?.kind === 'assign' ? store.value : argument;
}

const calleeToken = ({ tokens, callee }: Call, name: string): Token | undefined =>
  tokens.slice(callee.from, callee.to).find(({ text }) => text === name);

/** For a call out of sight that was seen to get a kernel and two `dim3`. */
export function guessedSite(node: Call, kernel: Expression, owner: Declaration): Site {
  const { callee } = node;
  const name =
    callee.kind === 'name' ? lastName(callee) : callee.kind === 'member' ? callee.member.name : textOf(callee);
  return {
    node,
    owner,
    form: name,
    at: siteOf(calleeToken(node, name) ?? node.tokens[node.from]!),
    span: spanOf(node),
    kernelText: textOf(withoutCasts(kernel)),
    statement: undefined,
    onDevice: owner.kind === 'function' && runsOnlyOnDevice(owner),
    resultUsed: true,
    tentative: true,
  };
}

export const sitesIn = memoised((owner: Declaration): readonly Site[] => {
  const nodes = descendantsOf(owner, holdsLaunchName(owner));
  const bare = new Set<SyntaxNode | undefined>(nodes.flatMap(bodiesOf));
  const statements = new Map<SyntaxNode, Statement>(
    nodes.flatMap((node) => (node.kind === 'expression' ? [[node.expression, node]] : [])),
  );
  const onDevice = owner.kind === 'function' && runsOnlyOnDevice(owner);
  const sites = nodes.flatMap((node): Site[] => {
    if (node.kind !== 'launch' && node.kind !== 'call') return [];
    const callee = node.kind === 'call' && node.callee.kind === 'name' ? node.callee : undefined;
    const api = callee && findLaunchApi(lastName(callee), callee.parts.at(-2)?.name);
    const kernel = node.kind === 'launch' ? node.kernel : api && kernelArgumentOf(node, api, owner);
    const token = node.kind === 'launch' ? node.chevrons : callee && calleeToken(node, lastName(callee));
    if (!kernel || !token) return [];
    const statement = statements.get(node);
    const span = statement && !token.expansion && inPlace(statement) ? spellingOf(statement) : undefined;
    return [
      {
        node,
        owner,
        form: api?.name ?? '<<<',
        at: siteOf(token),
        span: spanOf(node),
        kernelText: textOf(withoutCasts(kernel)),
        statement: span?.file.text[span.end - 1] === ';' ? { span, bare: bare.has(statement) } : undefined,
        onDevice,
        resultUsed: api !== undefined && !statement,
        tentative: api !== undefined && (api.sizes === 'any-node' || api.name.includes('::')),
      },
    ];
  });
  return sites;
});

/** Launches outside any function that has a name: in a global's initialiser, or in text that did not parse. */
export function looseOwners(declarations: readonly Declaration[]): Declaration[] {
  return declarations.flatMap((declaration) => {
    if (declaration.kind === 'namespace') return looseOwners(declaration.declarations);
    if (declaration.kind === 'record') return looseOwners(declaration.members ?? []);
    if (declaration.kind === 'unparsed') return declaration.launches.length > 0 ? [declaration] : [];
    return declaration.kind === 'variable' && declaration.init && mentionsAny(declaration, LAUNCH_NAMES)
      ? [declaration]
      : [];
  });
}

/** The names that are mentioned by functions which also ask for the last error. */
const namesBesideChecks = attached((index: UnitIndex): ReadonlySet<string> => {
  const checks = index.namesReaching(ERROR_CHECKS);
  const checkers = index.definitions.filter(({ body }) => index.launches(body) && mentionsAny(body, checks));
  return new Set(checkers.flatMap(({ name, body }) => [...mentionsOf(body)].filter((mentioned) => mentioned !== name)));
});

/** The last token of a declaration that asks for the last error, or may; -1 if none does. */
export function lastCheckIn(owner: Declaration, index: UnitIndex): number {
  const checks = index.namesReaching(ERROR_CHECKS);
  const { tokens, from, to } = owner.kind === 'function' ? (owner.body ?? owner) : owner;
  if (owner.kind === 'function' && namesBesideChecks(index).has(lastName(owner.name))) return to;
  for (let i = to - 1; i >= from; i--) {
    const name = tokens[i]?.text ?? '';
    if (
      checks.has(name) ||
      (tokens[i + 1]?.text === '(' && checksLastLaunch(name) && index.functionsNamed(name).length === 0)
    )
      return i;
  }
  return -1;
}
