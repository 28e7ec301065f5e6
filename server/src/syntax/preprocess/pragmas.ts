import type { SourceFile } from '../source';
import type { PreprocessorState } from './state';

/** `words` are the texts of the tokens after `#pragma`. */
export function applyPragma(words: readonly string[], file: SourceFile, state: PreprocessorState): void {
  const [name, , first = ''] = words;
  if (name === 'once') state.setSetting(`once ${file.path}`, 'read');
  else if (name === 'push_macro') state.pushMacro(first.slice(1, -1));
  else if (name === 'pop_macro') state.popMacro(first.slice(1, -1));
  else if (name === 'pack') state.setSetting('pack', packingAfter(state.setting('pack'), words.slice(2, -1)));
}

export function wasReadOnce(file: SourceFile, state: PreprocessorState): boolean {
  return state.setting(`once ${file.path}`) !== '';
}

export function isPacking(state: PreprocessorState): boolean {
  return state.setting('pack').endsWith('y');
}

/** The stack of `#pragma pack` is a string, so that equal stacks are identical: `y` packs, `n` does not. */
function packingAfter(stack: string, args: readonly string[]): string {
  const levels = [...(stack || 'n')];
  if (args[0] === 'push') levels.push(levels.at(-1)!);
  else if (args[0] === 'pop' && levels.length > 1) levels.pop();
  const givesAlignment = args.length > 0 && !['push', 'pop', 'show'].includes(args.at(-1)!);
  if (givesAlignment || args.length === 0) levels[levels.length - 1] = givesAlignment ? 'y' : 'n';
  return levels.join('').replace(/^n$/, '');
}
