#!/usr/bin/env node
// Stands in for the VS Code executable, so that @vscode/test-electron can run a suite in code-server.
import { parseArgs } from 'node:util';
import { require } from 'tsx/cjs/api';

const { startCodeServer } = require('./code-server.ts', import.meta.url);

const { values, positionals } = parseArgs({ strict: false });
const { extensionDevelopmentPath, extensionTestsPath } = values;

const editor = await startCodeServer();
await editor.page.exposeFunction('codeAutomationLog', (_level, [message]) => {
  if (String(message).startsWith('[test]')) console.log(message);
});
await editor.page.exposeFunction('codeAutomationExit', async (status) => {
  await editor.close();
  process.exit(status);
});
await editor.open(positionals[0], { extensionDevelopmentPath, extensionTestsPath });
