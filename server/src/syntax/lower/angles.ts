import { NAMED_CASTS, wordSet } from '../keywords';

import { MAX_NESTING, NESTING_NOTE } from '../limits';
import { isIdentifier, isShift, isWord, noteOnce, textAt, type Context } from './context';
import { Meaning } from './scope';

/** Where the tokens stand, which tells what may follow a list of template arguments. */
export type Place = 'expression' | 'type' | 'template-head';

// The chunk remembers for each `<` the index after its `>`, negated where `a < b, c > d` is possible, or one of these.
const LESS_THAN = 0;
/** No `>` follows at all, so no enclosing `<` is closed either. */
const NEVER_CLOSED = -1;

const MAX_ARGUMENT_TOKENS = 2000;
const NEVER_IN_ARGUMENTS = wordSet('; ) ] } <<< = += -= *= /= %= &= |= ^= <<= >>=');
const AFTER_REFERENCE = wordSet('> , ...');
const ONLY_AFTER_TEMPLATE = wordSet(':: <<< {');

/** The index after the `>` that closes the template arguments opened at `open`. Undefined for a less-than. */
export function argumentsEnd(cx: Context, open: number, to: number, place: Place): number | undefined {
  if (textAt(cx, open, to) !== '<') return undefined;
  const decision = decide(cx, open, place === 'template-head' ? 1 : 0);
  const end = Math.abs(decision);
  if (decision === LESS_THAN || decision === NEVER_CLOSED || end > to) return undefined;
  return decision < 0 && place === 'expression' && isWord(cx, end, to) ? undefined : end;
}

function decide(cx: Context, open: number, level: number): number {
  let decision = cx.chunk.angles.get(open);
  if (decision === undefined) {
    const certainty = certaintyOf(cx, open - 1);
    decision = certainty === 'no' ? LESS_THAN : scan(cx, open, level, certainty);
    cx.chunk.angles.set(open, decision);
  }
  return decision;
}

type Certainty = 'yes' | 'no' | 'unknown' | 'unknown-member';

/** Whether the token before a `<` names a template. */
function certaintyOf(cx: Context, at: number): Certainty {
  const name = textAt(cx, at);
  const before = textAt(cx, at - 1);
  if (NAMED_CASTS.has(name)) return 'yes';
  if (!isIdentifier(cx, at)) return 'no';
  if (before === 'template') return 'yes';
  if (before === '.' || (before === '->' && !startsResultType(cx, at - 1))) return 'unknown-member';
  if (before === '::') {
    const isTemplate = textAt(cx, at - 2) === 'std' || cx.scope.lookupQualified(name) & Meaning.template;
    return isTemplate ? 'yes' : 'unknown';
  }
  const meaning = cx.scope.lookup(name);
  if (meaning === Meaning.value) return 'no';
  return meaning & Meaning.template && !(meaning & Meaning.value) ? 'yes' : 'unknown';
}

/** `f() -> T`, as against `f()->member`. */
function startsResultType(cx: Context, arrow: number): boolean {
  return cx.tokens[arrow]!.spaceBefore && !isIdentifier(cx, arrow - 1);
}

function scan(cx: Context, open: number, level: number, certainty: Certainty): number {
  if (level > MAX_NESTING) {
    // A long list of comparisons gets here too, and is no nesting.
    if (textAt(cx, open - 2) === '<') noteOnce(cx, open, NESTING_NOTE);
    return NEVER_CLOSED;
  }
  let hasComma = false;
  let hasLogic = false;
  let guessed: number | undefined;
  let at = open + 1;
  for (let steps = 0; textAt(cx, at) !== '>'; steps++) {
    const text = textAt(cx, at);
    if (text === '' || steps > MAX_ARGUMENT_TOKENS || NEVER_IN_ARGUMENTS.has(text)) {
      if (guessed === undefined || (certainty !== 'yes' && text !== '<<<')) return NEVER_CLOSED;
      // In `k<Tile::N < 64><<<`, the inner `<` took our `>`, so it was a less-than after all.
      cx.chunk.angles.set(guessed, LESS_THAN);
      [at, guessed] = [guessed + 1, undefined];
      continue;
    }
    hasComma ||= text === ',';
    hasLogic ||= text === '||' || text === '?' || (text === '&&' && !AFTER_REFERENCE.has(textAt(cx, at + 1)));
    const inner = text === '<' ? decide(cx, at, level + 1) : LESS_THAN;
    if (inner === NEVER_CLOSED) return NEVER_CLOSED;
    if (inner !== LESS_THAN && certaintyOf(cx, at - 1) !== 'yes') guessed = at;
    at = inner === LESS_THAN ? cx.brackets.after(at) : Math.abs(inner);
  }

  const end = at + 1;
  const next = textAt(cx, end);
  if (certainty === 'yes' || ONLY_AFTER_TEMPLATE.has(next)) return end;
  if (certainty === 'unknown-member') return next === '(' && !hasLogic ? end : LESS_THAN;
  if (level > 0 && (next === '>' || next === ',')) return end;
  if (hasLogic || startsOperand(cx, end) || (isShift(cx, at) && !closesLaunch(cx, end))) return LESS_THAN;
  return hasComma ? -end : end;
}

function startsOperand(cx: Context, at: number): boolean {
  const token = cx.tokens[at];
  return token?.kind === 'number' || token?.kind === 'character' || token?.text === '!' || token?.text === '~';
}

function closesLaunch(cx: Context, at: number): boolean {
  return textAt(cx, at + 1) === '>' && textAt(cx, at + 2) === '>';
}
