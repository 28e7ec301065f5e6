import type { Expression, Idiom, Initialiser, Member } from './expressions';
import type { Language } from './language';
import type { Branch, Declaration, Routine, Slot, Statement } from './statements';
import type { Variable } from './variables';

/** How a front end writes down what the IR does not look into. */
export interface Spelling<L extends Language> {
  name(name: L['name']): string;
  type(type: L['type']): string;
}

const EFFECTS = ['', ', writing what has escaped', ', writing the heap', ', writing the heap and globals'];

const variableText = ({ name, index }: Variable): string => `%${name}${index}`;
const slotsText = (slots: readonly Slot[]): string => slots.map(({ variable }) => variableText(variable)).join(', ');
const nested = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

class Printer<L extends Language> {
  constructor(private readonly spelling: Spelling<L>) {}

  private list(expressions: readonly Expression<L>[]): string {
    return expressions.map((one) => this.expression(one)).join(', ');
  }

  private apply(name: string, ...operands: (Expression<L> | undefined)[]): string {
    return `${name}(${this.list(operands.filter((operand) => operand !== undefined))})`;
  }

  private member({ object, isIndirect, name }: Member<L>): string {
    return `${this.expression(object)}${isIndirect ? '->' : '.'}${name}`;
  }

  private idiom(idiom: Idiom<L>): string {
    if (idiom.kind === 'round-up') return this.apply(idiom.kind, idiom.quotient.left, idiom.quotient.right);
    return idiom.kind === 'or-zero'
      ? this.apply(idiom.kind, idiom.pointer, idiom.value)
      : this.apply(idiom.kind, idiom.left, idiom.right);
  }

  initialiser(init: Initialiser<L> | undefined): string {
    if (!init) return '';
    return init.kind === 'value' ? ` = ${this.expression(init.value)}` : `(${this.list(init.args)})`;
  }

  private expression(node: Expression<L>): string {
    const text = (part: Expression<L>): string => this.expression(part);
    if ('idiom' in node && node.idiom) return this.idiom(node.idiom);
    switch (node.kind) {
      case 'variable':
        return variableText(node.variable);
      case 'name':
        return `@${this.spelling.name(node.reference.syntax)}`;
      case 'member':
        return this.member(node.member);
      case 'element':
        return `${text(node.object)}[${text(node.index)}]`;
      case 'pointee':
        return `*${text(node.pointer)}`;
      case 'integer':
      case 'float':
        return `${node.value}`;
      case 'literal':
        return node.text;
      case 'unary':
        return node.operator + text(node.operand);
      case 'binary':
      case 'logical':
        return `(${text(node.left)} ${node.operator} ${text(node.right)})`;
      case 'choice':
        return this.apply('choice', node.condition, node.then, node.otherwise);
      case 'sequence':
        return this.apply('sequence', node.left, node.right);
      case 'assign':
        return `${text(node.target)} ${node.operator ?? ''}= ${text(node.value)}`;
      case 'update':
        return node.givesNew ? node.operator + text(node.target) : text(node.target) + node.operator;
      case 'convert':
        return this.apply(`as ${this.spelling.type(node.type.syntax)}`, node.operand);
      case 'construct':
      case 'allocate':
        return `${node.kind} ${this.spelling.type(node.type.syntax)}${this.initialiser(node.init)}`;
      case 'list':
        return `{${this.list(node.items.map(({ value }) => value))}}`;
      case 'measure':
        return node.type ? `${node.of}(${this.spelling.type(node.type.syntax)})` : this.apply(node.of, node.operand);
      case 'call':
        return this.apply(text(node.callee.target), ...node.args);
      case 'method-call':
        return this.apply(this.member(node.method), ...node.args);
      case 'indirect-call':
        return this.apply(`(${text(node.target)})`, ...node.args);
      case 'launch':
        return this.apply(`launch ${text(node.kernel)} [${this.list(node.config)}] `, ...node.args);
      case 'spread':
        return `${text(node.pattern)}...`;
      case 'fold':
        return this.apply(`fold${node.operator}`, node.left?.pattern, node.right?.pattern);
      case 'statements':
        return `{ ${[...this.all(node.statements), ...(node.result ? [text(node.result)] : [])].join('; ')} }`;
      case 'unseen':
        return this.apply('unseen', ...node.launches);
      case 'address':
      case 'release':
      case 'joined':
      case 'throw':
        return this.apply(node.kind, node.operand);
      case 'string':
      case 'null':
      case 'self':
      case 'closure':
        return node.kind;
    }
  }

  private declaration(one: Declaration<L>): string {
    switch (one.kind) {
      case 'variable': {
        const storage = one.storage === 'automatic' ? 'let' : one.storage;
        return `${storage} ${slotsText([one])}: ${this.spelling.type(one.type.syntax)}${this.initialiser(one.init)}`;
      }
      case 'unpack':
        return `let [${slotsText(one.parts)}]${one.value ? ` = ${this.expression(one.value)}` : ''}`;
      case 'define':
        return `define ${[...one.variables, ...(one.imports ? [one.imports] : [])].map(variableText).join(', ')}`;
      case 'unseen':
        return 'unseen';
    }
  }

  all(statements: readonly (Statement<L> | undefined)[]): string[] {
    return statements.flatMap((one) => (one ? this.statement(one) : []));
  }

  private headed(head: string, body: Statement<L>): string[] {
    return [head, ...nested(this.all(body.kind === 'block' ? body.statements : [body]))];
  }

  private branch(head: string, { body, failure }: Branch<L>): string[] {
    return this.headed(failure ? `${head}, failing by ${failure.name}` : head, body);
  }

  private statement(one: Statement<L>): string[] {
    const after = (word: string, node: Expression<L> | undefined): string =>
      node ? `${word} ${this.expression(node)}` : word;
    switch (one.kind) {
      case 'block':
        return this.headed('block', one);
      case 'do':
        return [this.expression(one.expression)];
      case 'declare':
        return one.declarations.map((declaration) => this.declaration(declaration));
      case 'skip':
        return [`skip ${slotsText(one.declared)}`.trim() + EFFECTS[one.effect]];
      case 'if':
        return [
          ...one.arms.flatMap(({ init, condition, then }, i) => [
            ...this.all([init]),
            ...this.branch(after(i === 0 ? 'if' : 'else if', condition), then),
          ]),
          ...(one.otherwise ? this.branch('else', one.otherwise) : []),
        ];
      case 'switch':
        return [...this.all([one.init]), after('switch', one.subject), ...nested(this.all(one.statements))];
      case 'loop': {
        const head = after(one.bodyFirst ? 'loop, then while' : 'loop while', one.condition);
        return [...this.all([one.init]), ...this.headed(one.step ? after(`${head}, next`, one.step) : head, one.body)];
      }
      case 'once':
        return this.headed('once', one.body);
      case 'each':
        return this.headed(after(`each ${this.declaration(one.element)} in`, one.range), one.body);
      case 'try':
        return [
          ...this.headed('try', one.body),
          ...one.handlers.flatMap(({ exception, body }) =>
            this.headed(exception ? `catch ${slotsText([exception])}` : 'catch', body),
          ),
        ];
      case 'case':
      case 'return':
        return [after(one.kind, one.value)];
      case 'goto':
      case 'label':
        return [`${one.kind} ${one.label}`];
      case 'break':
      case 'continue':
        return [one.kind];
    }
  }
}

export function printRoutine<L extends Language>(routine: Routine<L>, spelling: Spelling<L>): string {
  const printer = new Printer(spelling);
  const initialisers = routine.initialisers.map(({ name, init }) => spelling.name(name) + printer.initialiser(init));
  return [
    `routine(${routine.parameters.map(variableText).join(', ')})`,
    ...nested([...initialisers, ...printer.all(routine.statements)]),
  ].join('\n');
}
