import type { Launch } from '../domain/launch';
import { isInUserFile } from './spans';
import { textOf } from '../source/source';
import type { Cause, Fault, Severity } from './rule';
import { namesAlong } from './formulas';

/**
 * The variable or macro that holds the guilty size, which several launches may use. An error stops its launch, so each
 * written launch keeps its own; only the uses of one macro share it.
 */
export function causeOf(fault: Fault, severity: Severity, launch: Launch): Cause {
  const about = fault.about ?? '';
  if (fault.cause) {
    const values = severity === 'info' ? [] : fault.sizes.map(({ value }) => value ?? '?');
    return { span: fault.cause, about: [about, ...values].join(' ').trim() };
  }
  const holders = fault.sizes
    .flatMap(({ formula }) => namesAlong(formula))
    .filter(({ role, span }) => role !== 'argument' && isInUserFile(span));
  const isInMacro = launch.statement === undefined && launch.form === '<<<' && textOf(launch.at) !== '<<<';
  const holder = severity !== 'error' || isInMacro ? holders[0] : undefined;
  // What a warning says of a constant that many kernels share is about each kernel.
  return holder
    ? { span: holder.span, about: severity === 'info' ? about : `${about} ${fault.message}` }
    : { span: fault.span, about };
}
