import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { unavailable } from './code-server';
import { Workbench, type WorkbenchOptions } from './workbench';

const FAILURE_PICTURES = path.resolve(__dirname, '../../../.vscode-test/failures');

/** Skips the suite with the reason, if there is one. In CI nothing may be missing. */
function skipBecause(context: Mocha.Context, reason: string | undefined) {
  if (!reason) return;
  if (process.env.CI) throw new Error(reason);
  console.log(`    skipped: ${reason}`);
  context.skip();
}

/** Gives the enclosing `describe` one editor, and leaves a screenshot of each failure. */
export function useWorkbench(options: WorkbenchOptions, started: (workbench: Workbench) => unknown) {
  let workbench: Workbench | undefined;
  before(async function () {
    skipBecause(this, unavailable);
    workbench = await Workbench.start(options);
    await started(workbench);
  });
  afterEach(async function () {
    if (!this.currentTest.isFailed()) return;
    mkdirSync(FAILURE_PICTURES, { recursive: true });
    await workbench.page.screenshot({ path: `${FAILURE_PICTURES}/${this.currentTest.title.replace(/\W+/g, '-')}.png` });
  });
  after(() => workbench?.close());
}
