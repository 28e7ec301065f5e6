// Which files belong to one program, judged from their text: no build is asked.
import { memoised } from '../common/collections';
import type { SourceFile } from '../source/source';
import { lex } from '../frontend/cpp/lexer';
import { launchTextOf } from './launch-text';
import { sharedDepth } from './paths';

/** A name that more files hold is too common to tell which function is meant. */
export const MAX_HOLDERS = 40;

/** A name with external linkage. */
export interface ExternalName {
  readonly name: string;
  /** The class of a member. */
  readonly owner?: string | undefined;
}

/** Outside every `#if`, since a `main` for tests may share its file with what other programs link. */
export const definesMain = memoised((file: SourceFile): boolean => {
  if (!/\bmain\s*\(/.test(file.text)) return false;
  const { tokens, directives } = lex(file);
  const at = tokens.findIndex(
    ({ text }, i) => text === 'main' && tokens[i + 1]?.text === '(' && tokens[i - 1]?.text === 'int',
  );
  const before = directives.filter((directive) => directive.at <= at).map(({ name }) => name);
  return (
    at >= 0 &&
    before.filter((name) => name.startsWith('if')).length === before.filter((name) => name === 'endif').length
  );
});

export const areOtherPrograms = (one: SourceFile, other: SourceFile): boolean =>
  one.path !== other.path && definesMain(one) && definesMain(other);

/** In any branch of an `#if`. */
export function mayDefine(file: SourceFile, { name, owner }: ExternalName): boolean {
  const escaped = (word: string): string => word.replace(/\W/g, '\\$&');
  if (owner)
    return new RegExp(`\\b${escaped(owner)}\\s*(<[^;{}]{0,200}>)?\\s*::\\s*${escaped(name)}\\s*\\(`).test(file.text);
  const asConstant = new RegExp(`\\bconst\\b[^;(){}]{0,200}\\b${escaped(name)}\\s*[=({]`);
  return (
    launchTextOf(file).definitions.some(({ names }) => names.includes(name)) ||
    asConstant.test(file.text.replace(/\([^()]*\)/g, ''))
  );
}

/** The definition that `user` is linked with: the nearest, if no other is as near. */
export function nearestDefiner(user: SourceFile, definers: readonly SourceFile[]): SourceFile | undefined {
  const [first, second] = byNearness(
    user,
    definers.filter((definer) => !areOtherPrograms(user, definer)),
  );
  return second && distanceOf(user, first!) === distanceOf(user, second) ? undefined : first;
}

export const byNearness = (user: SourceFile, files: readonly SourceFile[]): SourceFile[] =>
  files.toSorted((a, b) => distanceOf(user, a) - distanceOf(user, b));

/** Going up a folder counts for more than going down any number. */
function distanceOf(user: SourceFile, { path }: SourceFile): number {
  const shared = sharedDepth(user.path, path);
  return sharedDepth(path, path) - shared - 1000 * shared;
}
