// What the evaluation of one file, for one target, gathers on its way. None of it is taken back with a path.
import type { Formula } from '../domain/formula';
import type { Range, Unknown } from '../domain/terms';
import type { Call, FunctionDefinition } from '../frontend/python/ast';
import type { SourceFile, Span } from '../source/source';
import type { Observation } from './launching/observations';
import { Machine } from './machine';
import type { CudaSource, PythonRequest } from './request';
import type { Scope } from './scopes';
import { launchersIn } from './launchers';
import type { Cell, Closure, Value } from './values';

/** Past this, only a little more is spent on each function. */
const FILE_STEPS = 1_500_000;
const THRIFTY_STEPS = 2000;

export class Session {
  readonly machine = new Machine(this);
  readonly modules = new Map<SourceFile, Scope>();
  readonly observations: Observation[] = [];
  /** The functions of the main file, as they were made. */
  readonly closures: Closure[] = [];
  readonly entered = new Set<FunctionDefinition>();
  /** Some call of each was not run. */
  readonly skipped = new Set<FunctionDefinition>();
  /** Those that run on the GPU. */
  readonly kernels = new Set<FunctionDefinition>();
  readonly visited = new Set<Call>();
  /** The names that have held a kernel. */
  readonly kernelNames = new Set<string>();
  /** By the key of each. */
  readonly sources = new Map<string, CudaSource>();
  /** Each place that opts in, and the keys of the kernels for which it did. */
  readonly optIns = new Map<Span, Set<string>>();
  /** The attributes and items of what is opaque, and those of them that the program has assigned. */
  readonly parts = new Map<Unknown, Map<string, Cell>>();
  readonly assignedParts = new Map<Unknown, Set<Cell>>();
  /** The command line's options that are whole numbers, as `.threads`, with the range of their choices. */
  readonly integerOptions = new Map<string, Range>();
  readonly placeholders = new Set<Formula>();
  /** What each loop changed when it was last run in this scope. */
  readonly changedInLoops = new Map<Span, { readonly scope: Scope; readonly cells: Set<Cell> }>();
  readonly costlyCalls = new Map<FunctionDefinition, number>();
  /** What each decorator that is out of sight was given. */
  readonly wrapped = new Map<Unknown, Value>();
  readonly notes = new Map<Span, string>();
  readonly mayLaunch: (definition: FunctionDefinition) => boolean;

  constructor(readonly request: PythonRequest) {
    const launchers = launchersIn(request.scripts);
    this.mayLaunch = (definition) => launchers.has(definition);
  }

  budgetOf(steps: number): number {
    return this.machine.steps < FILE_STEPS ? steps : Math.min(steps, THRIFTY_STEPS);
  }

  cutShort(code: Span): void {
    this.notes.set(
      code,
      'This code is too long to follow to its end, so sizes that it computes are unknown, and later launches in it may not be checked.',
    );
  }
}
