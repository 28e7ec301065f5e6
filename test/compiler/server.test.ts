import { closeEditors, Editor, VS_CODE } from '../lsp/support/editor';
import { needPosix } from '../support/folders';
import { requireTool } from '../support/tools';

const SOURCE = `#include <cub/block/block_exchange.cuh>
__global__ void k() {}
void run() { k<<<1, 512, sizeof(cub::BlockExchange<double, 512, 32>::TempStorage)>>>(); }`;

describe("the server and CUB's sizes", function () {
  this.timeout(120_000);
  afterEach(closeEditors);

  it('asks nvcc when a file is opened, and again when it is saved', async function () {
    needPosix(this);
    requireTool(this, 'nvcc');
    const settings = { gpu: 'Tesla T4', nvcc: { enable: true } };
    // The server is started with no folder on PATH but `bin`.
    const files = { 'a.cu': SOURCE, 'bin/nvcc': `#!/bin/sh\nPATH='${process.env.PATH}' exec nvcc "$@"\n` };
    const editor = await Editor.start({ files, settings, client: VS_CODE });
    await editor.open('a.cu');
    await editor.expectCodes('a.cu', ['shared-memory']);
    await editor.replace('a.cu', '512, 32', '512, 14');
    await editor.expectCodes('a.cu', []);
    await editor.save('a.cu');
    await editor.watched({ 'a.cu': 'changed' });
    await editor.expectCodes('a.cu', ['shared-memory-opt-in']);
  });
});
