import type { Launch } from '../../domain/launch';
import { joinUnits } from '../../frontend/cpp/join';
import type { Unit } from '../../frontend/cpp/unit';
import type { EvaluationRequest } from '../../evaluate/request';
import { evaluateUnit } from '../../launches/evaluate';
import type { OpenUnit } from '../unit-result';

/** A unit, and the others that were joined to it. */
export interface Program {
  readonly unit: Unit;
  readonly members: readonly [OpenUnit, ...OpenUnit[]];
}

export const programOf = (own: OpenUnit): Program => ({ unit: own.unit, members: [own] });

export function withMember({ unit, members }: Program, other: OpenUnit): Program | undefined {
  const joined = joinUnits(unit, other.unit);
  return joined && { unit: joined, members: [...members, other] };
}

/** The launches for each target. No header is covered: the unit alone has done that. */
export function evaluateProgram(
  { unit, members }: Program,
  caller?: EvaluationRequest['caller'],
): (readonly Launch[])[] {
  const [own, ...others] = members;
  const builds = members.map(({ requests }) => requests[0]!.build);
  const build = {
    ...builds[0]!,
    hasCommand: builds.every(({ hasCommand }) => hasCommand),
    lacksForcedInclude: builds.some(({ lacksForcedInclude }) => lacksForcedInclude),
    doubtfulHeaders: new Set(builds.flatMap(({ doubtfulHeaders }) => [...doubtfulHeaders])),
  };
  const devicePass = (cudaArch: number): Unit =>
    others.reduce((joined, other) => joinUnits(joined, other.devicePass(cudaArch)) ?? joined, own.devicePass(cudaArch));
  return own.requests.map((request) => evaluateUnit({ ...request, unit, build, devicePass, caller }).launches);
}
