import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import * as vscode from 'vscode';
import { type CustomGpu, GpuError, gpuFromCustom } from '../../server/src/gpu/custom';
import { customGpuOf, type ListedDevice, readListing, tableTargetOf } from '../../server/src/gpu/listings';
import { withoutLinks } from './plain-text';
import { activeDocument, readSetting, saveSetting } from './settings';

const LISTINGS = 'deviceQuery, nvidia-smi or numba.cuda.detect()';
const MAX_LISTING_BYTES = 16 * 2 ** 20;
const USE_AS_TARGET = 'Use as Target';

async function readFile(file: vscode.Uri): Promise<string> {
  const { size } = await vscode.workspace.fs.stat(file);
  if (size > MAX_LISTING_BYTES) throw new GpuError('That file is over 16 MB, too large to be a device listing.');
  return legacyHookDecode(await vscode.workspace.fs.readFile(file));
}

async function askForListing(): Promise<string | undefined> {
  const source = await vscode.window.showQuickPick(['From a File…', 'From the Clipboard'] as const, {
    placeHolder: `The output of ${LISTINGS}`,
  });
  if (source === undefined) return undefined;
  if (source === 'From the Clipboard') return vscode.env.clipboard.readText();
  const [file] = (await vscode.window.showOpenDialog({ openLabel: 'Import' })) ?? [];
  return file && readFile(file);
}

/** A device that the table already describes needs no entry in `customGpus`. */
function describe(device: ListedDevice): { name: string; custom?: CustomGpu } {
  const known = tableTargetOf(device);
  if (known) return { name: known.name };
  const custom = customGpuOf(device);
  return { name: gpuFromCustom(custom).name, custom };
}

async function offerAsTarget(message: string, names: string[], document: vscode.Uri | undefined): Promise<void> {
  if (await vscode.window.showInformationMessage(withoutLinks(message), USE_AS_TARGET)) {
    await saveSetting('gpu', names.length > 1 ? names : names[0], document);
  }
}

async function importListing(text: string, document: vscode.Uri | undefined): Promise<void> {
  const gpus = [
    ...new Map(
      readListing(text)
        .map(describe)
        .map((gpu) => [gpu.name, gpu]),
    ).values(),
  ];
  if (gpus.length === 0) throw new GpuError(`No GPU is listed there. Expected the output of ${LISTINGS}.`);

  const added = gpus.flatMap(({ custom }) => custom ?? []);
  if (added.length > 0) {
    const kept = readSetting('customGpus', document)?.filter((old) => !added.some(({ name }) => name === old.name));
    await saveSetting('customGpus', [...(kept ?? []), ...added], document);
  }
  const lines = gpus.map(({ name, custom }) => `${name} ${custom ? 'is now in customGpus' : 'is built in'}.`);
  const names = gpus.map(({ name }) => name);
  void offerAsTarget(lines.join(' '), names, document);
}

/** With no `file`, asks where the listing is. */
export async function importGpus(file?: vscode.Uri): Promise<void> {
  const document = activeDocument();
  try {
    const text = await (file ? readFile(file) : askForListing());
    if (text !== undefined) await importListing(text, document);
  } catch (error) {
    if (!(error instanceof GpuError)) throw error;
    void vscode.window.showErrorMessage(withoutLinks(`Nothing was imported. ${error.message}`));
  }
}
