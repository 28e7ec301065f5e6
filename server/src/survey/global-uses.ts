import { appendTo, kept } from '../common/collections';
import type { VariableEntity } from '../frontend/cpp/semantics/scope';
import { lastName, mentionsOf } from '../frontend/cpp/semantics/syntax-queries';
import type { Type } from '../frontend/cpp/semantics/types';
import type { SyntaxNode } from '../frontend/cpp/semantics/walk';
import { isHandedOutIn } from './handed-out';
import { meansOnlyLocals } from './namesakes';
import type { Survey } from './survey';

/** Who may write a global, or keep its address. */
export class GlobalUses {
  private readonly addressed = new Map<string, boolean>();
  private readonly askedWritten = new Map<string, Set<Type>>();
  /** The initialisers and the unparsed declarations that mention each name. */
  private outsideFunctions: Map<string, SyntaxNode[]> | undefined;

  constructor(private readonly survey: Survey) {}

  private usersOf(name: string): SyntaxNode[] {
    const { index } = this.survey;
    if (!this.outsideFunctions) {
      this.outsideFunctions = new Map();
      for (const code of [...index.initialised, ...index.unparsed])
        for (const mentioned of mentionsOf(code)) appendTo(this.outsideFunctions, mentioned, code);
    }
    return [
      ...index.mentioning(name).map(({ declaration }) => declaration),
      ...(this.outsideFunctions.get(name) ?? []),
    ];
  }

  isWritten(name: string, type: Type): boolean {
    kept(this.askedWritten, name, () => new Set<Type>()).add(type);
    return this.usersOf(name).some((user) => isWrittenBy(this.survey, user, name, type));
  }

  /** Whether it has mattered who writes a variable of this name, or takes its address. */
  wasAskedAbout(name: string): boolean {
    return this.askedWritten.has(name) || this.addressed.has(name);
  }

  /** Whether one declaration could take the other's place without changing an answer that was given. */
  areWrittenAlike(one: SyntaxNode, other: SyntaxNode): boolean {
    const agree = (name: string, question: (user: SyntaxNode) => boolean): boolean =>
      (mentionsOf(one).has(name) && question(one)) === (mentionsOf(other).has(name) && question(other));
    return (
      [...this.addressed.keys()].every((name) => agree(name, (user) => this.lends(user, name))) &&
      [...this.askedWritten].every(([name, types]) =>
        [...types].every((type) => agree(name, (user) => isWrittenBy(this.survey, user, name, type))),
      )
    );
  }

  /** Whether the unit takes its address, or a reference to it, anywhere, so that a pointer which is not followed may lead to it. */
  isAddressTaken({ declaration }: VariableEntity): boolean {
    const name = lastName(declaration.name);
    return kept(this.addressed, name, () => this.usersOf(name).some((user) => this.lends(user, name)));
  }

  private lends(user: SyntaxNode, name: string): boolean {
    return this.survey.lentIn(user).has(name) && !meansOnlyLocals(user, name);
  }
}

function isWrittenBy(survey: Survey, user: SyntaxNode, name: string, type: Type): boolean {
  const { index } = survey;
  const mayBeHandedOut = type.kind === 'array' || type.kind === 'record' || index.referenceFields.size > 0;
  const writesNamesake = survey.writesOf(user).has(name) || (mayBeHandedOut && isHandedOutIn(user, name, type, index));
  return writesNamesake && !meansOnlyLocals(user, name);
}
