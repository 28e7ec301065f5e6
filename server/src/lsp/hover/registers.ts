// What a hover says of registers: the count, or why there is none and how to get it.

import { registerBudget } from '../../gpu/advice';
import { formatBytes, formatPlural } from '../../gpu/format';
import type { Measurement } from '../../analysis/report';
import { isPythonFile } from '../../workspace/paths';
import { Command } from '../protocol';
import type { Variant } from '../variants';
import { commandLink } from './markdown';
import { type HoverStyle, reasonText } from './wording';

interface Gap {
  readonly reason: string;
  readonly links: readonly string[];
}

function gapOf({ launch, config }: Variant, { nvccState, uri }: HoverStyle): Gap {
  if (isPythonFile(launch.at.path))
    return { reason: 'no profile gives them', links: [commandLink('Import', Command.importProfile)] };
  if (!config.kernel) return { reason: 'the kernel is out of sight', links: [] };
  const nvcc = nvccState();
  if (typeof nvcc === 'object') {
    const reason = `${nvcc.unsaved.includes(uri) ? 'the file' : 'a file that it needs'} is not saved`;
    return { reason, links: [commandLink('Save', Command.saveDocuments, ...nvcc.unsaved)] };
  }
  const gaps: Record<typeof nvcc, Gap> = {
    untrusted: { reason: 'Restricted Mode', links: [commandLink('Manage Trust', Command.manageTrust)] },
    off: { reason: 'nvcc is off', links: [commandLink('Turn On', Command.measureRegisters)] },
    unanswered: { reason: 'nvcc needs your consent', links: [commandLink('Ask Again', Command.measureRegisters)] },
    compiling: { reason: 'nvcc is running', links: [] },
    done: { reason: 'nvcc listed no such kernel', links: [commandLink('Show Log', Command.showLog)] },
  };
  if (nvcc !== 'done' || launch.compileFailure === undefined) return gaps[nvcc];
  const links = [
    commandLink('Show Log', Command.showLog),
    commandLink('Settings', Command.openNvccSettings),
    commandLink('Try Again', Command.measureRegisters),
  ];
  return { reason: reasonText(launch.compileFailure), links };
}

/** `holding` says how far the figures hold without the count. */
export function unmeasuredLine(variant: Variant, style: HoverStyle, holding = ''): string {
  const { reason, links } = gapOf(variant, style);
  return [`Registers not measured (${reason})${holding}`, ...(style.rich ? links : [])].join(' · ');
}

export function registersLine(variant: Variant, style: HoverStyle): string | undefined {
  const { occupancy, target } = variant;
  if (!occupancy) return undefined;
  if (occupancy.measurement) return measuredLine(occupancy.measurement, variant);
  const budget = registerBudget(target.assumed.architecture, occupancy.query);
  return budget === undefined
    ? undefined
    : unmeasuredLine(variant, style, `: this holds with up to ${budget} a thread`);
}

function measuredLine(
  { registers, spillStores, spillLoads, stale, isDebug }: Measurement,
  { launch }: Variant,
): string {
  const remedy = launch.compileFailure === undefined ? 'save to measure again' : reasonText(launch.compileFailure);
  return [
    `${formatPlural(registers, 'register')} a thread${isDebug ? ' in a debug build' : ''}`,
    spillStores + spillLoads > 0
      ? `spills: ${formatBytes(spillStores)} stored, ${formatBytes(spillLoads)} loaded`
      : 'no spills',
    ...(stale ? [`stale: ${remedy}`] : []),
  ].join(' · ');
}
