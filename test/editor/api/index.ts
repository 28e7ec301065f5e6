import path from 'node:path';
import { format } from 'node:util';
import { PATIENCE_MS } from '../support/eventually';

/** The extension host calls this. */
export async function run() {
  const { default: Mocha } = await import('mocha');
  // The mark tells our lines from the workbench's own log.
  Mocha.reporters.Base.consoleLog = (...parts) => console.log(`[test] ${format(...parts)}`);
  const mocha = new Mocha({ failZero: true, timeout: 2 * PATIENCE_MS });
  mocha.addFile(path.join(__dirname, 'suite.js'));
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures) throw new Error(`${failures} failed`);
}
