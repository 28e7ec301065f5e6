// Finds a site again after its file has changed, also where no position can be carried over, as after a checkout.

import type { FileReport } from '../analysis/report';
import type { Documents } from './documents';
import type { Following, SiteMark } from './protocol';
import { isIn, keyOf, type Part, rangeOf, touches } from './ranges';
import { byStart } from '../workspace/location';
import { type Site, sitesOf } from './sites';

const textOf = (documents: Documents, { location }: Site): string =>
  documents.textOf(location)?.getText(rangeOf(location)).replace(/\s+/g, '') ?? '';

/** The sites of one kind for one kernel, in the order of the text. */
function peersOf(report: FileReport, { kind, kernel }: Pick<SiteMark, 'kind' | 'kernel'>): Site[] {
  return sitesOf(report)
    .filter((site) => site.kind === kind && site.kernel === kernel)
    .sort((a, b) => byStart(a.location, b.location));
}

export function markOf(report: FileReport, documents: Documents, site: Site): SiteMark {
  const peers = peersOf(report, site);
  return {
    kind: site.kind,
    kernel: site.kernel,
    peers: peers.map((peer) => textOf(documents, peer)),
    index: peers.findIndex(({ location }) => keyOf(location) === keyOf(site.location)),
  };
}

/** Undefined when the site is gone, or cannot be told from its peers. */
export function findMarked(
  report: FileReport,
  documents: Documents,
  part: Part,
  { mark, range }: Following,
): Site | undefined {
  if (range) {
    const there = sitesOf(report).filter(
      ({ kind, location }) => kind === mark.kind && isIn(location, part) && touches(rangeOf(location), range),
    );
    // With another kernel it is still this site: the user has edited the name.
    const site = there.find(({ kernel }) => kernel === mark.kernel) ?? there[0];
    if (site) return site;
  }
  const peers = peersOf(report, mark);
  const text = mark.peers[mark.index];
  const alike = peers.filter((peer) => textOf(documents, peer) === text);
  if (alike.length === 1 && mark.peers.filter((other) => other === text).length === 1) return alike[0];

  // It was rewritten in place, unless another of the old sites now has its turn.
  const inPlace = peers.length === mark.peers.length ? peers[mark.index] : undefined;
  const newText = inPlace && textOf(documents, inPlace);
  return newText === text || !mark.peers.includes(newText ?? '') ? inPlace : undefined;
}
