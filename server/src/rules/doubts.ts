// A config as it would be if more, or less, of it were certain.
import { doubt } from '../domain/doubt';
import { type Config, doubtsAboutSizes, type Guess, type GuessedPart, type Shape, type Size } from '../domain/launch';
import { isOfDevicePass } from '../library/macro-names';
import { resourcesOn } from './occupancy-query';
import type { Subject } from './rule';

/** A build file that names the macro, as people are shown it. */
export type BuildFileNaming = (macro: string) => string | undefined;

export interface StandingGuess {
  readonly part: GuessedPart;
  readonly why: string;
}

function reasonFor(guess: Guess, { capabilityGuard }: Config, buildFileNaming: BuildFileNaming): string | undefined {
  if ('why' in guess) return guess.why;
  if (capabilityGuard && isOfDevicePass(guess.macro))
    return `the kernel depends on \`${guess.macro}\`, and ${capabilityGuard} may choose this size for another GPU`;
  const file = buildFileNaming(guess.macro);
  return file && `the build may set \`${guess.macro}\`, going by ${file}`;
}

/** Asking may read the workspace's build files. */
export function standingGuesses(subject: Subject, buildFileNaming: BuildFileNaming): StandingGuess[] {
  const aboutMeasurement = subject.gpus.map((gpu) => resourcesOn(subject, gpu)?.doubt).find(Boolean);
  const guesses = subject.config.guesses.flatMap(({ part, guess }) => {
    const why = reasonFor(guess, subject.config, buildFileNaming);
    return why === undefined ? [] : { part, why };
  });
  return aboutMeasurement ? [{ part: 'code', why: aboutMeasurement }, ...guesses] : guesses;
}

function withAxes(shape: Shape, change: (size: Size, axis: 0 | 1 | 2) => Size): Shape {
  const [x, y, z] = shape.axes;
  return { ...shape, axes: [change(x, 0), change(y, 1), change(z, 2)] };
}

/** With nothing left of the guessed parts that a finding could rest on. Undefined if the launch itself is one. */
export function withoutGuessed(subject: Subject, guesses: readonly StandingGuess[]): Subject | undefined {
  const whyOf = (part: GuessedPart): string | undefined => guesses.find((guess) => guess.part === part)?.why;
  if (whyOf('launch')) return undefined;
  const { config } = subject;
  const doubted = (size: Size, part: GuessedPart): Size => {
    const why = whyOf(part);
    return size.doubt || !why ? size : { ...size, doubt: doubt('build', why) };
  };
  const [optIn, bounds, arrays] = [whyOf('opt-in'), whyOf('bounds'), whyOf('arrays')];
  const kernel = config.kernel && {
    ...config.kernel,
    ...(bounds && { launchBounds: undefined, declaredBlock: undefined }),
    ...(arrays && { staticShared: 0 }),
    ...(arrays && { facts: undefined }),
  };
  return {
    ...subject,
    measured: (_, gpu) => (whyOf('code') || !config.kernel ? undefined : subject.measured(config.kernel, gpu)),
    config: {
      ...config,
      grid: withAxes(config.grid, (size, axis) => doubted(size, `grid ${axis}`)),
      block: withAxes(config.block, (size, axis) => doubted(size, `block ${axis}`)),
      shared: doubted(config.shared, 'shared'),
      optIn: optIn ? { kind: 'unknown', why: optIn } : config.optIn,
      cluster: bounds ? undefined : config.cluster,
      kernel,
    },
  };
}

export const firstDoubtIn = (config: Config): string | undefined => (config.doubt ?? doubtsAboutSizes(config)[0])?.why;

/** With every known size taken for a witness. */
export function withoutDoubts(config: Config): Config {
  const trusted = (size: Size): Size => ({ ...size, doubt: undefined });
  const shape = (own: Shape): Shape => ({ ...withAxes(own, trusted), doubt: undefined });
  return { ...config, grid: shape(config.grid), block: shape(config.block), shared: trusted(config.shared) };
}
