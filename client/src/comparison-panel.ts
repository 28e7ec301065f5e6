import * as vscode from 'vscode';
import { resolveTarget } from '../../server/src/gpu/names';
import { pickGpu, targetNamed } from './gpu-list';
import { Panel } from './panel';
import type { Server } from './server';
import { activeDocument } from './settings';
import type { ComparisonAction, ComparisonState } from './webview/messages';

/** The card of one GPU, or several side by side. */
export class ComparisonPanel {
  private readonly panel: Panel<ComparisonState, ComparisonAction>;
  private document: vscode.Uri | undefined;

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.panel = new Panel(context, {
      name: 'comparison',
      title: 'GPUs',
      onAction: (action, state) => this.handle(action, state),
    });
  }

  /** With no names, starts from the targets. */
  async open(names: readonly string[]): Promise<void> {
    this.document = activeDocument();
    const info = await this.server.target(this.document);
    const targets =
      names.length > 0 ? names.map((name) => targetNamed(name, info) ?? resolveTarget(name)) : info.targets;
    this.panel.open({ gpus: targets.map(({ assumed }) => assumed) });
  }

  private async handle(action: ComparisonAction, { gpus }: ComparisonState): Promise<void> {
    if (action.kind === 'remove') return this.panel.update({ gpus: gpus.toSpliced(action.index, 1) });
    const gpu = await pickGpu(await this.server.target(this.document), 'GPU to compare');
    if (gpu && !gpus.some(({ name }) => name === gpu.name)) this.panel.update({ gpus: [...gpus, gpu] });
  }
}
