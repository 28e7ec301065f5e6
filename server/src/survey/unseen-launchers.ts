import type { Token, TokenRange } from '../source/token';
import { KEYWORDS } from '../frontend/cpp/keywords';
import { describeLibraryCall } from '../library/signatures';
import type { UnitIndex } from './unit-index';
import { parameterAt } from './written-parameters';

/** A kernel, a grid and a block. */
const FEWEST_COMMAS = 2;

/** The name before the parenthesis at `open`, which template arguments may follow. */
function calleeAt({ tokens, from }: TokenRange, open: number): string {
  let at = open - 1;
  for (let depth = 0; at > from && (depth > 0 || tokens[at]!.text === '>') && tokens[at]!.text !== ';'; at--)
    depth += Number(tokens[at]!.text === '>') - Number(tokens[at]!.text === '<');
  return tokens[at]!.kind === 'identifier' && tokens[at + 1]!.text !== '<<<' ? tokens[at]!.text : '';
}

/** A call that is given a kernel. */
interface HandOver {
  readonly callee: string;
  readonly position: number;
  readonly commas: number;
}

/** `kernels` are the names that stand for one. A variable that is assigned one then does too. */
function handOversIn(code: TokenRange, kernels: ReadonlySet<string>): HandOver[] {
  const { tokens } = code;
  const found: HandOver[] = [];
  const variables = new Set<string>();
  const open: { at: number; commas: number; position: number | undefined }[] = [];
  for (let at = code.from; at < code.to; at++) {
    const { text } = tokens[at]!;
    const group = open.at(-1);
    if (text === '(' || text === '{') open.push({ at, commas: 0, position: undefined });
    else if (!group) continue;
    else if (text === ',') group.commas++;
    else if (kernels.has(text) || variables.has(text)) {
      if (['<<<', '('].includes(tokens[at + 1]!.text)) continue;
      group.position ??= group.commas;
      const before = at - Number(tokens[at - 1]!.text === '&') - 1;
      if (tokens[before]!.text === '=' && tokens[before - 1]!.kind === 'identifier')
        variables.add(tokens[before - 1]!.text);
    } else if (text === ')' || text === '}') {
      open.pop();
      const { position, commas } = group;
      if (text === '}' || position === undefined) continue;
      const [callee, outer] = [calleeAt(code, group.at), open.at(-1)];
      if (callee) found.push({ callee, position, commas });
      // The kernel stands in parentheses of its own.
      else if (outer) outer.position ??= outer.commas;
    }
  }
  return found;
}

/** The functions and macros out of sight that may be given a kernel to launch. Only the types of a call can tell. */
export function unseenLaunchersIn(index: UnitIndex): Set<string> {
  const isForeign = (name: string): boolean =>
    !KEYWORDS.has(name) && !index.isTypeName(name) && !describeLibraryCall(name, undefined, false);
  const launchers = new Set<string>();
  const followed = new Set<Token>();
  const handOvers = index.mentioningAny(index.kernels).flatMap(({ body }) => handOversIn(body, index.kernels));
  for (const { callee, position, commas } of handOvers) {
    const helpers = index.functionsNamed(callee).filter(({ body }) => body);
    if (helpers.length === 0 && commas >= FEWEST_COMMAS && isForeign(callee)) launchers.add(callee);
    for (const helper of helpers) {
      const name = parameterAt(helper, position)?.name;
      if (!name || followed.has(name)) continue;
      followed.add(name);
      handOvers.push(...handOversIn(helper.body!, new Set([name.text])));
    }
  }
  return launchers;
}
