import type { Diagnostic } from '../analysis/report';
import { changeBetween } from '../frontend/cpp/edits/text-change';
import type { Documents } from './documents';

const PAUSE_MS = 800;

/** Whether a digit was typed or deleted, or took the place of a selected number. */
function differByDigit(before: string, after: string): boolean {
  const { replaced, growth } = changeBetween({ path: '', text: before }, { path: '', text: after });
  const [removed, typed] = [
    before.slice(replaced.start, replaced.end),
    after.slice(replaced.start, replaced.end + growth),
  ];
  return typed.length <= 1 && /^\d+$/.test(removed + typed);
}

/** On the way to 256, a block of 2 and one of 25 would each draw warnings. New ones wait until the number is finished. */
export class NumberTyping {
  private readonly texts = new Map<string, string | undefined>();
  private readonly shown = new Map<string, ReadonlySet<string>>();
  private typing: { readonly file: string; readonly timer: NodeJS.Timeout } | undefined;

  constructor(documents: Documents, onPause: (file: string) => void) {
    const finish = (): void => {
      const file = this.typing?.file;
      this.typing = undefined;
      if (file !== undefined) onPause(file);
    };
    documents.onDidChange((file) => {
      const [before, text] = [this.texts.get(file), documents.get(file)?.getText()];
      this.texts.set(file, text);
      clearTimeout(this.typing?.timer);
      if (this.typing?.file !== file) finish();
      const isDigit = before !== undefined && text !== undefined && differByDigit(before, text);
      this.typing = isDigit ? { file, timer: setTimeout(finish, PAUSE_MS) } : undefined;
    });
    documents.onDidClose((file) => [this.texts, this.shown].forEach((table) => table.delete(file)));
  }

  /** Errors are shown at once. */
  withoutFlashes(file: string, findings: readonly Diagnostic[]): readonly Diagnostic[] {
    const keyOf = ({ code, location }: Diagnostic): string => `${code} ${location.cell} ${location.line}`;
    const earlier = this.shown.get(file);
    const kept =
      this.typing?.file === file
        ? findings.filter((one) => one.severity === 'error' || earlier?.has(keyOf(one)))
        : findings;
    if (this.texts.has(file)) this.shown.set(file, new Set(kept.map(keyOf)));
    return kept;
  }
}
