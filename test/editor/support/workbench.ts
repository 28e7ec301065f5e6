import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { name, version } from '../../../package.json';
import { type CodeServerOptions, startCodeServer, writeFiles } from './code-server';
import { ATTEMPT, eventually } from './eventually';

export const VSIX = path.resolve(__dirname, `../../../${name}-${version}.vsix`);

export interface WorkbenchOptions extends CodeServerOptions {
  /** The folder's files. With none, no folder is open. */
  files?: Record<string, string | Buffer>;
}

/** The editor draws spaces as U+00A0, and an invisible U+2060 keeps `$(name)` from being an icon. */
const plain = (text: string) => text.replaceAll('\u00a0', ' ').replaceAll('\u2060', '');

/** Waits until the visible elements' text matches, and gives it. */
export function shows(locator: Locator, pattern: RegExp | string): Promise<string> {
  return eventually(async () => {
    const text = plain((await locator.filter({ visible: true }).allInnerTexts()).join('\n'));
    if (typeof pattern === 'string')
      assert.ok(text.includes(pattern), `${JSON.stringify(pattern)} is not in:\n${text}`);
    else assert.match(text, pattern);
    return text;
  });
}

/** A real VS Code with the packaged extension, driven by mouse and keyboard. */
export class Workbench {
  static async start({ files, ...options }: WorkbenchOptions): Promise<Workbench> {
    const folder = path.join(mkdtempSync(path.join(tmpdir(), 'cuda-launch-lint-')), 'project');
    mkdirSync(folder);
    writeFiles(folder, files ?? {});
    const editor = await startCodeServer({ vsix: VSIX, ...options });
    const workbench = new Workbench(editor.page, folder, editor);
    await editor.open(files && folder).catch(async (error) => {
      await workbench.close();
      throw error;
    });
    return workbench;
  }

  private constructor(
    readonly page: Page,
    readonly folder: string,
    private readonly editor,
  ) {}

  async close() {
    await this.editor.close();
    rmSync(path.dirname(this.folder), { recursive: true, force: true });
  }

  get code() {
    return this.page.locator(':is(.editor-instance, .notebook-editor) .view-lines');
  }
  get errorSquiggles() {
    return this.page.locator(':is(.editor-instance, .notebook-editor) .squiggly-error');
  }
  get statusBar() {
    return this.page.locator('.statusbar');
  }
  get target() {
    return this.page.locator('.statusbar-item[id$="cuda-launch-lint.target"]');
  }
  get notifications() {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }
  get choices() {
    return this.page.locator('.quick-input-list .monaco-list-row');
  }
  get launchRows() {
    return this.page.getByRole('tree', { name: 'CUDA Launches' }).getByRole('treeitem');
  }
  get hoverBox() {
    return this.page.locator('.monaco-resizable-hover .monaco-hover:not(.hidden)').filter({ visible: true });
  }
  /** A notebook keeps a frame of the same kind for its outputs. */
  get panel() {
    return this.page.locator('iframe.webview.ready:not([src*="notebookRenderer"])').filter({ visible: true });
  }
  get webview() {
    return this.panel.contentFrame().frameLocator('#active-frame');
  }

  /** Whether this editor has started our language server, which opens its log at once. */
  serverRuns(): boolean {
    const logs = readdirSync(path.join(this.editor.home, 'data/logs'), { recursive: true, encoding: 'utf8' });
    return logs.some((log) => path.basename(log).startsWith('CUDA Launch Lint'));
  }

  workspaceSettings() {
    return JSON.parse(readFileSync(path.join(this.folder, '.vscode/settings.json'), 'utf8'));
  }

  /** Types into the open list, and takes the first row that holds `row`. */
  async choose(typed: string, row = typed) {
    // A mouse that rests on a row brings up a tooltip, which would take the click.
    await this.page.mouse.move(0, 0);
    await this.page.locator('.quick-input-box input').fill(typed, ATTEMPT);
    await this.choices.filter({ hasText: row }).first().click(ATTEMPT);
  }

  async listIsOpen(placeholder: string) {
    await this.page.locator(`.quick-input-box input[placeholder="${placeholder}"]`).waitFor();
  }

  /** Again and again, since a list that opens during start-up may lose the focus or lack the row. */
  private quickOpen(typed: string, row: string) {
    return eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').waitFor(ATTEMPT);
      await this.choose(typed, row);
    });
  }

  command(title: string) {
    return this.quickOpen(`>${title}`, title);
  }

  async open(file: string) {
    await this.quickOpen(file, path.basename(file));
    await shows(this.page.locator('.editor-group-container.active .tab.active'), path.basename(file));
    await this.code.locator('.view-line').first().waitFor();
  }

  async closeEditors() {
    await this.command('View: Close All Editors');
    await this.page.locator('.editor-instance').first().waitFor({ state: 'detached' });
  }

  async importProfile(file: string) {
    await this.command('CUDA Launch Lint: Import a Profile');
    await shows(this.page.locator('.quick-input-title'), 'Import a Profile');
    // The dialog writes over its input once it has listed the folder.
    await this.choices.first().waitFor();
    await this.page.locator('.quick-input-box input').fill(file);
    await this.choices.filter({ hasText: path.basename(file) }).waitFor();
    await this.page.locator('.quick-input-widget').getByRole('button', { name: 'Import' }).click();
  }

  async reload() {
    const loaded = this.page.waitForEvent('load');
    await this.command('Developer: Reload Window');
    await loaded;
  }

  /** On the open page of Workspace Trust. */
  async grantTrust() {
    await this.page
      .locator('.workspace-trust-editor .monaco-button', { hasText: /^Trust/ })
      .first()
      .click();
    await this.page.keyboard.press('Escape');
  }

  async hoverFits() {
    const content = this.hoverBox.locator('.monaco-hover-content');
    const [needed, shown] = await content.evaluate((box) => [box.scrollHeight, box.clientHeight]);
    assert.ok(needed <= shown + 1, `The hover needs ${needed} px, and has ${shown}.`);
  }

  /** The middle of the first character of `text` in the editor. */
  private async pointAt(text: string) {
    const point = await this.code
      .locator('.view-line')
      .filter({ visible: true })
      .evaluateAll((lines, wanted) => {
        for (const line of lines) {
          let offset = line.textContent.replaceAll('\u00a0', ' ').indexOf(wanted);
          const walker = line.ownerDocument.createTreeWalker(line, NodeFilter.SHOW_TEXT);
          for (let node; offset >= 0 && (node = walker.nextNode()); offset -= node.length) {
            if (offset >= node.length) continue;
            const range = line.ownerDocument.createRange();
            range.setStart(node, offset);
            range.setEnd(node, offset + 1);
            const { x, y, width, height } = range.getBoundingClientRect();
            return { x: x + width / 3, y: y + height / 2 };
          }
        }
      }, text);
    assert.ok(point, `${text} is not on the screen`);
    return point;
  }

  async dismissHover() {
    await this.page.mouse.move(0, 0);
    await this.page.keyboard.press('Escape');
    await this.hoverBox.waitFor({ state: 'hidden' });
  }

  /** Puts the cursor before `text`. */
  async clickAt(text: string) {
    await this.dismissHover();
    const { x, y } = await eventually(() => this.pointAt(text));
    await this.page.mouse.click(x, y);
  }

  /** Types `replacement` over the start of `text`, as far as `length`. */
  async retype(text: string, length: number, replacement: string) {
    await this.clickAt(text);
    for (let i = 0; i < length; i++) await this.page.keyboard.press('Shift+ArrowRight');
    await this.page.keyboard.type(replacement);
  }

  /** Takes the first quick fix at `text`. */
  async quickFix(text: string, title: RegExp) {
    await this.clickAt(text);
    await this.page.keyboard.press('Control+.');
    await shows(this.page.locator('.action-widget .monaco-list-row.focused'), title);
    await this.page.keyboard.press('Enter');
  }

  /** Hovers over `text` until the hover matches, and gives its text. */
  hover(text: string, pattern: RegExp) {
    return eventually(async () => {
      await this.dismissHover();
      const { x, y } = await this.pointAt(text);
      await this.page.mouse.move(x, y, { steps: 3 });
      await this.hoverBox.filter({ hasNotText: 'Loading' }).waitFor(ATTEMPT);
      const shown = plain(await this.hoverBox.innerText());
      assert.match(shown, pattern);
      return shown;
    });
  }
}
