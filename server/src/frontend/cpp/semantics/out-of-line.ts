import type { Token } from '../../../source/token';
import type { Name, RecordDeclaration, TemplateHead } from '../ast';
import { declareEnum, declareFunction, declareRecord, declareVariable } from './declare';
import type { MemberDeclaration, RecordEntity, Scope } from './scope';
import { selectSpecialisation } from './specialisations';
import { lastName } from './syntax-queries';
import { bindArguments } from './templates';
import { flattened, isFullyKnown, type RecordType } from './types';

/** The `template <…>` that stands for the class, not for the member. */
function headOf(definition: MemberDeclaration): TemplateHead {
  if (definition.kind === 'enum') return undefined;
  return definition.kind === 'function' ? (definition.outerTemplates[0] ?? definition.template) : definition.template;
}

const isForOneClass = (definition: MemberDeclaration): boolean =>
  definition.kind === 'variable'
    ? !!definition.forOneClass
    : definition.kind === 'function' && headOf(definition)?.length === 0;

/** With each parameter's position in place of its name. */
function spelled({ tokens, from, to }: Name, head: TemplateHead): string {
  const spell = ({ text }: Token): string => {
    const position = head?.findIndex(({ name }) => name === text) ?? -1;
    return position < 0 ? text : `$${position}`;
  };
  return ` ${tokens.slice(from, to).map(spell).join(' ')} `;
}

/** The specialisation for which a definition outside the class is written, or else the class itself. */
export function classOfDefinition(definition: MemberDeclaration, entity: RecordEntity): RecordDeclaration {
  const { declaration, specialisations } = entity;
  const written = specialisations.length > 0 && definition.name ? spelled(definition.name, headOf(definition)) : '';
  return (
    specialisations.find(({ name, template }) => name && written.includes(`${spelled(name, template)}::`)) ??
    declaration
  );
}

/** Gives a class the members that are defined outside it. */
export function defineOutOfLine(type: RecordType, entity: RecordEntity): void {
  // What is specialised for this class takes the general definition's place, wherever that stands.
  const ordered = entity.outOfLine.toSorted((a, b) => Number(isForOneClass(a)) - Number(isForOneClass(b)));
  const className = entity.declaration.name && lastName(entity.declaration.name);
  for (const definition of ordered) {
    const parts = definition.name?.parts ?? [];
    const position = parts.findIndex(({ name }) => name === className);
    const member = type.members.names.get(parts[position + 1]?.name ?? '');
    if (position < parts.length - 2 && member?.kind === 'record') member.outOfLine.push(definition);
    else define(definition, parts.slice(0, position + 1), type);
  }
}

/** The definition names the class's parameters in its own way, and may be for one specialisation alone. */
function homeOf(head: TemplateHead, parts: Name['parts'], { template, name, members }: RecordType): Scope | undefined {
  if (!template) return members;
  const generic = !isFullyKnown(name) && bindArguments(head ?? [], flattened(template.args), members);
  const match =
    generic || selectSpecialisation([{ template: head, name: { parts } }], template.args, { scope: members });
  return typeof match === 'object' ? match.scope : undefined;
}

function define(definition: MemberDeclaration, owner: Name['parts'], type: RecordType): void {
  const { members } = type;
  const declared = definition.name && members.names.get(lastName(definition.name));
  if (definition.kind === 'record' && declared?.kind === 'record' && declared.declaration.template) {
    // The head is the member's own, so the class's parameters keep the names that they have inside it.
    const isGeneric = !isFullyKnown(type.name) && definition.template?.length !== 0;
    if (isGeneric || homeOf([], owner, type)) declareRecord(definition, members);
    return;
  }
  const home = homeOf(headOf(definition), owner, type);
  if (!home) return;
  switch (definition.kind) {
    case 'enum':
      return declareEnum(definition, members);
    case 'record':
      return declareRecord(type.template ? { ...definition, template: undefined } : definition, members, home);
    case 'variable':
      if (declared?.kind === 'variable') declareVariable({ ...definition, template: undefined }, members);
      return;
    case 'function': {
      const overloads =
        type.template && isForOneClass(definition) && declared?.kind === 'functions' ? declared.overloads : [];
      const [general] = overloads;
      if (!general || overloads.length > 1) return declareFunction(definition, members, home);
      overloads[0] = {
        ...general,
        declaration: { ...definition, template: undefined },
        prototypes: [general.declaration],
      };
    }
  }
}
