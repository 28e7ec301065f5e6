import path from 'node:path';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { FileOverview, LaunchOverview, LaunchParams } from '../../server/src/lsp/protocol';
import type { Severity } from '../../server/src/rules/rule';
import type { Server } from './server';

export const OVERVIEW_VIEW = 'cudaLaunchLint.launches';

export interface OverviewItem extends vscode.TreeItem {
  readonly children?: OverviewItem[];
  readonly launch?: LaunchParams;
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

function goTo(uri: string, { start }: Range): vscode.Command {
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  return { title: 'Go to the line', command: 'vscode.open', arguments: [vscode.Uri.parse(uri), { selection }] };
}

function launchItem(uri: string, { kernel, range, summary, findings }: LaunchOverview, index: number): OverviewItem {
  const line = range.start.line + 1;
  // Template arguments go last, or they would push the size out of a narrow side bar.
  const [name, templateArguments] = kernel.split(/(?=<)(.*)/s);
  const gravest = Object.entries(SEVERITY_ICONS).find(([level]) => findings.some(({ severity }) => severity === level));
  return {
    // Not the line, which changes while typing and would fold the item.
    id: `${uri}#${index}`,
    label: name,
    description: [summary, `line ${line}`, templateArguments].filter(Boolean).join(' · '),
    tooltip: [`${kernel}, line ${line}`, summary, ...findings.map(({ message }) => message)].join('\n'),
    iconPath: gravest?.[1] ?? new vscode.ThemeIcon('rocket'),
    contextValue: 'launch',
    command: goTo(uri, range),
    collapsibleState: findings.length > 0 ? Collapsed : None,
    launch: { uri, position: range.start },
    children: findings.map(({ code, severity, message, location }) => ({
      label: message,
      description: code,
      tooltip: message,
      iconPath: SEVERITY_ICONS[severity],
      command: goTo(location.uri, location.range),
    })),
  };
}

function fileItem({ uri, launches }: FileOverview): OverviewItem {
  const resourceUri = vscode.Uri.parse(uri);
  const folder = path.dirname(vscode.workspace.asRelativePath(resourceUri));
  return {
    id: uri,
    resourceUri,
    description: folder === '.' ? undefined : folder,
    iconPath: vscode.ThemeIcon.File,
    collapsibleState: Expanded,
    children: launches.map((launch, index) => launchItem(uri, launch, index)),
  };
}

/** The tree of files, their launches and the findings of each. */
export function createOverview(server: Server): vscode.Disposable {
  async function fileItems(): Promise<OverviewItem[]> {
    const files = server.running ? await server.overview() : [];
    return files.sort((a, b) => a.uri.localeCompare(b.uri, 'en', { numeric: true })).map(fileItem);
  }

  return vscode.window.createTreeView<OverviewItem>(OVERVIEW_VIEW, {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: server.onDidChangeLaunches,
      getTreeItem: (item) => item,
      getChildren: (item) => (item ? item.children : fileItems()),
    },
  });
}
