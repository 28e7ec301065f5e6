import { oncePerName } from './by-name';
import { wordsIn } from './signatures';

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

/** Generations and products. */
const GPU_NAME = anyOf(
  String.raw`\b(is ?)?(volta|turing|ampere|ada|hopper|blackwell|sm ?\d{2,3}[af]?|g?[abhv][12]00)\b`,
  String.raw`\bis ?sm\d`,
);

const CAPABILITY = anyOf(
  String.raw`(^|[^a-z])(cc|sms?|arch|(?<!(row|col|column) )major|minor|smpbo?)($|[^a-z])`,
  String.raw`(?<!se)arch(itecture)?$|capab|compute ?cap|sm ?ver|generation|device ?prop|global ?mem|(^| )limit$`,
  String.raw`shared ?mem[\w ]*per|(max|avail)[\w ]*(smem|shared)|(smem|shared)[\w ]*(max|limit|opt ?in|avail|kb)`,
  String.raw`(has|supports?) ?(cluster|tma)|\bwgmma\b|(gpu|device)[\w ]*support|support[\w ]*(gpu|device)`,
);

const matcherOf = (...patterns: RegExp[]): ((name: string) => boolean) =>
  oncePerName((name) => patterns.some((pattern) => pattern.test(wordsIn(name))));

export const namesGpu = matcherOf(GPU_NAME);

/** By its name, it tells which GPU this is, or what it can do. */
export const namesCapability = matcherOf(GPU_NAME, CAPABILITY);

/** By its name, it is a bound that someone has worked out for a size, not a quantity of the problem. */
export const namesLimit = matcherOf(
  CAPABILITY,
  /\b(max|maximum|limit|cap|budget|avail|available|allowed|free|supported|capacity)\b/,
);
