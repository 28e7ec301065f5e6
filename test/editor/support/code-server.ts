import { execFile, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { PATIENCE_MS } from './eventually';

const START_UP_MS = 180_000;

const prefix = process.env.CODE_SERVER_PREFIX;
const browserPath =
  process.env.CHROMIUM_BIN ??
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.join(folder, 'chromium'))
    .find((file) => existsSync(file));

/** Why code-server cannot be driven here, if it cannot. */
export const unavailable =
  (!prefix && 'CODE_SERVER_PREFIX is not set') || (!browserPath && 'chromium is not on PATH') || undefined;

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'git.enabled': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** Offline, and with grey text edges, which keep screenshots small. */
const BROWSER_FLAGS = [
  '--disable-lcd-text',
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

export interface CodeServerOptions {
  vsix?: string;
  settings?: object;
  /** Settings of machine scope, which a remote editor reads from the server's side alone. */
  machineSettings?: object;
  askForTrust?: boolean;
  /** A script that stands in for nvidia-smi. By default it finds no GPU, whatever this machine has. */
  nvidiaSmi?: string;
  viewport?: { width: number; height: number };
}

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), contents, { mode: String(contents).startsWith('#!') ? 0o755 : 0o644 });
  }
}

function listeningHost(server) {
  let output = '';
  return new Promise<string>((resolve, reject) => {
    server.stderr.on('data', (chunk) => (output += chunk));
    server.stdout.on('data', (chunk) => {
      const host = /listening on http:\/\/(127\.0\.0\.1:\d+)/.exec((output += chunk))?.[1];
      if (host) resolve(host);
    });
    server.on('error', reject);
    server.on('exit', () => reject(new Error(`code-server ended:\n${output}`)));
  });
}

/** Starts a VS Code with a profile of its own on loopback, and a browser page that has not yet gone there. */
export async function startCodeServer(options: CodeServerOptions = {}) {
  const home = mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-profile-'));
  writeFiles(home, {
    'data/User/settings.json': JSON.stringify({ ...QUIET_SETTINGS, ...options.settings }),
    'data/Machine/settings.json': JSON.stringify(options.machineSettings ?? {}),
    'bin/nvidia-smi': options.nvidiaSmi ?? '#!/bin/sh\nexit 1\n',
  });
  const { VSCODE_IPC_HOOK_CLI, PORT, ...inherited } = process.env;
  const env = {
    ...inherited,
    PATH: [path.join(home, 'bin'), process.env.PATH].join(path.delimiter),
    // Or the PATH of a login shell would replace this one.
    VSCODE_CLI: '1',
    EXTENSIONS_GALLERY: '{}',
    XDG_CONFIG_HOME: home,
    XDG_DATA_HOME: home,
  };
  // Not bin/code-server: that wrapper takes whichever node is on PATH, and splits arguments at spaces.
  const node = path.join(prefix, 'bin/node');
  const args = [
    path.join(prefix, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  if (options.vsix) await promisify(execFile)(node, [...args, '--install-extension', options.vsix], { env });

  args.push('--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-proxy');
  if (!options.askForTrust) args.push('--disable-workspace-trust');
  const server = spawn(node, args, { env, detached: true });
  const stopServer = () => {
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  process.once('exit', stopServer);

  const host = await listeningHost(server);
  const browser = await chromium.launch({ executablePath: browserPath, args: BROWSER_FLAGS }).catch((error) => {
    stopServer();
    throw error;
  });
  const page = await browser.newPage({ locale: 'en-US', viewport: options.viewport ?? { width: 1400, height: 900 } });
  page.setDefaultTimeout(PATIENCE_MS);
  return {
    page,
    home,
    /** Each value of `payload` is a path. */
    async open(folder: string | undefined, payload: Record<string, string> = {}) {
      const uris = Object.entries(payload).map(([key, file]) => [key, `vscode-remote://${host}${encodeURI(file)}`]);
      const place = folder ? `folder=${encodeURIComponent(folder)}` : 'ew=true';
      await page.goto(`http://${host}/?${place}&payload=${encodeURIComponent(JSON.stringify(uris))}`, {
        timeout: START_UP_MS,
      });
      await page.locator('.monaco-workbench .statusbar').waitFor({ timeout: START_UP_MS });
    },
    async close() {
      await browser.close();
      process.off('exit', stopServer);
      stopServer();
    },
  };
}
