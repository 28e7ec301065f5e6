import type { Effect, Statement } from './statements';
import type { Term } from './terms';

export function printTerm(term: Term): string {
  const inner = (part: Term): string =>
    part.size > 1 && part.kind !== 'wrap' ? `(${printTerm(part)})` : printTerm(part);
  switch (term.kind) {
    case 'constant':
      return `${term.value}`;
    case 'unknown':
      return term.max === undefined ? '?' : `0..${term.max}`;
    case 'index':
      return `${term.index}.${'xyz'[term.axis]}`;
    case 'parameter':
      return term.name;
    case 'variable':
      return `%${term.name}${term.id}`;
    case 'start':
      return `&${term.buffer?.name}`;
    case 'not':
      return `not ${inner(term.operand)}`;
    case 'wrap':
      return `${term.signed ? 'i' : 'u'}${term.bits}(${printTerm(term.operand)})`;
    case 'operation':
      return `${inner(term.left)} ${term.operator} ${inner(term.right)}`;
    case 'choice':
      return `${inner(term.condition)} ? ${inner(term.then)} : ${inner(term.otherwise)}`;
  }
}

export function printEffect(effect: Effect): string {
  switch (effect.kind) {
    case 'access':
      return `${effect.mode} ${effect.bytes ?? '?'} at ${printTerm(effect.address)}`;
    case 'shuffle':
      return `shuffle ${[effect.mask, effect.distance, effect.width].map(printTerm).join(', ')}`;
    case 'collective':
      return `${effect.name} of ${effect.allowsFewer ? 'at most ' : ''}${effect.threads}`;
  }
}

function linesOf(statement: Statement): string[] {
  const nested = (body: readonly Statement[]): string[] => body.flatMap(linesOf).map((line) => `  ${line}`);
  switch (statement.kind) {
    case 'assign':
      return [`${printTerm(statement.variable)} = ${printTerm(statement.value)}`];
    case 'if': {
      const { condition, then, otherwise } = statement;
      return [
        `if ${printTerm(condition)}`,
        ...nested(then),
        ...(otherwise.length > 0 ? ['else', ...nested(otherwise)] : []),
      ];
    }
    case 'block':
    case 'loop':
      return [`${statement.kind} ${statement.label}`, ...nested(statement.body)];
    case 'leave':
      return [`leave ${statement.label}`];
    case 'unseen':
      return ['unseen'];
    default:
      return [printEffect(statement)];
  }
}

export const print = (statements: readonly Statement[]): string => statements.flatMap(linesOf).join('\n');
