import type { Saved } from './messages';

type Child = Node | string | false | undefined;

declare function acquireVsCodeApi<Kept>(): {
  postMessage(message: unknown): void;
  getState(): Kept | undefined;
  setState(state: Kept): void;
};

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

export function headerRow(...titles: string[]): HTMLElement {
  return element('thead', {}, element('tr', {}, ...titles.map((title) => headerCell('col', title))));
}

/** A bar beside a figure that says the same, so screen readers skip it. */
export function bar(fraction: number): HTMLElement {
  const fill = element('span');
  fill.style.width = `${Math.min(fraction, 1) * 100}%`;
  return element('span', { className: 'bar', ariaHidden: 'true' }, fill);
}

export interface Host<Action, Own> {
  readonly send: (action: Action) => void;
  /** Keeps what only the page knows across a reload, after which it is `kept`. */
  readonly keep: (own: Own) => void;
  readonly kept: Own | undefined;
}

/** Draws each state that the extension sends, and gives the way to answer it. */
export function connect<State, Action, Own = never>(draw: (state: State) => void): Host<Action, Own> {
  const host = acquireVsCodeApi<Partial<Saved<State>> & { own?: Own }>();
  addEventListener('message', ({ data }: MessageEvent<Saved<State>>) => {
    host.setState({ ...host.getState(), ...data });
    draw(data.state);
  });
  host.postMessage('ready');
  return {
    send: (action) => host.postMessage(action),
    keep: (own) => host.setState({ ...host.getState(), own }),
    kept: host.getState()?.own,
  };
}
