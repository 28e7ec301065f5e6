import * as vscode from 'vscode';

const EXAMPLE = `constexpr int kTile = 64;

__global__ void invert(unsigned char* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 255 - image[y * width + x];
}

// nvcc compiles this, and the kernel never starts. Change kTile to 16, then hover over the launch.
void run(unsigned char* image, int width, int height) {
  dim3 block(kTile, kTile);
  dim3 grid((width + kTile - 1) / kTile, (height + kTile - 1) / kTile);
  invert<<<grid, block>>>(image, width, height);
}
`;

/** The walkthrough's first step. */
export async function openExample(): Promise<void> {
  const document = await vscode.workspace.openTextDocument({ language: 'cuda-cpp', content: EXAMPLE });
  await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
}
