import './page.css';
import { cardRows, THREADS_AND_CORES } from '../../../server/src/gpu/card';
import type { Gpu } from '../../../server/src/gpu/gpu';
import { connect, element, headerCell } from './dom';
import type { ComparisonAction, ComparisonState } from './messages';

const { send } = connect<ComparisonState, ComparisonAction>(draw);

const heading = element('h1');
const table = element('table', { className: 'comparison' });
const addButton = element('button', { onclick: () => send({ kind: 'add' }) }, 'Compare with…');
document.body.append(
  element('header', { className: 'spread' }, heading, addButton),
  element('p', { className: 'quiet' }, THREADS_AND_CORES),
  element('div', { className: 'scrolls' }, table),
);

function columnHeader({ name }: Gpu, index: number): HTMLElement {
  const remove = () => {
    send({ kind: 'remove', index });
    addButton.focus();
  };
  const label = `Remove ${name}`;
  const button = element('button', { className: 'link', title: label, ariaLabel: label, onclick: remove }, '✕');
  return headerCell('col', name, ' ', button);
}

function draw({ gpus }: ComparisonState): void {
  const several = gpus.length > 1;
  heading.textContent = `${several ? 'Compared with ' : ''}${gpus[0]?.name}`;
  const rows = cardRows(gpus).map(({ label, cells }) =>
    element(
      'tr',
      {},
      headerCell('row', label),
      ...cells.map(({ text, ratio }) =>
        element('td', {}, text, ratio && ' ', ratio && element('span', { className: 'ratio' }, `(${ratio})`)),
      ),
    ),
  );
  const header = several ? [element('tr', {}, element('td'), ...gpus.map(columnHeader))] : [];
  table.replaceChildren(element('thead', {}, ...header), element('tbody', {}, ...rows));
}
