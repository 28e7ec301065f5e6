import { attached } from '../common/attached';
import { kept } from '../common/collections';
import type { Unit } from '../frontend/cpp/unit';
import { bulkyLibraryMark, isSystemHeader } from '../library/system-headers';

const missingOf = attached((unit: Unit) =>
  [...new Set(unit.missingHeaders.map(({ name }) => name))].filter(
    (name) => !isSystemHeader(name) && !bulkyLibraryMark(name),
  ),
);

/** The clause that says why a name has no declaration in the unit. */
function whyUndeclared(name: string, unit: Unit): string {
  const condition = unit.inactiveDefinitionOf(name);
  if (condition !== undefined) return `\`${name}\` is defined in a branch that needs \`${condition}\``;

  const missing = missingOf(unit);
  // `cute::size` is likelier to be in `cute/tensor.hpp` than in any other.
  const [library] = name.split('::');
  const likely = missing.find((header) => header.startsWith(`${library}/`));
  const clause = `\`${name}\` is not declared in sight`;
  if (missing.length === 0) return clause;
  if (likely || missing.length === 1) return `${clause}, and \`${likely ?? missing[0]}\` was not found`;
  return `${clause}, and ${missing.length} headers, such as \`${missing[0]}\`, were not found`;
}

/** The reasons for an unknown size, or for a doubt, that any missing header could remove. */
const WANTS_ANY_HEADER =
  /, were not found$|is not fully known$|a type that is not known$|a header that (was not found|is missing)/;

/** Whether a reason that evaluation gave would go, or might, if this header were found. */
export const blamesHeader = (reason: string, header: string): boolean =>
  reason.endsWith(`\`${header}\` was not found`) || WANTS_ANY_HEADER.test(reason);

/** Says why a unit's names have no declaration. */
export class Undeclared {
  private readonly reasons = new Map<string, string>();

  constructor(private readonly unit: Unit) {}

  why(name: string): string {
    return kept(this.reasons, name, () => whyUndeclared(name, this.unit));
  }

  /** Whether all that has been said is true of another version of the unit too. */
  explainsAlike(unit: Unit): boolean {
    return [...this.reasons].every(([name, why]) => whyUndeclared(name, unit) === why);
  }
}
