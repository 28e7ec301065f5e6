import * as vscode from 'vscode';
import { formatCount } from '../../server/src/gpu/format';
import type { CellLocation } from '../../server/src/lsp/protocol';
import type { Severity } from '../../server/src/rules/rule';
import { countsText, type Filter, FILTERS, grouped, type Row, textFilter } from './launch-list';
import { placeText } from './places';
import { ClientCommand } from './product';
import type { Server } from './server';

export const OVERVIEW_VIEW = 'cudaLaunchLint.launches';

export interface OverviewItem extends vscode.TreeItem {
  readonly children?: OverviewItem[];
  readonly launch?: CellLocation;
}

const { Collapsed, Expanded, None } = vscode.TreeItemCollapsibleState;

const icon = (name: string, colour: string) => new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));

/** The gravest first. */
const SEVERITY_ICONS: Record<Severity, vscode.ThemeIcon> = {
  error: icon('error', 'problemsErrorIcon.foreground'),
  warning: icon('warning', 'problemsWarningIcon.foreground'),
  info: icon('info', 'problemsInfoIcon.foreground'),
  hint: new vscode.ThemeIcon('lightbulb'),
};

function goTo(location: CellLocation): vscode.Command {
  return { title: 'Go to the line', command: ClientCommand.goTo, arguments: [location, true] };
}

function launchItem({ id, file, launch }: Row): OverviewItem {
  const { kernel, summary, size, outcome, findings } = launch;
  // Template arguments go last, or they would push the place out of a narrow side bar.
  const [name, templateArguments] = kernel.split(/(?=<)(.*)/s);
  const gravest = Object.entries(SEVERITY_ICONS).find(([level]) => findings.some(({ severity }) => severity === level));
  return {
    id,
    // A narrow side bar cuts off the end, and Find searches only the label.
    label: [outcome, name].filter(Boolean).join(' · '),
    description: [size, placeText(launch), templateArguments].filter(Boolean).join(' · '),
    tooltip: [kernel, file, summary, ...findings.map(({ message }) => message)].join('\n'),
    iconPath: gravest?.[1] ?? new vscode.ThemeIcon(launch.occupancy === null ? 'question' : 'rocket'),
    contextValue: 'launch',
    command: goTo(launch),
    collapsibleState: findings.length > 0 ? Collapsed : None,
    launch,
    children: findings.map(({ code, severity, message, location }) => ({
      label: message,
      description: code,
      tooltip: message,
      iconPath: SEVERITY_ICONS[severity],
      command: goTo(location),
    })),
  };
}

/** The tree of launches, the worst first, and the findings of each. */
export class Overview implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  private readonly view: vscode.TreeView<OverviewItem>;
  private readonly listener: vscode.Disposable;
  private filter: Filter | undefined;

  constructor(private readonly server: Server) {
    this.listener = server.onDidChangeLaunches(() => this.changed.fire());
    this.view = vscode.window.createTreeView<OverviewItem>(OVERVIEW_VIEW, {
      showCollapseAll: true,
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getTreeItem: (item) => item,
        getChildren: (item) => (item ? item.children : this.groupItems()),
      },
    });
  }

  dispose(): void {
    this.listener.dispose();
    this.view.dispose();
  }

  async pickFilter(): Promise<void> {
    const rows = await this.rows();
    const byText = { label: 'Containing Text…', description: 'in the kernel, path or rule code', filter: undefined };
    const presets = FILTERS.map((filter) => ({
      label: filter.title,
      description: formatCount(rows.filter(filter.keeps).length),
      filter,
    }));
    const choice = await vscode.window.showQuickPick([...presets, byText], { placeHolder: 'Launches to list' });
    if (!choice) return;
    if (choice.filter) return this.setFilter(choice.filter);
    const text = await vscode.window.showInputBox({ placeHolder: 'Words to look for' });
    if (text !== undefined) await this.setFilter(text.trim() ? textFilter(text) : undefined);
  }

  async setFilter(filter: Filter | undefined): Promise<void> {
    this.filter = filter;
    this.changed.fire();
    await vscode.commands.executeCommand('setContext', 'cudaLaunchLint.filtered', filter !== undefined);
  }

  private async rows(): Promise<Row[]> {
    const files = this.server.running ? await this.server.overview() : [];
    return files
      .sort((a, b) => a.uri.localeCompare(b.uri, 'en', { numeric: true }))
      .flatMap(({ uri, launches }) => {
        const file = vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
        return launches.map((launch, index) => ({ id: `${uri}#${index}`, file, launch }));
      });
  }

  private async groupItems(): Promise<OverviewItem[]> {
    const all = await this.rows();
    const { filter } = this;
    this.view.message = all.length > 0 || filter ? countsText(all, filter) : undefined;
    return grouped(filter ? all.filter(filter.keeps) : all).map(({ title, rows }) => ({
      id: title,
      label: title,
      description: formatCount(rows.length),
      // Find passes over the rows of a group that was never open.
      collapsibleState: Expanded,
      children: rows.map((row) => launchItem({ ...row, id: `${title} ${row.id}` })),
    }));
  }
}
