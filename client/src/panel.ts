import * as vscode from 'vscode';
import { version } from '../../package.json';
import type { Saved } from './webview/messages';

function page(webview: vscode.Webview, bundle: vscode.Uri): string {
  const nonce = crypto.randomUUID();
  const address = (extension: string) =>
    webview.asWebviewUri(bundle.with({ path: bundle.path + extension })).toString();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" nonce="${nonce}" href="${address('.css')}">
  </head>
  <body><script nonce="${nonce}" src="${address('.js')}"></script></body>
</html>`;
}

export interface PanelOptions<State, Action> {
  /** Its page is `dist/NAME.js`, which draws the last `State` it was sent. */
  readonly name: string;
  readonly title: string;
  readonly onAction: (action: Action, state: State) => Promise<void>;
  /** The window was reloaded, and the panel shows this again. */
  readonly onRestore?: (state: State) => Promise<void>;
}

/** A webview of which one is open at most, and which comes back after a reload. */
export class Panel<State, Action> {
  private panel: vscode.WebviewPanel | undefined;
  private shown: State | undefined;
  private readonly viewType: string;
  private readonly dist: vscode.Uri;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly options: PanelOptions<State, Action>,
  ) {
    this.viewType = `cudaLaunchLint.${options.name}`;
    this.dist = vscode.Uri.joinPath(context.extensionUri, 'dist');
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(this.viewType, {
        deserializeWebviewPanel: (panel, saved: Saved<State> | undefined) => this.restore(panel, saved),
      }),
    );
  }

  /** Undefined while the panel is closed. */
  get state(): State | undefined {
    return this.shown;
  }

  open(state: State, column = vscode.ViewColumn.Beside): void {
    const { createWebviewPanel } = vscode.window;
    if (this.panel) this.panel.reveal();
    else this.adopt(createWebviewPanel(this.viewType, this.options.title, column, { retainContextWhenHidden: true }));
    this.update(state);
  }

  update(state: State): void {
    if (!this.panel) return;
    this.shown = state;
    void this.panel.webview.postMessage({ version, state } satisfies Saved<State>);
  }

  /** A hidden panel is restored only once it is shown, by when another may be open. */
  private async restore(panel: vscode.WebviewPanel, saved: Saved<State> | undefined): Promise<void> {
    if (this.panel || saved?.version !== version) return void panel.dispose();
    this.adopt(panel);
    this.update(saved.state);
    await this.options.onRestore?.(saved.state);
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, 'media/icon.png');
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [this.dist] };
    panel.webview.html = page(panel.webview, vscode.Uri.joinPath(this.dist, this.options.name));
    panel.webview.onDidReceiveMessage(async (message: Action | 'ready') => {
      if (this.shown === undefined) return;
      if (message === 'ready') this.update(this.shown);
      else await this.options.onAction(message, this.shown);
    });
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
  }
}
