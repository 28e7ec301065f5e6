import type { InlayHint } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { type Context, ignoreFailure } from './context';
import { isIn, type Part, rangeOf, touches } from './ranges';
import { launchSitesOf } from './sites';
import { summaryOf, variantsOf } from './variants';
import type { CheckedFile } from './worker-messages';

interface Given {
  readonly version: number;
  readonly json: string;
}

export function provideInlayHints({ connection, client, documents, settings, checker }: Context): void {
  /** What the client was last given, by file and URI. It asks again by itself only when that document's text changes. */
  const given = new Map<string, Map<string, Given>>();

  function hintsIn(part: Part): InlayHint[] {
    const document = documents.textOf(part);
    const checked = checker.results.get(part.path)?.checked;
    return document && checked && settings.showsInlayHints(part.path) ? hintsOf(checked, part, document) : [];
  }

  connection.languages.inlayHint.on(async ({ textDocument: { uri }, range }) => {
    await checker.current(documents.pathOf(uri));
    const part = documents.partOf(uri);
    const hints = hintsIn(part);
    const version = documents.textOf(part)?.version;
    if (version !== undefined) {
      const byUri = given.get(part.path) ?? new Map<string, Given>();
      given.set(part.path, byUri.set(uri, { version, json: JSON.stringify(hints) }));
    }
    return hints.filter(({ position }) => touches(range, { start: position, end: position }));
  });

  documents.onDidClose((file) => given.delete(file));
  if (!client.capabilities.workspace?.inlayHint?.refreshSupport) return;
  checker.onDidChangeResult((file) => {
    const byUri = given.get(file);
    if (!byUri) return;
    let hasChanged = false;
    for (const [uri, last] of byUri) {
      const part = documents.partOf(uri);
      if (last.version !== documents.textOf(part)?.version) continue;
      const json = JSON.stringify(hintsIn(part));
      hasChanged ||= json !== last.json;
      byUri.set(uri, { ...last, json });
    }
    if (hasChanged) ignoreFailure(connection.languages.inlayHint.refresh());
  });
}

function hintsOf({ report, targets }: CheckedFile, part: Part, document: TextDocument): InlayHint[] {
  return launchSitesOf(report)
    .filter(({ location }) => isIn(location, part))
    .map((site) => {
      const { end } = rangeOf(site.location);
      const afterNext = { line: end.line, character: end.character + 1 };
      const position = document.getText({ start: end, end: afterNext }) === ';' ? afterNext : end;
      return { position, label: summaryOf(variantsOf(site, targets)), paddingLeft: true };
    });
}
