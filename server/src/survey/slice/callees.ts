import type { FunctionDeclaration, Parameter, TypeSyntax } from '../../frontend/cpp/ast';
import { KEYWORDS } from '../../frontend/cpp/keywords';
import { findLaunchApi } from '../../frontend/cpp/launch-functions';
import { callsIn, isConstType, mentionsOf } from '../../frontend/cpp/semantics/syntax-queries';
import { Effect } from '../../ir/host/statements';
import { ERROR_CHECKS } from '../../library/launch-api';
import { describeLibraryCall, isOnlyInStd, type LibraryCall, takesByValue } from '../../library/signatures';
import { isSmall, STOPS } from '../relevance';
import { Survey } from '../survey';

/** What calling a name may do, whichever overload runs. */
export interface Callee {
  /** Those in the unit. */
  readonly declarations: readonly FunctionDeclaration[];
  /** Set for a function of a well-known library. */
  readonly library: LibraryCall | undefined;
  /** Its result is worked out from its arguments. */
  readonly computes: boolean;
  readonly isModelled: boolean;
  /** With no declaration: no argument is taken by a mutable reference. */
  readonly byValue: boolean;
  readonly launches: boolean;
  /** It takes `argv`, so all that comes of it is input. */
  readonly readsCommandLine: boolean;
  /** It must run whatever its arguments are. */
  readonly essential: boolean;
  /** `unseen`: it is, or may call, code that is out of sight. */
  readonly stops: 'never' | 'may' | 'always' | 'unseen';
  readonly effect: Effect;
}

/** What a function does besides returning a value. */
interface Conduct {
  effect: Effect;
  namesGlobal: boolean;
}

const MAX_DEPTH = 40;
const DISTURBING: Conduct = { effect: Effect.Shared, namesGlobal: false };

const leadsOut = ({ type }: Parameter): boolean => {
  const own = type.kind === 'const-type' ? type.inner : type;
  return 'inner' in own ? !isConstType(own.inner) : false;
};

function isListOfText(type: TypeSyntax, depth = 0): boolean {
  if (type.kind === 'builtin-type') return type.name === 'char' && depth === 2;
  return 'inner' in type && isListOfText(type.inner, depth + Number(type.kind !== 'const-type'));
}

/** Judges functions by their names and tokens, so that no body is parsed for it. */
export class Callees {
  private readonly callees = new Map<string, Callee>();
  private readonly conducts = new Map<string, Conduct>();
  private depth = 0;

  constructor(private readonly survey: Survey) {}

  named(name: string, qualifier?: string): Callee {
    const key = qualifier === undefined ? name : `${qualifier}::${name}`;
    let callee = this.callees.get(key);
    if (!callee) this.callees.set(key, (callee = this.describe(name, qualifier)));
    return callee;
  }

  /** Whether naming the function without calling it can matter: it launches, or is a kernel. */
  isWorthNaming(name: string): boolean {
    const { index } = this.survey;
    return index.launching.has(name) || index.isKernel(name);
  }

  behaveAlike(one: FunctionDeclaration, other: FunctionDeclaration): boolean {
    const [a, b] = [this.conductOfAll([one]), this.conductOfAll([other])];
    return a.effect === b.effect && a.namesGlobal === b.namesGlobal;
  }

  private describe(name: string, qualifier: string | undefined): Callee {
    const { index, relevance } = this.survey;
    const declarations = index.functionsNamed(name, qualifier);
    const bodies = declarations.filter(({ body }) => body);
    const isApi = findLaunchApi(name, qualifier) !== undefined;
    const launches = isApi || (qualifier !== 'std' && index.launching.has(name));
    const byValue = takesByValue(name, qualifier) || isApi;
    if (bodies.length > 0) {
      const { effect, namesGlobal } = this.conductOf(name);
      const isTiny = bodies.some(isSmall);
      const mayStop = bodies.some(({ body }) => relevance.mayStop(body!));
      const always =
        index.noReturnNames.has(name) || (mayStop && bodies.some(({ body }) => relevance.alwaysStops(body!)));
      const essential =
        launches || (isTiny && namesGlobal) || bodies.some(({ body }) => relevance.isAlwaysFollowed(body!));
      const readsCommandLine = !essential && !isTiny && bodies.every((one) => this.onlyReadsCommandLine(one));
      const callsUnseen = isTiny && effect === Effect.Shared;
      const stops = always ? 'always' : mayStop && !readsCommandLine ? 'may' : callsUnseen ? 'unseen' : 'never';
      return {
        declarations,
        library: undefined,
        computes: true,
        byValue,
        launches,
        readsCommandLine,
        isModelled: false,
        essential,
        stops,
        effect,
      };
    }
    const library = describeLibraryCall(name, qualifier, false);
    const isModelled = this.survey.isModelled(name, qualifier);
    // After a refused opt-in, the last error decides how the program goes on.
    const essential = launches || (ERROR_CHECKS.has(name) && index.setsAttributes());
    const mayBeOwn = isOnlyInStd(name) && (declarations.length > 0 || qualifier === undefined);
    const isKnown =
      library !== undefined || (isModelled && !mayBeOwn) || index.isTypeName(name) || index.isPreludeName(name);
    return {
      declarations,
      library,
      computes: isModelled || essential || library?.source !== 'status' || library.writes === 'device',
      byValue:
        byValue || (isKnown && name !== 'swap' && !library && declarations.length === 0 && index.isPreludeName(name)),
      launches,
      readsCommandLine: false,
      isModelled,
      essential,
      stops: STOPS.has(name) || index.noReturnNames.has(name) ? 'always' : isKnown ? 'never' : 'unseen',
      effect: isKnown && !library?.yields ? Effect.None : Effect.Shared,
    };
  }

  private onlyReadsCommandLine({ parameters, result }: FunctionDeclaration): boolean {
    const isPlain = (type: TypeSyntax | undefined): boolean =>
      !!type && ['number', 'data'].includes(this.survey.slicer.shapes.of(type));
    return (
      isPlain(result) &&
      parameters.every(({ type }) => isPlain(type) || isListOfText(type)) &&
      parameters.some(({ type }) => isListOfText(type))
    );
  }

  private conductOf(name: string): Conduct {
    const known = this.conducts.get(name);
    if (known || this.depth >= MAX_DEPTH) return known ?? DISTURBING;
    this.conducts.set(name, DISTURBING);
    this.depth++;
    const conduct = this.conductOfAll(this.survey.index.functionsNamed(name));
    this.depth--;
    this.conducts.set(name, conduct);
    return conduct;
  }

  private conductOfAll(declarations: readonly FunctionDeclaration[]): Conduct {
    const conduct: Conduct = { effect: Effect.None, namesGlobal: false };
    for (const declaration of declarations) this.addConduct(declaration, conduct);
    return conduct;
  }

  private addConduct(declaration: FunctionDeclaration, conduct: Conduct): void {
    const { index } = this.survey;
    const { body } = declaration;
    const raise = (effect: Effect): void => {
      if (effect > conduct.effect) conduct.effect = effect;
    };
    if (!body) return;
    // An object that is passed by value may hold pointers too.
    if (declaration.parameters.some((one) => leadsOut(one) || this.survey.slicer.shapes.of(one.type) === 'object'))
      raise(Effect.Heap);
    for (const name of mentionsOf(body)) conduct.namesGlobal ||= name === 'static' || index.isMutableGlobal(name);
    if (conduct.namesGlobal) raise(Effect.Shared);
    for (const name of callsIn(body)) {
      if (KEYWORDS.has(name) || STOPS.has(name)) continue;
      if (index.functionsNamed(name).some((callee) => callee.body)) raise(this.conductOf(name).effect);
      else if (conduct.effect < Effect.Shared) raise(this.named(name).effect);
    }
  }
}
