import type { Target } from '../gpu/gpu';
import type { Body, FunctionDeclaration } from '../frontend/cpp/ast';
import { isConstant, lastName, mentionsAny } from '../frontend/cpp/semantics/syntax-queries';
import { DEVICE_QUERIES, GPU_DEPENDENT } from '../library/launch-api';
import { ENDING_FUNCTIONS } from '../library/signatures';
import { UnitIndex } from './unit-index';

const SMALL_BODY_TOKENS = 24;
export const STOPS: ReadonlySet<string> = new Set([
  'throw',
  ...[...ENDING_FUNCTIONS].flatMap((name) => [name, `std::${name}`]),
]);

/** It costs less to run than to judge, or is meant to give a constant. */
export const isSmall = ({ body, specifiers }: FunctionDeclaration): boolean =>
  body !== undefined && (body.to - body.from <= SMALL_BODY_TOKENS || specifiers.has('constexpr'));

export const ASSIGNMENTS = new Set(['=', '+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=']);

/** Whether the name at a position is assigned, in whole or in part, or is declared with an initialiser. */
function isWritten({ tokens }: Body, position: number): boolean {
  let next = position + 1;
  const [before, after] = [tokens[position - 1], tokens[next]?.text];
  if (after === '(' || after === '{')
    return (
      (before?.kind === 'identifier' && before.text !== 'return' && before.text !== 'else') ||
      before?.text === '>' ||
      before?.text === ','
    );
  while (tokens[next]?.text === '.' || tokens[next]?.text === '->') next += 2;
  return tokens[next]?.text === '[' || ASSIGNMENTS.has(tokens[next]?.text ?? '');
}

/** The names in statements that launch or return, and in the earlier statements that write one of those. */
function findFeedingNames(body: Body, launching: ReadonlySet<string>): ReadonlySet<string> {
  const feeding = new Set<string>();
  let names: string[] = [];
  let feeds = false;
  for (let i = body.to - 1; i >= body.from; i--) {
    const token = body.tokens[i];
    if (!token) continue;
    const { text } = token;
    // What follows the closing chevrons are the kernel's arguments, which size nothing.
    if (text === '(' && [1, 2, 3].every((back) => body.tokens[i - back]?.text === '>')) names = [];
    if (token.kind === 'identifier') names.push(text);
    feeds ||= text === 'return' || launching.has(text) || (feeding.has(text) && isWritten(body, i));
    if (text !== ';' && i > body.from) continue;
    if (feeds) for (const name of names) feeding.add(name);
    [names, feeds] = [[], false];
  }
  return feeding;
}

/** Decides what can bear on a launch. Whatever it rules out is treated as unseen, so a mistake only loses knowledge. */
export class Relevance {
  private readonly feeding = new Map<Body, ReadonlySet<string>>();
  private readonly stopping = new Map<Body, boolean>();
  private alwaysFollowed: ReadonlySet<string> | undefined;
  private stops: ReadonlySet<string> | undefined;

  constructor(
    private readonly index: UnitIndex,
    private readonly target: Target,
  ) {}

  feedingNames(body: Body): ReadonlySet<string> {
    const names = this.feeding.get(body) ?? findFeedingNames(body, this.index.launching);
    this.feeding.set(body, names);
    return names;
  }

  /** Kernels, the globals that launches are sized by and, where a fault could be one GPU's alone, the device queries. */
  private findAlwaysFollowed(): ReadonlySet<string> {
    const { index, target } = this;
    const mutable = index.global.program.variables.filter(
      ({ declaration }) => !isConstant(declaration) && declaration.type.kind !== 'pointer-type',
    );
    const launchers = index.definitions.filter(({ body }) => index.launches(body));
    const names = new Set(mutable.map(({ declaration }) => lastName(declaration.name))).add('errno');
    const sizing = launchers.flatMap(({ body }) =>
      mentionsAny(body, names) ? [...this.feedingNames(body)].filter((name) => names.has(name)) : [],
    );
    const hasOldGpu = target.candidates.some(({ architecture }) => Number(architecture.cc) < 3);
    const gpuDependent =
      hasOldGpu ||
      launchers.some(({ body }) => mentionsAny(body, GPU_DEPENDENT)) ||
      index.definitions.some(({ declaration }) =>
        declaration.attributes.some(({ name }) => name === '__cluster_dims__'),
      );
    return index.namesReaching(new Set([...sizing, ...index.kernels, ...(gpuDependent ? DEVICE_QUERIES : [])]));
  }

  isAlwaysFollowed(body: Body): boolean {
    return this.index.mentions(body, (this.alwaysFollowed ??= this.findAlwaysFollowed()));
  }

  mayStop(body: Body): boolean {
    const { index } = this;
    this.stops ??= index.namesReaching(new Set([...STOPS, ...index.noReturnNames]));
    return index.mentions(body, this.stops);
  }

  /** Whether a statement at the top of the body, under no condition, may end the program. */
  alwaysStops(body: Body): boolean {
    let verdict = this.stopping.get(body);
    if (verdict !== undefined) return verdict;
    this.stopping.set(body, (verdict = false));
    const { index } = this;
    let [depth, conditional] = [0, false];
    for (let i = body.from; i < body.to && !verdict && this.mayStop(body); i++) {
      const text = body.tokens[i]?.text ?? '';
      depth += text === '{' ? 1 : text === '}' ? -1 : 0;
      if (depth !== 1) continue;
      conditional =
        text === ';' || text === '}' ? false : conditional || ['if', 'for', 'while', '?', '&&', '||'].includes(text);
      if (conditional || !this.stops?.has(text)) continue;
      const callees = index.functionsNamed(text);
      verdict = callees.length === 0 || callees.some((callee) => !callee.body || this.alwaysStops(callee.body));
    }
    this.stopping.set(body, verdict);
    return verdict;
  }
}
