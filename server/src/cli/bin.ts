#!/usr/bin/env node
// An editor waits for the server, so it starts without loading the other commands.
const [command, ...flags] = process.argv.slice(2);
const servesOnly = command === 'lsp' && flags.every((flag) => /^--(?:stdio|clientProcessId=\d+)$/.test(flag));
void (servesOnly ? import('../lsp/main') : import('./main'));

export {};
