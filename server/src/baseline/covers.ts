// Whether a finding in the place of an accepted one says anything new.
import { ANY_TARGET } from '../gpu/table';
import { reaches } from '../rules/severity';
import type { Entry } from './format';

/** They judge by a GPU's own resources, so that what is accepted for one GPU is news on another. */
const PER_GPU = new Set([
  'shared-memory',
  'registers',
  'register-spill',
  'cooperative-grid',
  'cluster',
  'architecture',
]);

const ANY = ANY_TARGET.name;

type Sizes = Entry['sizes'][number];

/** One check may know more than another, as with nvcc. A size that moves to another axis is a change. */
const refines = (sizes: Sizes, other: Sizes): boolean => other.every((size, at) => size === null || size === sizes[at]);

/** What a library raises changes with its releases, and is nothing new about the launch. */
const EXCEPTIONS = /\braises `[^.]*/g;

/** The numbers and the quoted names in its message. */
function figuresOf({ message, gpus }: Entry): string[] {
  const text = gpus.reduce((rest, gpu) => rest.replaceAll(gpu, ''), message.replace(EXCEPTIONS, ''));
  return text.match(/`[^`]*`|\b\d+(?:,\d{3})*/g)?.map((figure) => figure.replace(/\s/g, '')) ?? [];
}

export function covers(accepted: Entry, found: Entry): boolean {
  const isOtherGpu = (gpu: string): boolean => gpu !== ANY && !accepted.gpus.some((one) => one === gpu || one === ANY);
  const isNewOn = (gpu: string): boolean =>
    accepted.notOn?.includes(gpu) || (PER_GPU.has(found.code) && isOtherGpu(gpu));
  // A message speaks of the first of several sizes, buffers and GPUs, and of the next once that one has gone.
  const [gpu = ANY] = found.gpus;
  const hasSameSubject =
    accepted.sizes.length <= 1 && accepted.related === found.related && (gpu === accepted.gpus[0] || isOtherGpu(gpu));
  const known = figuresOf(accepted);
  return (
    reaches(accepted.severity, found.severity) &&
    found.related <= accepted.related &&
    !found.gpus.some(isNewOn) &&
    found.sizes.every((sizes) => accepted.sizes.some((listed) => refines(sizes, listed) || refines(listed, sizes))) &&
    (!hasSameSubject || figuresOf(found).every((figure) => known.includes(figure)))
  );
}
