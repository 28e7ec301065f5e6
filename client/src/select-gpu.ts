import * as vscode from 'vscode';
import { ANY_TARGET } from '../../server/src/gpu/table';
import type { TargetInfo } from '../../server/src/lsp/protocol';
import { gpuItem, type GpuItem, group, pickOne, suggestedItems, tableItems } from './gpu-list';
import { ClientCommand } from './product';
import type { Server } from './server';
import { activeDocument, clearGpuSetting, readSetting, saveSetting } from './settings';

const ANY: GpuItem = {
  label: 'Any GPU',
  description: 'only what fails on every GPU from sm_75 up is an error',
  name: ANY_TARGET.name,
};
const SEVERAL: GpuItem = { label: '$(checklist) Select Several GPUs…' };
const IMPORT: GpuItem = { label: '$(desktop-download) Import a Device Listing…', description: 'for a GPU not listed' };
const AUTOMATIC: GpuItem = {
  label: '$(discard) Automatic',
  description: 'from .cuda-launch-lint.json, else from nvidia-smi, else any',
};

async function pickSeveral({ targets, suggestions }: TargetInfo): Promise<string[]> {
  const current = targets.filter((target) => target.name !== ANY.name);
  const picked = current.map(({ assumed, name }) => ({ ...gpuItem({ ...assumed, name }), picked: true }));
  const others = [...suggestedItems(suggestions), ...tableItems()].filter(
    ({ gpu }) => !current.some(({ name }) => name === gpu?.name),
  );
  const items = await vscode.window.showQuickPick([...group('Current', picked), ...others], {
    placeHolder: 'Target GPUs',
    canPickMany: true,
    matchOnDescription: true,
  });
  return [...new Set(items?.flatMap(({ name }) => name ?? []))];
}

/** With no `gpu`, asks for one. */
export async function selectGpu(server: Server, gpu?: unknown): Promise<void> {
  const document = activeDocument();
  const save = (names: string | string[] | undefined) => saveSetting('gpu', names, document);
  // A menu passes its own context here.
  if (typeof gpu === 'string') return save(gpu);
  if (Array.isArray(gpu)) return save(gpu.map(String));

  const info = await server.target(document);
  // The target has another source if the setting names no known GPU.
  const isSet = Boolean(readSetting('gpu', document)?.length);
  const choices = [ANY, SEVERAL, IMPORT, ...(isSet ? [AUTOMATIC] : [])];
  const items = [...suggestedItems(info.suggestions), ...group('', choices), ...tableItems()].map((item) =>
    info.targets.some(({ name }) => name === (item.gpu?.name ?? item.name))
      ? { ...item, description: `${item.description} · current` }
      : item,
  );
  const choice = await pickOne(items, 'Target GPU');
  if (choice?.name) await save(choice.name);
  if (choice === IMPORT) await vscode.commands.executeCommand(ClientCommand.importGpus);
  if (choice === SEVERAL) {
    const names = await pickSeveral(info);
    if (names.length > 0) await save(names.length > 1 ? names : names[0]);
  }
  if (choice === AUTOMATIC) await clearGpuSetting(document);
}
