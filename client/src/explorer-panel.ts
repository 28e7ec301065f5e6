import path from 'node:path';
import * as vscode from 'vscode';
import { resolveTarget } from '../../server/src/gpu/names';
import { ANY_TARGET } from '../../server/src/gpu/table';
import type { LaunchParams } from '../../server/src/lsp/protocol';
import { pickGpu } from './gpu-list';
import { Panel } from './panel';
import type { Server } from './server';
import type { ExplorerAction, ExplorerState } from './webview/messages';

/** One well-known product for each recent architecture whose limits differ. */
const COMMON_GPUS = ['Tesla T4', 'A100', 'RTX 3090', 'RTX 4090', 'H100', 'B200', 'RTX 5090'];

/** Where the panel was opened. The offset moves with edits. */
interface Anchor {
  readonly document: vscode.TextDocument;
  offset: number;
}

async function anchorAt(launch: LaunchParams | undefined): Promise<Anchor | undefined> {
  if (launch) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(launch.uri));
    const { line, character } = launch.position;
    return { document, offset: document.offsetAt(new vscode.Position(line, character)) };
  }
  const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0];
  return editor && { document: editor.document, offset: editor.document.offsetAt(editor.selection.active) };
}

/** The occupancy calculator, filled in from a launch and kept up to date with it. */
export class ExplorerPanel implements vscode.Disposable {
  private readonly panel: Panel<ExplorerState, ExplorerAction>;
  private readonly listeners: vscode.Disposable;
  private anchor: Anchor | undefined;
  private session = 0;

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.panel = new Panel(extension, 'explorer', 'Occupancy', (action, state) => this.handle(action, state));
    this.listeners = vscode.Disposable.from(
      server.onDidChangeLaunches(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** With no `launch`, takes the one at the cursor. */
  async open(launch: LaunchParams | undefined): Promise<void> {
    const anchor = await anchorAt(launch);
    const [variants, { targets, suggestions }] = await Promise.all([
      this.variantsAt(anchor),
      this.server.target(anchor?.document.uri),
    ]);
    const own = [...targets.filter(({ name }) => name !== ANY_TARGET.name), ...suggestions];
    this.anchor = anchor;
    this.panel.open({
      session: ++this.session,
      variants,
      target: (targets[0] ?? ANY_TARGET).assumed,
      chosenGpu: undefined,
      otherGpus: [...own, ...COMMON_GPUS.map((name) => resolveTarget(name))].map((each) =>
        'gpu' in each ? each.gpu : each.assumed,
      ),
    });
  }

  private async variantsAt(anchor: Anchor | undefined): Promise<ExplorerState['variants']> {
    if (!anchor) return [];
    const { line, character } = anchor.document.positionAt(anchor.offset);
    const details = await this.server.launch({ uri: anchor.document.uri.toString(), position: { line, character } });
    return (details?.variants ?? []).map((variant) => {
      const { uri, range } = variant.location;
      return { ...variant, place: `${path.posix.basename(vscode.Uri.parse(uri).path)}:${range.start.line + 1}` };
    });
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.anchor?.document) return;
    for (const { rangeOffset, rangeLength, text } of contentChanges) {
      if (rangeOffset + rangeLength <= this.anchor.offset) this.anchor.offset += text.length - rangeLength;
    }
  }

  private async refresh(): Promise<void> {
    if (!this.panel.state || !this.server.running) return;
    const { anchor } = this;
    const variants = await this.variantsAt(anchor);
    // A half-typed launch gives nothing, and the last figures stay.
    if (anchor === this.anchor && variants.length > 0) this.change({ variants });
  }

  private change(changes: Partial<ExplorerState>): void {
    if (this.panel.state) this.panel.update({ ...this.panel.state, ...changes });
  }

  private async handle(action: ExplorerAction, state: ExplorerState): Promise<void> {
    if (action.kind === 'resetGpu') return this.change({ chosenGpu: undefined });
    if (action.kind === 'goTo') return goTo(state.variants[action.variant]?.location);
    const gpu = await pickGpu(await this.server.target(this.anchor?.document.uri), 'GPU to try');
    if (gpu) this.change(action.kind === 'addGpu' ? { otherGpus: [...state.otherGpus, gpu] } : { chosenGpu: gpu });
  }
}

async function goTo(location: ExplorerState['variants'][number]['location'] | undefined): Promise<void> {
  if (!location) return;
  const uri = vscode.Uri.parse(location.uri);
  const { line, character } = location.range.start;
  const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  await vscode.window.showTextDocument(uri, {
    viewColumn: shown?.viewColumn ?? vscode.ViewColumn.One,
    selection: new vscode.Range(line, character, line, character),
  });
}
