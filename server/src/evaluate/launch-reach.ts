import { mentionsAny, mentionsOf } from '../semantics/syntax-queries';
import type { Declaration, FunctionDeclaration } from '../syntax/ast';
import type { Token, TokenRange } from '../syntax/token';
import type { Definition, UnitIndex } from './unit-index';

/**
 * Which code leads to a launch or to an opt-in, by the names that it mentions. A header that is read before a function
 * is declared does not call it, or else one launching `fill` would make a launcher of all that logs a line. Its templates
 * may still call a later method, unless the name has a meaning of its own there.
 */
export class LaunchReach {
  readonly names: Set<string>;
  /** Each stretch of a file between includes has its own tokens. */
  private readonly order = new WeakMap<readonly Token[], number>();
  /** The stretches in which a name means nothing that launches; `to` is excluded. */
  private readonly harmless = new Map<string, { readonly from: number; readonly to: number }>();
  private readonly verdicts = new Map<TokenRange, boolean>();

  constructor(
    private readonly index: UnitIndex,
    declarations: readonly Declaration[],
    seeds: readonly string[],
  ) {
    [...new Set(declarations.map(({ tokens }) => tokens))].forEach((tokens, position) =>
      this.order.set(tokens, position),
    );
    this.names = new Set(seeds);
    let remaining = index.definitions;
    for (let changed: ReadonlySet<string> = new Set(seeds); changed.size > 0;) {
      const next = new Set<string>();
      remaining = remaining.filter((definition) => {
        if (!this.means(definition.body, changed)) return true;
        this.add(definition, next);
        return false;
      });
      changed = next;
    }
  }

  includes(range: TokenRange): boolean {
    let verdict = this.verdicts.get(range);
    if (verdict === undefined) this.verdicts.set(range, (verdict = this.means(range, this.names)));
    return verdict;
  }

  placeLike({ tokens }: TokenRange, other: TokenRange): void {
    this.order.set(tokens, this.positionOf(other));
  }

  private positionOf({ tokens }: TokenRange): number {
    return this.order.get(tokens) ?? Infinity;
  }

  private earliest(declarations: readonly FunctionDeclaration[]): number {
    return declarations.reduce((least, one) => Math.min(least, this.positionOf(one)), Infinity);
  }

  private means(range: TokenRange, names: ReadonlySet<string>): boolean {
    if (!mentionsAny(range, names)) return false;
    const position = this.positionOf(range);
    for (const name of mentionsOf(range)) {
      if (!names.has(name)) continue;
      const harmless = this.harmless.get(name);
      if (!harmless || position < harmless.from || position >= harmless.to) return true;
    }
    return false;
  }

  private add({ name, className, declaration, isMember }: Definition, changed: Set<string>): void {
    const namesakes = this.index.functionsNamed(name);
    const mayAnnounce = (other: FunctionDeclaration): boolean =>
      other.parameters.length === declaration.parameters.length && (!other.body || other.specifiers.has('virtual'));
    const to = this.earliest([declaration, ...namesakes.filter(mayAnnounce)]);
    const from = isMember ? this.earliest(namesakes) : 0;
    const known = this.harmless.get(name);
    if (!this.names.has(name) || (known && (to < known.to || from > known.from))) {
      this.harmless.set(name, { from: Math.max(from, known?.from ?? 0), to: Math.min(to, known?.to ?? to) });
      this.names.add(name);
      changed.add(name);
    }
    if (className === undefined || this.names.has(className)) return;
    this.names.add(className);
    changed.add(className);
  }
}
