import { memoised } from '../common/collections';
import type { Unit } from '../frontend/cpp/unit';
import type { Target } from '../gpu/gpu';
import type { Statement } from '../frontend/cpp/ast';
import type { SyntaxNode } from '../frontend/cpp/semantics/walk';
import { GlobalUses } from './global-uses';
import { holdersIn } from './holders';
import { Relevance } from './relevance';
import { SharedMemory } from './shared-memory';
import { Slicer } from './slice/slicer';
import { Undeclared } from './undeclared';
import type { UnitIndex } from './unit-index';
import { mayLend, mayWrite } from './writes';

/** What names and syntax tell about one unit, before any of it is run. */
export class Survey {
  readonly relevance: Relevance;
  readonly slicer: Slicer;
  readonly shared: SharedMemory;
  readonly globals: GlobalUses = new GlobalUses(this);
  readonly undeclared: Undeclared;
  readonly writesOf = memoised((code: SyntaxNode): ReadonlySet<string> => mayWrite(code, this.index));
  readonly lentIn = memoised((code: SyntaxNode): ReadonlySet<string> => mayLend(code, this.index));
  readonly holdersIn = memoised((statement: Statement): ReadonlySet<string> => holdersIn(this, statement));

  constructor(
    readonly index: UnitIndex,
    unit: Unit,
    target: Target,
    /** Whether evaluation computes what this function of a library gives. */
    readonly isModelled: (name: string, qualifier: string | undefined) => boolean,
  ) {
    this.relevance = new Relevance(index, target);
    this.slicer = new Slicer(this);
    this.undeclared = new Undeclared(unit);
    this.shared = new SharedMemory(index);
  }
}
