import type { Formula } from '../../domain/formula';
import type { Config, Shape } from '../../domain/launch';
import { namesBlocks, namesThreads } from '../../library/names';
import { divisionRoundedDown, divisionRoundedUp } from '../division';
import { argumentText } from '../fixes/flow';
import { formulaText } from '../formula-text';
import { asOperation, inputsOf, namesAlong, sameNumber, unnamed } from '../formulas';
import { INVALID_CONFIGURATION } from '../page-phrases';
import { inNumba, pair } from '../python-examples';
import type { Fix, Rule, Subject } from '../rule';
import { textOf } from '../../source/source';
import { leastProduct, mostGenerous, witnessedProduct } from '../witness';
import { AXES } from '../wording';
import { mayExchange } from '../fixes/python';

const example = (configuration: string) => `__global__ void scale(float *values, int n) {}

void run(float *values, int n) {
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  scale<<<${configuration}>>>(values, n);
}`;

/** Dividing the work among a fixed number of blocks is the same arithmetic, so the grid must look like a block. */
function gridLooksLikeBlock({ config: { grid, block }, gpus }: Subject): boolean {
  const limit = mostGenerous(gpus, (architecture) => architecture.maxThreadsPerBlock);
  const blocks = witnessedProduct(grid);
  if (blocks !== undefined && blocks > limit) return false;
  if (leastProduct(block) > limit) return true;

  const names = namesOf(grid);
  if (names.some(namesThreads) || namesOf(block).some((name) => namesBlocks(name) && !namesThreads(name))) return true;
  return !names.some(namesBlocks) && blocks !== undefined && blocks % 32 === 0;
}

function namesOf({ axes: [{ formula }] }: Shape): string[] {
  return [...namesAlong(formula), unnamed(formula)].flatMap((node) =>
    'name' in node ? node.name.replace(/\.x$|^self\.|\[0\]$/g, '') : [],
  );
}

/** What a count of blocks was divided by: `⌈n / d⌉`, `n / d + 1`, and either of them under a cap. */
function divisorOf(formula: Formula): Formula | undefined {
  const capped = asOperation(formula, 'min')?.operands.find(({ value }) => value === null);
  if (capped) return divisorOf(capped);
  const [a, b] = asOperation(formula, '+')?.operands ?? [];
  const quotient = b?.value === 1 ? a : a?.value === 1 ? b : undefined;
  return (divisionRoundedUp(formula) ?? (quotient && divisionRoundedDown(quotient)))?.divisor;
}

/** A wrapper's `<<<block_size, grid_size>>>`, with nothing else known of the two. */
function areNamedAsEachOther({ grid, block }: Config): boolean {
  const [first, second] = [grid, block].map((shape) =>
    unnamed(shape.axes[0].formula).kind === 'input' && shape.editable ? textOf(shape.editable) : '',
  );
  const says = (name = '', own: typeof namesBlocks, other: typeof namesBlocks): boolean =>
    /^\w+$/.test(name) && own(name) && !other(name);
  return says(first, namesThreads, namesBlocks) && says(second, namesBlocks, namesThreads);
}

function blockIsRoundedByGrid({ grid, block }: Config): boolean {
  const axes = AXES.filter((axis) => grid.axes[axis].value !== 1);
  const isRounded = (axis: (typeof AXES)[number]) => {
    const [blocks, threads] = [grid.axes[axis], block.axes[axis]];
    if (blocks.doubt !== undefined || threads.doubt !== undefined) return false;
    if (inputsOf([blocks.formula]).some((input) => input.source === 'device')) return false;
    const divisor = divisorOf(threads.formula);
    return divisor !== undefined && sameNumber(divisor, blocks.formula);
  };
  return axes.length > 0 && axes.every(isRounded);
}

function exchange(subject: Subject): Fix[] {
  const [grid, block] = [subject.config.grid.editable, subject.config.block.editable];
  const mayMove = subject.config.library
    ? mayExchange(subject)
    : argumentText(subject, 'grid') && argumentText(subject, 'block');
  if (!grid || !block || !mayMove) return [];
  const edits = [
    { span: grid, text: textOf(block) },
    { span: block, text: textOf(grid) },
  ];
  return [{ title: 'Exchange the grid and the block', safe: false, edits }];
}

export const swappedConfig: Rule = {
  code: 'swapped-config',
  defaultLevel: 'warning',
  kind: 'mistake',
  docs: {
    summary: 'The block is a count rounded up by the grid, so the two seem exchanged.',
    why: 'The grid comes first. Exchanged, the launch has the same number of threads in all, so it passes small tests, and fails once the count of blocks passes the limit of a block. A count that is capped or has 1 added counts too, as do two parameters that are each named like the other. The rule is silent where the grid is named as a number of blocks and the launch can start.',
    atRunTime: `Nothing for small inputs. For large ones, ${INVALID_CONFIGURATION}`,
    gpu: 'any',
    bad: example('threads, blocks'),
    good: example('blocks, threads'),
    python: pair(
      (sizes) => inNumba(`threads = 256\nblocks = (values.size + threads - 1) // threads\nscale[${sizes}](values)`),
      'threads, blocks',
      'blocks, threads',
    ),
    fix: 'Exchanges the two arguments. Unsafe: the kernel sees other values of `blockDim` and `gridDim`.',
    turnOff: 'Suppress it where the work is divided among a fixed number of blocks on purpose.',
  },

  check(subject) {
    const { launch, config } = subject;
    const order = config.library?.order ?? 'the grid comes first';
    if (areNamedAsEachOther(config)) {
      const message = `\`${textOf(config.grid.span)}\` is passed as the grid and \`${textOf(config.block.span)}\` as the block, so the two seem exchanged: ${order}.`;
      return [
        {
          span: config.block.span,
          message,
          sizes: [],
          fixes: launch.configs.every(areNamedAsEachOther) ? exchange(subject) : [],
        },
      ];
    }
    if (!blockIsRoundedByGrid(config) || !gridLooksLikeBlock(subject)) return [];
    const rounded = config.block.axes.find((axis) => divisorOf(axis.formula));
    const text = rounded && formulaText(rounded.formula);
    return [
      {
        span: config.block.span,
        message: `The block is a count rounded up by the grid${text ? ` (${text})` : ''}, so the two seem exchanged: ${order}.`,
        sizes: [...config.block.axes, ...config.grid.axes],
        // Another caller may pass them in the right order.
        fixes: launch.configs.every(blockIsRoundedByGrid) ? exchange(subject) : [],
      },
    ];
  },
};
