import { distinctBy } from '../common/collections';
import type { Target } from '../gpu/gpu';
import type { Config, Launch } from '../domain/launch';
import { type BuildFileNaming, withoutDoubts } from './doubts';
import { findRule, levelOf, type RuleLevels, RULES } from './index';
import { checkConfig, failingWhicheverRuns, type Hit } from './proof';
import { relatedOf, wrapperArgumentOf } from './related';
import type { Fault, Finding, Measured, Refused, Severity, Surroundings } from './rule';
import { spanKey } from './spans';
import { causeOf } from './causes';
import { withException } from './wording';

const MOST_RELATED = 12;

export interface CheckOptions {
  readonly target: Target;
  readonly levels: RuleLevels;
  readonly measured: Measured;
  readonly refused?: Refused | undefined;
  readonly surroundings: Surroundings;
  readonly buildFileNaming: BuildFileNaming;
}

export interface Verdict {
  /** One for each key. */
  readonly findings: Finding[];
  /** The configurations that cannot start on the target, whichever rules are turned off. */
  readonly failing: ReadonlySet<Config>;
  /** Those that break a limit as they stand and are no error, each with the reason. */
  readonly unproved: ReadonlyMap<Config, string>;
}

const keyOf = (code: string | undefined, { span, about = '' }: Pick<Fault, 'span' | 'about'>): string =>
  `${code} ${spanKey(span)} ${about}`;

function findingsOf({ rule, fault }: Hit, severity: Severity, config: Config, launch: Launch): Finding[] {
  const { span, fixes = [] } = fault;
  const { code } = rule;
  const message = rule.kind === 'limit' ? withException(fault.message, code, config) : fault.message;
  const [key, cause] = [keyOf(code, fault), causeOf(fault, severity, launch)];
  const finding = {
    code,
    key,
    cause,
    severity,
    message,
    span,
    related: relatedOf(fault, config),
    fixes,
    folded: false,
  };
  const argument = wrapperArgumentOf(fault, config, rule.kind === 'limit');
  if (!argument) return [finding];
  return [
    finding,
    {
      ...finding,
      span: argument,
      key: keyOf(code, { ...fault, span: argument }),
      cause: severity === 'info' ? cause : { span: argument, about: fault.about ?? '' },
      related: [{ span, message: 'The launch is here' }, ...finding.related],
    },
  ];
}

/** Of the findings with one key the first speaks, and the others add their related locations. */
function merged(findings: readonly Finding[]): Finding[] {
  const firsts = new Map<string, Finding>();
  for (const finding of findings) {
    const { key } = finding;
    const first = firsts.get(key) ?? finding;
    const related = distinctBy([...first.related, ...finding.related], ({ span }) => spanKey(span));
    firsts.set(key, { ...first, related: related.slice(0, MOST_RELATED) });
  }
  return [...firsts.values()].map((finding) => {
    const louder = firsts.get(keyOf(findRule(finding.code)?.foldsInto, finding));
    return { ...finding, folded: louder?.severity === finding.severity };
  });
}

/** Runs every rule on every configuration of the launch that is a witness. */
export function checkLaunch(launch: Launch, { target, levels, buildFileNaming, ...given }: CheckOptions): Verdict {
  const otherRules = RULES.filter((rule) => rule.kind !== 'limit' && levelOf(rule, levels) !== 'off');
  const subjects = launch.configs.map((config) => ({ launch, config, gpus: target.candidates, ...given }));
  const certain = failingWhicheverRuns(subjects);
  const checked = subjects.map(({ config, ...subject }) => ({
    config,
    ...checkConfig(
      { ...subject, config: certain.has(config) ? withoutDoubts(config) : config },
      otherRules,
      buildFileNaming,
    ),
  }));
  const failing = checked.filter(({ fails }) => fails);
  const proved = new Set(failing.flatMap(({ hits }) => hits.map(({ rule, fault }) => keyOf(rule.code, fault))));
  const findings = checked.flatMap(({ config, hits }) =>
    hits.flatMap((hit) => {
      const level = levelOf(hit.rule, levels);
      const repeatsError = hit.standsFor && proved.has(keyOf(hit.standsFor.code, hit.fault));
      return level === 'off' || repeatsError ? [] : findingsOf(hit, level, config, launch);
    }),
  );
  return {
    findings: merged(findings),
    failing: new Set(failing.map(({ config }) => config)),
    unproved: new Map(checked.flatMap(({ config, unproved }) => (unproved ? [[config, unproved] as const] : []))),
  };
}
