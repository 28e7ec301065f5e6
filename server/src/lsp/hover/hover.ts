import { setTimeout as delay } from 'node:timers/promises';
import { type Hover, type MarkupContent, MarkupKind, type Position } from 'vscode-languageserver';
import type { InactiveLaunchReport } from '../../analysis/report';
import type { Target } from '../../gpu/gpu';
import { wantsMarkdownHovers } from '../client-support';
import type { Context } from '../context';
import type { BackgroundCompiler } from '../nvcc';
import { plainTextOf } from '../plain-text';
import type { Profiles } from '../profiles';
import { Command, type LaunchParams } from '../protocol';
import { isAt, keyOf, rangeOf } from '../ranges';
import { findingsAt, inactiveLaunchesOn, type Site, siteAt } from '../sites';
import { shapeText, type Variant, variantsOf } from '../variants';
import type { CheckedFile } from '../worker-messages';
import { BREAK, clause, code, commandLink, shorten, text } from './markdown';
import { roomAt } from './room';
import { describeOne } from './single';
import { describeSeveral } from './table';
import { type HoverStyle, kernelText, sharedText, targetText, verdict } from './wording';

/** A hover waits this long for a check that is under way, and then reads the last result. */
const PATIENCE_MS = 1000;
/** With no last result it waits this long, and then shows nothing. */
const FIRST_PATIENCE_MS = 4000;
const PROVISIONAL = '*Provisional: only one of the files that include this header has been checked so far.*';
const MAX_CONDITION_LENGTH = 120;

type MarkupHover = Hover & { readonly contents: MarkupContent };

export function provideHovers(
  { connection, client, documents, checker }: Context,
  compiler: BackgroundCompiler,
  profiles: Profiles,
): void {
  connection.onHover(async ({ textDocument: { uri }, position }) => {
    const file = documents.pathOf(uri);
    const current = checker.current(file).then(() => profiles.ready(file));
    await Promise.race([current, delay(checker.results.has(file) ? PATIENCE_MS : FIRST_PATIENCE_MS)]);
    const checked = checker.results.get(file)?.checked;
    const isMarkdown = wantsMarkdownHovers(client);
    const rich = isMarkdown && client.richMarkdown === true;
    const hover =
      checked &&
      hoverAt(checked, position, {
        rich,
        uri,
        part: documents.partOf(uri),
        // Most hovers are on no launch, and need neither the disk nor the profiles.
        nvccState: () => compiler.stateOf(file),
        measuredOf: (launch) => profiles.measuredIn(file)(launch),
      });
    if (!hover || isMarkdown) return hover ?? null;
    return { ...hover, contents: { kind: MarkupKind.PlainText, value: plainTextOf(hover.contents.value) } };
  });
}

export function hoverAt(checked: CheckedFile, position: Position, style: HoverStyle): MarkupHover | undefined {
  const { uri, part, rich } = style;
  const site = siteAt(checked.report, part, position);
  if (site) {
    const range = rangeOf(site.location);
    const room = rich ? roomAt(checked.report, part, position) - Number(checked.isPartial) : Infinity;
    const paragraphs = describeSite(site, checked.targets, { uri, position }, style, room);
    return { range, contents: markdown(checked.isPartial ? [...paragraphs, PROVISIONAL] : paragraphs) };
  }
  const [inactive] = inactiveLaunchesOn(checked.report, part, position.line, position.line);
  return inactive && { contents: markdown(describeInactive(inactive, uri, style)) };
}

function markdown(paragraphs: readonly string[]): MarkupContent {
  return { kind: MarkupKind.Markdown, value: paragraphs.filter((paragraph) => paragraph !== '').join('\n\n') };
}

function describeSite(
  site: Site,
  targets: readonly Target[],
  here: LaunchParams,
  style: HoverStyle,
  room: number,
): string[] {
  const groups = groupsOf(variantsOf(site, targets));
  const links = [commandLink('Change GPU', Command.selectGpu)];
  const withLinks = (paragraphs: string[]): string[] => (style.rich ? [...paragraphs, links.join(' · ')] : paragraphs);
  if (groups.length === 0) {
    const where = targets.map((target) => targetText(target, false)).join(' or ');
    const headline = `${verdict('info', 'Never runs', style)} · ${kernelText(site.kernel)} on ${where}`;
    return withLinks([`${headline}${BREAK}With these constants, no path reaches this launch`]);
  }

  links.push(commandLink('Compare GPUs', Command.compareGpus), commandLink('Explore', Command.exploreLaunch, here));
  if (groups.length > 1) return withLinks(describeSeveral(groups, style, room));
  const fault = groups[0]![0]!.fails ? faultLine(site, here.position) : undefined;
  return withLinks([[...describeOne(groups[0]!, style, room), ...(fault ? [fault] : [])].join(BREAK)]);
}

/** Why the launch fails, unless the editor is showing that already, or it may be another configuration's reason. */
function faultLine(site: Site, position: Position): string | undefined {
  const errors = findingsAt(site).filter(({ severity }) => severity === 'error');
  const isShown = errors.some(({ location }) => isAt(location, site.location, position));
  const failing = site.uses[0]!.launch.configs.filter(({ failsOn }) => failsOn.length > 0);
  const isOwn = site.kind === 'wrapper-call' || failing.length === site.uses.length;
  return errors[0] && isOwn && !isShown ? clause(errors[0].message) : undefined;
}

/** Variants that differ only in their grid or their caller have the same occupancy, and are shown together. */
function groupsOf(variants: readonly Variant[]): Variant[][] {
  const groups = new Map<string, Variant[]>();
  for (const variant of variants) {
    const { place, kernel, target, config, fails } = variant;
    const key = JSON.stringify([
      place && keyOf(place),
      kernel,
      target.name,
      shapeText(config.block),
      sharedText(variant),
      fails,
    ]);
    const group = groups.get(key) ?? [];
    group.push(variant);
    groups.set(key, group);
  }
  return [...groups.values()];
}

function describeInactive(
  { condition, enablingDefine }: InactiveLaunchReport,
  uri: string,
  style: HoverStyle,
): string[] {
  const reason = `this launch is inactive unless ${code(shorten(condition, MAX_CONDITION_LENGTH))}`;
  const headline = `${verdict('info', 'Not checked', style)} · ${reason}`;
  if (enablingDefine === undefined) return [headline];
  const offer = style.rich
    ? commandLink(`Check with ${text(enablingDefine)} defined`, Command.addDefine, enablingDefine, uri)
    : `To check it, add ${code(enablingDefine)} to the \`defines\` setting`;
  return [headline, offer];
}
