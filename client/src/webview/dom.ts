type Child = Node | string | false | undefined;

declare function acquireVsCodeApi(): { postMessage(message: unknown): void };

/** Makes an element. Strings become text nodes, so no name from a source file is ever read as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export function headerCell(scope: 'col' | 'row', ...children: Child[]): HTMLTableCellElement {
  return element('th', { scope }, ...children);
}

/** A bar beside a figure that says the same, so screen readers skip it. */
export function bar(fraction: number): HTMLElement {
  const fill = element('span');
  fill.style.width = `${Math.min(fraction, 1) * 100}%`;
  return element('span', { className: 'bar', ariaHidden: 'true' }, fill);
}

/** Draws each state that the extension sends, and gives the way to answer it. */
export function connect<State, Action>(draw: (state: State) => void): (action: Action) => void {
  const host = acquireVsCodeApi();
  addEventListener('message', ({ data }: MessageEvent<State>) => draw(data));
  host.postMessage('ready');
  return (action) => host.postMessage(action);
}
