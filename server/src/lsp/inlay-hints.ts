import type { InlayHint } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { type Context, ignoreFailure } from './context';
import { rangeOf, touches } from './ranges';
import { launchSitesOf } from './sites';
import { summaryOf, variantsOf } from './variants';
import type { CheckedFile } from './worker-messages';

export function provideInlayHints({ connection, client, documents, settings, checker }: Context): void {
  /** What the client was last given. It asks again by itself only when the document's own text changes. */
  const given = new Map<string, { readonly version: number; readonly json: string }>();

  function hintsIn(file: string): InlayHint[] {
    const document = documents.get(file);
    const checked = checker.results.get(file)?.checked;
    return document && checked && settings.showsInlayHints(file) ? hintsOf(checked, document) : [];
  }

  connection.languages.inlayHint.on(async ({ textDocument, range }) => {
    const file = documents.pathOf(textDocument.uri);
    await checker.current(file);
    const hints = hintsIn(file);
    const version = documents.get(file)?.version;
    if (version !== undefined) given.set(file, { version, json: JSON.stringify(hints) });
    return hints.filter(({ position }) => touches(range, { start: position, end: position }));
  });

  documents.onDidClose((file) => given.delete(file));
  if (!client.capabilities.workspace?.inlayHint?.refreshSupport) return;
  checker.onDidChangeResult((file) => {
    const last = given.get(file);
    if (!last || last.version !== documents.get(file)?.version) return;
    const json = JSON.stringify(hintsIn(file));
    if (json === last.json) return;
    given.set(file, { ...last, json });
    ignoreFailure(connection.languages.inlayHint.refresh());
  });
}

function hintsOf({ report, targets }: CheckedFile, document: TextDocument): InlayHint[] {
  return launchSitesOf(report).map((site) => {
    const { end } = rangeOf(site.location);
    const afterNext = { line: end.line, character: end.character + 1 };
    const position = document.getText({ start: end, end: afterNext }) === ';' ? afterNext : end;
    return { position, label: summaryOf(variantsOf(site, targets)), paddingLeft: true };
  });
}
