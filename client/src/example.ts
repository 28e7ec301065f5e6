// The file on which the walkthrough's steps are tried.

import * as vscode from 'vscode';
import type { LaunchParams } from '../../server/src/lsp/protocol';

const EXAMPLE = `constexpr int kTile = 64;

__global__ void invert(unsigned char* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 255 - image[y * width + x];
}

__global__ void darken(unsigned char* image, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) image[i] /= 2;
}

void run(unsigned char* image) {
  const int width = 1920, height = 1080;

  // nvcc compiles this, and the kernel never starts. Change kTile to 16.
  dim3 block(kTile, kTile);
  dim3 grid((width + kTile - 1) / kTile, (height + kTile - 1) / kTile);
  invert<<<grid, block>>>(image, width, height);

  // This one starts, and leaves much of the GPU idle. Hover over it.
  darken<<<width * height / 32, 32>>>(image, width * height);
}
`;

/** It is a file, since nvcc compiles nothing else, and lies outside the workspace. What the user saved there stays. */
export async function openExample(storage: vscode.Uri): Promise<vscode.TextEditor> {
  const { fs } = vscode.workspace;
  const file = vscode.Uri.joinPath(vscode.Uri.file(storage.fsPath), 'example', 'example.cu');
  await fs.stat(file).then(undefined, () => fs.writeFile(file, new TextEncoder().encode(EXAMPLE)));
  const document = await vscode.workspace.openTextDocument(file);
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const tab = tabs.find(({ input }) => input instanceof vscode.TabInputText && input.uri.fsPath === file.fsPath);
  const viewColumn = tab?.group.viewColumn ?? vscode.ViewColumn.Beside;
  return vscode.window.showTextDocument(document, { viewColumn, preview: false });
}

export function lastLaunchIn(document: vscode.TextDocument): LaunchParams {
  const { line, character } = document.positionAt(document.getText().lastIndexOf('<<<'));
  return { uri: document.uri.toString(), position: { line, character } };
}
