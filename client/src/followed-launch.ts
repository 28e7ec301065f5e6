import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { LaunchDetails, SiteMark } from '../../server/src/lsp/protocol';
import { movedSpan, type Span } from './moved-span';
import type { Server } from './server';

const openDocumentAt = (uri: string) => vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri);

/** Keeps hold of one launch, or of another site that stands for launches, while its file changes. */
export class FollowedLaunch {
  /** Undefined once an edit has replaced it; the mark alone then finds the launch. */
  private span: Span | undefined;

  constructor(
    private document: vscode.TextDocument,
    private mark: SiteMark,
    range?: Range,
  ) {
    this.span = range && this.spanOf(range);
  }

  followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.document) return;
    for (const edit of contentChanges) this.span &&= movedSpan(this.span, edit);
  }

  /** Undefined when the text changed meanwhile, so that another check is on its way. */
  async find(server: Server): Promise<LaunchDetails | 'gone' | 'closed' | undefined> {
    const uri = this.document.uri.toString();
    const document = openDocumentAt(uri);
    if (!document) return 'closed';
    // A file that was closed may have changed with no edit reported.
    if (document !== this.document) [this.document, this.span] = [document, undefined];

    const positionAt = (offset: number) => {
      const { line, character } = document.positionAt(offset);
      return { line, character };
    };
    const { version } = document;
    const range = this.span && { start: positionAt(this.span.start), end: positionAt(this.span.end) };
    const position = range?.start ?? positionAt(0);
    const details = await server.launch({ uri, position, following: { mark: this.mark, range } });
    if (document.version !== version) return undefined;
    if (!details) return 'gone';
    this.mark = details.mark;
    // In a notebook, it may have moved to another cell.
    this.document = openDocumentAt(details.uri) ?? document;
    this.span = this.spanOf(details.range);
    return details;
  }

  private spanOf({ start, end }: Range): Span {
    return {
      start: this.document.offsetAt(new vscode.Position(start.line, start.character)),
      end: this.document.offsetAt(new vscode.Position(end.line, end.character)),
    };
  }
}
