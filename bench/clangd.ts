import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { ServerCommand } from './language-server';
import { GPU, inPeers, type Setup, SetupError } from './setup';

/** What nvcc provides and clang's CUDA headers lack. Without it clangd reports errors in correct code. */
const COMPATIBILITY_HEADER = `
template <class T> __device__ void __stcs(T *, T);
__host__ inline int max(int a, int b) { return a > b ? a : b; }
`;

/** clangd, with the flags that let it compile the file. */
export function clangdFor(setup: Setup, file: string, includePath: string): ServerCommand {
  const toolkit = findToolkit();
  const libraries = linkLibraryHeaders(setup);
  const compatibility = path.join(libraries, 'compatibility.h');
  writeFileSync(compatibility, COMPATIBILITY_HEADER);
  const compilationCommand = [
    inPeers(setup, 'bin/clang++'),
    ...['-xcuda', `--cuda-path=${toolkit}`, `--cuda-gpu-arch=${GPU}`, '--cuda-host-only', '-std=c++17'],
    ...['-Wno-unknown-cuda-version', '-isystem', path.join(toolkit, 'include/cccl'), '-isystem', libraries],
    ...['-include', compatibility, `-I${includePath}`, file],
  ];
  return {
    command: [inPeers(setup, 'bin/clangd'), '--background-index=false', '--log=error'],
    initializationOptions: {
      compilationDatabaseChanges: { [file]: { workingDirectory: path.dirname(file), compilationCommand } },
    },
  };
}

function findToolkit(): string {
  const { stderr } = spawnSync('nvcc', ['--dryrun', '-c', 'any.cu'], { encoding: 'utf8' });
  const top = /^#\$ TOP=(.+)$/m.exec(stderr ?? '')?.[1];
  if (top === undefined) throw new SetupError("clangd needs the CUDA toolkit's headers: put nvcc on PATH.");
  return path.resolve(top);
}

/** The prefix also holds the headers of another toolkit, which must stay out of sight. */
function linkLibraryHeaders(setup: Setup): string {
  const headers = inPeers(setup, 'targets', readdirSync(inPeers(setup, 'targets'))[0]!, 'include');
  const folder = mkdtempSync(path.join(setup.scratch, 'libraries-'));
  for (const name of readdirSync(headers).filter((header) => /^(cublas|curand)/.test(header))) {
    symlinkSync(path.join(headers, name), path.join(folder, name));
  }
  return folder;
}
