import { distance } from 'fastest-levenshtein';
import { distinctBy } from '../common/collections';
import { type CustomGpu, GpuError, gpuFromCustom } from './custom';
import type { Gpu, Target } from './gpu';
import { ANY_TARGET, ARCHITECTURES, bareGpu, capabilityNumber, type Product, PRODUCTS } from './table';

export { CUSTOM_LIMITS, type CustomGpu, GpuError, gpuFromCustom } from './custom';

const NEAREST_NAMES = 3;
/** Only some drivers print these: "NVIDIA Tesla T4", "Orin (nvgpu)". */
const DRIVER_WORDS = new Set(['nvidia', 'nvgpu']);
const SERIES = new Set(['geforce', 'tesla', 'quadro', 'gtx', 'rtx', 'pro', 'jetson', 'agx']);
/** After a model's number, each of these makes it another product. */
const MODEL_SUFFIXES = new Set(['ti', 'super', 'd', 'v2']);
/** `sm_90a`, `compute_89`, `8.9`, and the `86-real` and `8.6+PTX` of build scripts. */
const ARCHITECTURE_NAME = /^(?:sm|compute|cc)?[\s_-]*(\d{1,2})\.?(\d)[af]?(?:-real|-virtual|\+ptx)?$/i;

/** The name of a target that is any one of these GPUs. */
export function eitherName(names: readonly string[]): string {
  return names.join(' or ');
}

/** @throws GpuError, which offers the nearest names. */
export function resolveTarget(name: string, customGpus: readonly CustomGpu[] = []): Target {
  const target = findTarget(name, customGpus);
  if (target) return target;
  const nearest = nearestNames(name, customGpus).map((candidate) => `"${candidate}"`);
  throw new GpuError(
    `Unknown GPU "${name}". The nearest names are ${nearest.join(', ')}. An architecture such as sm_86 also works.`,
  );
}

/** Undefined for an unknown name. A custom GPU wins over a product of the same name. */
export function findTarget(name: string, customGpus: readonly CustomGpu[] = []): Target | undefined {
  const custom = customGpus.find((gpu) => isSameName(gpu.name, name));
  if (custom) return targetOf(gpuFromCustom(custom));
  const alternatives = name.split(/ or /i);
  if (alternatives.length > 1) return eitherTarget(alternatives.map((each) => findTarget(each, customGpus)));
  const key = keyOf(name);
  if (key === ANY_TARGET.name) return ANY_TARGET;

  const digits = ARCHITECTURE_NAME.exec(name.trim())?.slice(1).join('');
  const architecture = ARCHITECTURES.find(({ sm }) => sm === `sm_${digits}`);
  if (architecture) return targetOf(bareGpu(architecture));

  const exact = productsNamed(name);
  const products = exact.length > 0 ? exact : productsFitting(key);
  return products.length > 0 ? sharedTarget(products) : undefined;
}

export function isSameName(a: string, b: string): boolean {
  return a === b || (keyOf(a) !== '' && keyOf(a) === keyOf(b));
}

export function targetOf(gpu: Gpu): Target {
  return { name: gpu.name, candidates: [gpu], assumed: gpu };
}

/** The products whose full name, or the name that their driver prints, is this one. */
export function productsNamed(name: string): Product[] {
  const key = keyOf(name);
  return PRODUCTS.filter((product) => namesOf(product).some((candidate) => keyOf(candidate) === key));
}

function namesOf({ name, alias }: Product): string[] {
  return alias === undefined ? [name] : [name, alias];
}

function wordsOf(name: string): string[] {
  return (name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !DRIVER_WORDS.has(word));
}

function keyOf(name: string): string {
  return wordsOf(name).join('');
}

function productsFitting(key: string): Product[] {
  const fitting = PRODUCTS.filter((product) =>
    namesOf(product).some((name) => {
      const words = wordsOf(name);
      // People leave the generation off "SXM4", add the memory size, and say "Tesla" of any data-centre part.
      const variants = words.filter((word) => /^sxm\d$/.test(word)).map(() => 'sxm');
      const brand = SERIES.has(words[0] ?? '') ? [] : ['tesla'];
      return spells(key, [...words, ...variants, ...brand, `${product.memoryGB}gb`], essentialWords(words));
    }),
  );
  // "RTX 4090" is the desktop card, although the laptop part's name holds the same words.
  const desktop = fitting.filter(({ name }) => !name.includes('Laptop'));
  return desktop.length > 0 ? desktop : fitting;
}

/** The words without which a name would mean another product. */
function essentialWords(words: readonly string[]): string[] {
  const [model = '', ...rest] = words.slice(words.findIndex((word) => !SERIES.has(word)));
  if (model === 'titan') return [model, ...rest.slice(0, 1)];
  return [model, ...(/^\d+$/.test(model) ? rest.filter((word) => MODEL_SUFFIXES.has(word)) : [])];
}

/** Whether `key` is some of `words` run together in any order, with all of `essential` among them. */
function spells(key: string, words: readonly string[], essential: readonly string[]): boolean {
  if (key === '') return essential.length === 0;
  return words.some(
    (word, index) =>
      key.startsWith(word) &&
      spells(
        key.slice(word.length),
        words.toSpliced(index, 1),
        essential.filter((other) => other !== word),
      ),
  );
}

/** The largest GPU is assumed, since a smaller one beside it mostly drives the display. */
function eitherTarget(targets: readonly (Target | undefined)[]): Target | undefined {
  if (!targets.every((target) => target !== undefined)) return undefined;
  if (targets.includes(ANY_TARGET)) return ANY_TARGET;
  const candidates = distinctBy(
    targets.flatMap((target) => target.candidates),
    ({ name }) => name,
  );
  const assumed = candidates.reduce((largest, gpu) => ((gpu.mostSms ?? 0) > (largest.mostSms ?? 0) ? gpu : largest));
  return { name: eitherName([...new Set(targets.map(({ name }) => name))]), candidates, assumed };
}

/** Products of several architectures give a candidate for each, and the newest is assumed. */
function sharedTarget(products: readonly Product[]): Target {
  const architectures = [...new Set(products.map(({ architecture }) => architecture))];
  const candidates = architectures
    .sort((a, b) => capabilityNumber(a) - capabilityNumber(b))
    .map((architecture) => sharedGpu(products.filter((product) => product.architecture === architecture)));
  return { name: sharedName(products), candidates, assumed: candidates.at(-1)! };
}

function sharedGpu(products: readonly Product[]): Gpu {
  const first = products[0]!;
  const shared = (fact: 'sms' | 'memoryGB' | 'memoryBandwidthGBs' | 'peakFp32Tflops'): number | null =>
    products.every((product) => product[fact] === first[fact]) ? first[fact] : null;
  return {
    name: sharedName(products),
    architecture: first.architecture,
    sms: shared('sms'),
    fewestSms: Math.min(...products.map(({ fewestSms }) => fewestSms ?? 1)),
    mostSms: Math.max(...products.map(({ mostSms }) => mostSms ?? 0)),
    memoryGB: shared('memoryGB'),
    memoryBandwidthGBs: shared('memoryBandwidthGBs'),
    peakFp32Tflops: shared('peakFp32Tflops'),
  };
}

function sharedName(products: readonly Product[]): string {
  const { name } = products[0]!;
  if (products.length === 1) return name;
  const isShared = (word: string): boolean =>
    products.every((product) => wordsOf(product.name).includes(word.toLowerCase()));
  return name.split(/[ -]/).filter(isShared).join(' ');
}

/** Two exchanged characters, as in "4900", are the likeliest slip, although they are two edits. */
function typoDistance(a: string, b: string): number {
  const edits = distance(a, b);
  return edits === 2 && [...a].sort().join() === [...b].sort().join() ? 0.75 : edits;
}

function nearestNames(name: string, customGpus: readonly CustomGpu[]): string[] {
  const key = keyOf(name);
  const names = [...customGpus, ...PRODUCTS, ANY_TARGET].map((gpu) => gpu.name);
  // Compare with every run of a name's words, so that "4095" is near "GeForce RTX 4090".
  const distanceTo = (candidate: string): number => {
    const words = wordsOf(candidate);
    const runs = words.flatMap((_, start) => words.slice(start).map((_, i) => words.slice(start, start + i + 1)));
    return Math.min(...runs.map((run) => typoDistance(key, run.join('')) + (words.length - run.length) / 10));
  };
  return [...names, ...ARCHITECTURES.map(({ sm }) => sm)]
    .map((candidate) => ({ candidate, distance: distanceTo(candidate) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, NEAREST_NAMES)
    .map(({ candidate }) => candidate);
}
