import * as vscode from 'vscode';
import { resolveTarget } from '../../server/src/gpu/names';
import { ANY_TARGET } from '../../server/src/gpu/table';
import type { LaunchDetails, LaunchParams } from '../../server/src/lsp/protocol';
import { FollowedLaunch } from './followed-launch';
import { pickGpu } from './gpu-list';
import { Panel } from './panel';
import { goTo, openDocument, placeText } from './places';
import type { Server } from './server';
import type { ExplorerAction, ExplorerState } from './webview/messages';

/** One well-known product for each recent architecture whose limits differ. */
const COMMON_GPUS = ['Tesla T4', 'A100', 'RTX 3090', 'RTX 4090', 'H100', 'B200', 'RTX 5090'];

/** The given place, or else the cursor's. */
async function placeOf(launch: LaunchParams | undefined) {
  if (launch) {
    return {
      document: await vscode.workspace.openTextDocument(vscode.Uri.parse(launch.uri)),
      position: launch.position,
    };
  }
  const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0];
  if (!editor) return undefined;
  const { line, character } = editor.selection.active;
  return { document: editor.document, position: { line, character } };
}

function launchState({ variants, ...site }: LaunchDetails): Pick<ExplorerState, 'site' | 'variants'> {
  return { site, variants: variants.map((variant) => ({ ...variant, place: placeText(variant.location) })) };
}

/** The occupancy calculator, filled in from a launch and kept up to date with it. */
export class ExplorerPanel implements vscode.Disposable {
  private readonly panel: Panel<ExplorerState, ExplorerAction>;
  private readonly listeners: vscode.Disposable;
  private document: vscode.Uri | undefined;
  private followed: FollowedLaunch | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, {
      name: 'explorer',
      title: 'Occupancy',
      onAction: (action, state) => this.handle(action, state),
      onRestore: (state) => this.restore(state),
    });
    this.listeners = vscode.Disposable.from(
      server.onDidChangeLaunches(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followed?.followEdit(event)),
      vscode.workspace.onDidCloseTextDocument(() => this.refresh()),
    );
  }

  dispose(): void {
    this.listeners.dispose();
  }

  /** With no `launch`, takes the one at the cursor. */
  async open(launch: LaunchParams | undefined, column?: vscode.ViewColumn): Promise<void> {
    const place = await placeOf(launch);
    const [details, { targets, suggestions }] = await Promise.all([
      place && this.server.launch({ uri: place.document.uri.toString(), position: place.position }),
      this.server.target(place?.document.uri),
    ]);
    const own = [...targets.filter(({ name }) => name !== ANY_TARGET.name), ...suggestions];
    this.document = place?.document.uri;
    this.followed = place && details ? new FollowedLaunch(place.document, details.mark, details.range) : undefined;
    this.panel.open(
      {
        session: crypto.randomUUID(),
        ...(details ? launchState(details) : { site: undefined, variants: [] }),
        lost: undefined,
        target: (targets[0] ?? ANY_TARGET).assumed,
        chosenGpu: undefined,
        otherGpus: [...own, ...COMMON_GPUS.map((name) => resolveTarget(name))].map((each) =>
          'gpu' in each ? each.gpu : each.assumed,
        ),
      },
      column,
    );
  }

  private async restore({ site }: ExplorerState): Promise<void> {
    if (!site) return;
    const document = await openDocument(site).catch(() => undefined);
    if (!document) return this.change({ lost: 'closed' });
    this.document = document.uri;
    this.followed = new FollowedLaunch(document, site.mark);
    await this.server.start();
    await this.refresh();
  }

  private async refresh(): Promise<void> {
    const { followed } = this;
    if (!followed || !this.panel.state || !this.server.running) return;
    const found = await followed.find(this.server);
    if (!found || followed !== this.followed) return;
    this.change(typeof found === 'string' ? { lost: found } : { ...launchState(found), lost: undefined });
  }

  private change(changes: Partial<ExplorerState>): void {
    if (this.panel.state) this.panel.update({ ...this.panel.state, ...changes });
  }

  private async handle(action: ExplorerAction, state: ExplorerState): Promise<void> {
    if (action.kind === 'resetGpu') return this.change({ chosenGpu: undefined });
    if (action.kind === 'goTo') {
      const variant = state.variants[action.variant];
      return variant && goTo(variant.location);
    }
    const gpu = await pickGpu(await this.server.target(this.document), 'GPU to try');
    if (gpu) this.change(action.kind === 'addGpu' ? { otherGpus: [...state.otherGpus, gpu] } : { chosenGpu: gpu });
  }
}
