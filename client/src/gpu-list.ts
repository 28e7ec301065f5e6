import * as vscode from 'vscode';
import { formatPlural } from '../../server/src/gpu/format';
import type { Gpu, Target } from '../../server/src/gpu/gpu';
import { findTarget, targetOf } from '../../server/src/gpu/names';
import { generations } from '../../server/src/gpu/table';
import type { GpuSuggestion, TargetInfo } from '../../server/src/lsp/protocol';
import { withoutIcons } from './plain-text';

export interface GpuItem extends vscode.QuickPickItem {
  /** The value for the `gpu` setting. */
  readonly name?: string;
  readonly gpu?: Gpu;
}

const ORIGINS: Record<GpuSuggestion['origin'], string> = {
  detected: 'Detected',
  build: 'Named by the build',
  custom: 'Custom',
};

export function group(label: string, items: GpuItem[]): GpuItem[] {
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

export function gpuItem(gpu: Gpu, name = gpu.name): GpuItem {
  const { family, sm, cc } = gpu.architecture;
  const facts = [
    family,
    gpu.name === sm ? `compute capability ${cc}` : sm,
    gpu.sms && formatPlural(gpu.sms, 'SM'),
    gpu.memoryGB && `${gpu.memoryGB} GB`,
  ];
  return { label: withoutIcons(gpu.name), description: facts.filter(Boolean).join(' · '), name, gpu };
}

/** The GPUs that this machine, the build and the settings name. */
export function suggestedItems(suggestions: readonly GpuSuggestion[]): GpuItem[] {
  return Object.entries(ORIGINS).flatMap(([origin, label]) => {
    const items = suggestions.filter((each) => each.origin === origin).map(({ gpu, name }) => gpuItem(gpu, name));
    return group(label, items);
  });
}

/** The whole table, newest generation first. */
export function tableItems(): GpuItem[] {
  return generations().flatMap(({ family, products, architectures }) => {
    const items = [...products, ...architectures].map((gpu) => gpuItem(gpu));
    return group(family, items);
  });
}

/** No item moves: the editor reports a choice by its index, and may not have seen the new list yet. */
function revealing(items: GpuItem[], gpu: Gpu): GpuItem[] {
  const index = items.findIndex(({ name }) => name === gpu.name);
  const item = { ...(items[index] ?? gpuItem(gpu)), alwaysShow: true };
  return index < 0 ? [...items, item] : items.with(index, item);
}

/** Shows a list that is searched by its text, and by every spelling of a GPU that the setting takes. */
export function pickOne(items: GpuItem[], placeholder: string): Promise<GpuItem | undefined> {
  const list = vscode.window.createQuickPick<GpuItem>();
  list.placeholder = placeholder;
  list.matchOnDescription = true;
  list.items = items;
  let revealed: string | undefined;
  list.onDidChangeValue((text) => {
    const matches = items.some(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
    const target = matches ? undefined : findTarget(text);
    if (target?.name === revealed) return;
    revealed = target?.name;
    list.items = target?.candidates.length === 1 ? revealing(items, target.assumed) : items;
  });
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      if (!list.selectedItems[0]) return;
      resolve(list.selectedItems[0]);
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}

export async function pickGpu({ suggestions }: TargetInfo, placeholder: string): Promise<Gpu | undefined> {
  return (await pickOne([...suggestedItems(suggestions), ...tableItems()], placeholder))?.gpu;
}

/** Looks among the workspace's own GPUs first. */
export function targetNamed(name: string, { targets, suggestions }: TargetInfo): Target | undefined {
  const known = [...targets, ...suggestions.map(({ gpu }) => targetOf(gpu))];
  return known.find((target) => target.name === name) ?? findTarget(name);
}
