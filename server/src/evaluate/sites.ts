import { memoised } from '../common/collections';
import { API_LAUNCHES, ERROR_CHECKS } from '../models/launch-api';
import { isCheckName } from '../models/signatures';
import { lastName, mentionsAny, mentionsOf, runsOnlyOnDevice } from '../semantics/syntax-queries';
import { descendantsOf, type SyntaxNode } from '../semantics/walk';
import type { Call, Declaration, LaunchExpression, Statement } from '../syntax/ast';
import { siteOf, spanOf, spellingOf, textOf } from '../syntax/locate';
import type { Launch } from './launch';
import { LAUNCH_NAMES, type UnitIndex } from './unit-index';

export type LaunchNode = LaunchExpression | Call;

/** A launch as it is written, whether or not it runs. */
export interface Site extends Omit<Launch, 'configs' | 'checked'> {
  readonly node: LaunchNode;
  readonly owner: Declaration;
  /** An API call whose error code is used. */
  readonly resultUsed: boolean;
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
    countsBefore[i - from + 1] = countsBefore[i - from]! + Number(LAUNCH_NAMES.has(tokens[i]!.text));
  return (node) => countsBefore[node.to - from] !== countsBefore[node.from - from];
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
    const api =
      node.kind === 'call' && node.callee.kind === 'name' ? API_LAUNCHES.get(lastName(node.callee)) : undefined;
    const kernel = node.kind === 'launch' ? node.kernel : api && node.args[api.kernel];
    const token =
      node.kind === 'launch'
        ? node.chevrons
        : node.tokens.slice(node.callee.from, node.callee.to).find(({ text }) => text === api?.form);
    if (!kernel || !token) return [];
    let callee = kernel;
    while (callee.kind === 'cast' || (callee.kind === 'unary' && callee.operator === '&')) callee = callee.operand;
    const statement = statements.get(node);
    const span = statement && !token.expansion && inPlace(statement) ? spellingOf(statement) : undefined;
    return [
      {
        node,
        owner,
        form: api?.form ?? '<<<',
        at: siteOf(token),
        span: spanOf(node),
        kernelText: textOf(callee),
        statement: span?.file.text[span.end - 1] === ';' ? { span, bare: bare.has(statement) } : undefined,
        onDevice,
        resultUsed: api !== undefined && !statement,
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
const namesBesideChecks = memoised((index: UnitIndex): ReadonlySet<string> => {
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
      (tokens[i + 1]?.text === '(' &&
        isCheckName(name) &&
        /last|launch|kernel|error/i.test(name) &&
        index.functionsNamed(name).length === 0)
    )
      return i;
  }
  return -1;
}
