import * as vscode from 'vscode';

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

/** A webview of which one is open at most. Its page is `dist/NAME.js`, which draws the last `State` it was sent. */
export class Panel<State, Action> {
  private panel: vscode.WebviewPanel | undefined;
  private shown: State | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly name: string,
    private readonly title: string,
    private readonly onAction: (action: Action, state: State) => Promise<void>,
  ) {}

  /** Undefined while the panel is closed. */
  get state(): State | undefined {
    return this.shown;
  }

  open(state: State): void {
    if (this.panel) this.panel.reveal();
    else this.panel = this.create();
    this.update(state);
  }

  update(state: State): void {
    if (!this.panel) return;
    this.shown = state;
    void this.panel.webview.postMessage(state);
  }

  private create(): vscode.WebviewPanel {
    const dist = vscode.Uri.joinPath(this.extension, 'dist');
    const panel = vscode.window.createWebviewPanel(
      `cudaLaunchLint.${this.name}`,
      this.title,
      vscode.ViewColumn.Beside,
      {
        enableScripts: true,
        enableForms: false,
        retainContextWhenHidden: true,
        localResourceRoots: [dist],
      },
    );
    panel.iconPath = vscode.Uri.joinPath(this.extension, 'media/icon.png');
    panel.webview.html = page(panel.webview, vscode.Uri.joinPath(dist, this.name));
    panel.webview.onDidReceiveMessage(async (message: Action | 'ready') => {
      if (this.shown === undefined) return;
      if (message === 'ready') this.update(this.shown);
      else await this.onAction(message, this.shown);
    });
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }
}
