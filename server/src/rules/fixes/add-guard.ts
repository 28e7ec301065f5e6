import type { Access } from '../../ir/device/statements';
import type { Site } from '../../kernel/facts';
import { divisionRoundedUp } from '../division';
import { sameNumber } from '../formulas';
import type { Fix, Subject } from '../rule';
import { emptySpanAt } from '../spans';
import { textOf } from '../../source/source';
import { insertAfter } from './statements';

const GLOBAL_INDEX = String.raw`[^;]*\bblockIdx\.x\b[^;]*\bthreadIdx\.x\b[^;,]*|[^;]*\bthreadIdx\.x\b[^;]*\bblockIdx\.x\b[^;,]*`;

/** For `values[i]`, where `i` is the thread's index along x, and every launch rounds its grid up from one parameter. */
export function addGuardFixes({ launch, config }: Subject, { effect: { span }, guards, loops }: Site<Access>): Fix[] {
  const { kernel } = config;
  const index = /^\w+\[\s*([A-Za-z_]\w*)\s*\]$/.exec(textOf(span))?.[1];
  const count = divisionRoundedUp(config.grid.axes[0].formula)?.count;
  if (!kernel?.facts?.isWhole || !index || !count || guards.length + loops.length > 0 || launch.configs.length > 1)
    return [];
  const [bound, another] = kernel.counts.filter(({ size }) => sameNumber(size.formula, count));
  const { definition } = kernel;
  if (!bound || another || !kernel.isSolitary || definition.file !== span.file) return [];

  const before = span.file.text.slice(definition.end, span.start);
  const declaration = new RegExp(String.raw`^[^{}#]*\{[^{}#]*?\w\s+${index}\s*=(?:${GLOBAL_INDEX});`).exec(before)?.[0];
  const body = before.slice(before.indexOf('{'));
  const isMentionedOnce = (name: string): boolean => body.split(new RegExp(String.raw`\b${name}\b`)).length === 2;
  if (
    !declaration ||
    declaration.includes(',', declaration.lastIndexOf('=')) ||
    !isMentionedOnce(index) ||
    new RegExp(String.raw`\b${bound.name}\b`).test(body)
  )
    return [];
  const end = emptySpanAt(span, definition.end + declaration.length);
  const guard = `if (${index} >= ${bound.name}) return;`;
  const edits = insertAfter({ span: { ...end, start: end.start - 1 }, bare: false }, guard);
  return [{ title: `Add \`${guard}\` to \`${kernel.name}\``, safe: false, edits }];
}
