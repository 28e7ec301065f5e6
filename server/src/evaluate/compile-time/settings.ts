// Tells which of the compiler's instantiations is the one that is being evaluated.
import type { ConstantAnswer, Setting } from '../../domain/compile-time';
import type { Expression } from '../../frontend/cpp/ast';
import { namesLocalType, shownName } from '../../frontend/cpp/semantics/identity';
import { resolveQualified } from '../../frontend/cpp/semantics/lookup';
import type { Entity, Scope } from '../../frontend/cpp/semantics/scope';
import { isConstant } from '../../frontend/cpp/semantics/syntax-queries';
import { isFullyKnown, type TemplateValue, templateValueName } from '../../frontend/cpp/semantics/types';
import { lookUp } from '../../frontend/cpp/semantics/visibility';
import { placeOfVariable } from '../expressions/places';
import type { Machine } from '../machine';
import { peek } from '../memory/memory';
import { isKnownInt } from '../values/values';

export interface OwnSetting extends Setting {
  /** With `?` for each part that is not known. */
  readonly spelling: string;
}

function spellingOf(value: TemplateValue): string {
  const name = templateValueName(value);
  const isSpelled = (value.kind === 'type' || value.kind === 'constant') && !namesLocalType(name);
  return isSpelled ? shownName(name).replace(/ const\?|&\?/g, '?') : '?';
}

function valueOf(m: Machine, entity: Entity): TemplateValue | undefined {
  if (entity.kind === 'argument') return entity.value;
  if (entity.kind === 'alias')
    return entity.declaration.template ? undefined : resolveQualified(entity.declaration.type, entity.scope);
  const isFixed =
    (entity.kind === 'local' && entity.constant) || (entity.kind === 'variable' && isConstant(entity.declaration));
  const value = isFixed ? peek(m, placeOfVariable(m, entity)) : undefined;
  return value && isKnownInt(value) ? { kind: 'constant', value: value.operand, type: value.type } : undefined;
}

/** The parameters of the templates around the expression, and those of `mentioned` that its function declares. */
export function settingsAt(m: Machine, node: Expression, scope: Scope, mentioned: ReadonlySet<string>): OwnSetting[] {
  const settings: OwnSetting[] = [];
  // A macro may be used outside this template too.
  const isInMacro = node.tokens[node.from]!.expansion !== undefined;
  for (let around: Scope | undefined = scope; around; around = around.parent) {
    if (around.kind !== 'block') continue;
    for (const [name, entity] of around.names) {
      const matters = mentioned.has(name) || (entity.kind === 'argument' && !isInMacro);
      const value = matters && lookUp(name, scope) === entity && valueOf(m, entity);
      if (!value) continue;
      const spelling = spellingOf(value);
      // A library's own types tell little apart, and some compile only where they stand.
      if (entity.kind === 'argument' || isFullyKnown(spelling))
        settings.push({ name, isType: value.kind === 'type', spelling });
    }
  }
  return settings;
}

function fits(pattern: string, spelling: string): boolean {
  const [text = '', ...pieces] = [spelling, ...pattern.split('?')].map((part) => part.replace(/\s/g, ''));
  const [first = '', last] = [pieces.shift(), pieces.pop()];
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of pieces) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

/** Those that may be for this instantiation. None unless one is seen to be, since ours may never have been made. */
export function answersFor(settings: readonly OwnSetting[], answers: readonly ConstantAnswer[]): ConstantAnswer[] {
  const possible = answers.filter((answer) =>
    settings.every(({ name, spelling }) => {
      const theirs = answer.settings.get(name);
      return typeof theirs !== 'string' || fits(spelling, theirs);
    }),
  );
  const isSeen = (answer: ConstantAnswer): boolean =>
    settings.every(
      ({ name, isType, spelling }) => !isType || !isFullyKnown(spelling) || answer.settings.get(name) !== null,
    );
  return possible.some(isSeen) ? possible : [];
}
