import { condition, expression, INTEGER_TYPES, positive, recent, simple } from './expressions';
import { addVariable, block, innerScope, type Node, type Scope } from './program';

export function launch(scope: Scope): string {
  const { random } = scope;
  const size = () => expression(scope, random.between(0, 2));
  const shape = () => (random.chance(20) ? `dim3(${size()}, ${size()})` : size());
  return `probe<<<${shape()}, ${shape()}${random.chance(30) ? `, ${size()}` : ''}>>>();`;
}

export function assignment(scope: Scope): string {
  const { random, variables } = scope;
  if (variables.length === 0) return launch(scope);
  const { text } = recent(scope, variables);
  return random.weighted([
    [4, () => `${text} = ${expression(scope)};`],
    [3, () => `${text} ${random.pick(['+=', '-=', '^=', '|=', '&='])} ${expression(scope, 1)};`],
    [2, () => `${text} ${random.pick(['*=', '/=', '%=', '>>=', '<<='])} ${random.between(1, 4)};`],
    [1, () => random.pick([`${text}++;`, `--${text};`])],
    [1, () => `${text} *= ${random.pick(['0.5', '0.75f'])};`],
  ]);
}

function scalar(scope: Scope): Node[] {
  const [name, type] = [scope.fresh('v'), scope.random.pick(INTEGER_TYPES)];
  if (scope.random.chance(30)) {
    const line = `const ${scope.random.pick([type, 'auto'])} ${name} = ${expression(scope)};`;
    scope.values.push(() => name);
    return [line];
  }
  const line = `${type} ${name} = ${positive(scope)};`;
  addVariable(scope, name, type);
  return [line];
}

function array(scope: Scope): Node[] {
  const { random } = scope;
  const [name, type] = [scope.fresh('a'), random.pick(INTEGER_TYPES)];
  const items = random.several(2, 4, () => `(${type})(${positive(scope)})`);
  const indices = [String(random.between(0, items.length - 1)), `(unsigned)${expression(scope, 1)} % ${items.length}`];
  for (const index of indices) addVariable(scope, `${name}[${index}]`, type);
  const declaration = `${type} ${name}[] = {${items.join(', ')}};`;
  if (scope.depth <= 0 || random.chance(60)) return [declaration];

  const item = scope.fresh('e');
  const inner = innerScope(scope, { exits: [...scope.exits, 'break;', 'continue;'] });
  addVariable(inner, item, type);
  return [declaration, block(`for (${type} ${random.pick(['', '&'])}${item} : ${name}) `, statements(inner))];
}

function shapeVariable(scope: Scope): Node[] {
  const name = scope.fresh('d');
  const line = `dim3 ${name}(${scope.random.several(1, 3, () => positive(scope)).join(', ')});`;
  addVariable(scope, `${name}.${scope.random.pick(['x', 'y', 'z'])}`, 'unsigned');
  scope.actions.push((here) => `probe<<<${simple(here)}, ${name}>>>();`);
  return [line];
}

function alias(scope: Scope): Node[] {
  const { random, variables } = scope;
  if (variables.length === 0) return scalar(scope);
  const { text, type } = recent(scope, variables);
  const other = random.pick(variables.filter((variable) => variable.type === type)).text;
  const name = scope.fresh('p');
  if (random.chance(40)) {
    addVariable(scope, name, type);
    return [`${type} &${name} = ${text};`];
  }
  const target = random.chance(40) ? `${condition(scope)} ? &${text} : &${other}` : `&${text}`;
  addVariable(scope, `(*${name})`, type);
  scope.actions.push(() => `${name} = &${other};`);
  return [`${type} *${name} = ${target};`];
}

function lambda(scope: Scope): Node[] {
  const [name, parameter] = [scope.fresh('l'), scope.fresh('x')];
  const byReference = scope.random.chance(60);
  // A copy of an earlier lambda may be stale or const, so those are left out.
  const inner = innerScope(scope, { exits: ['return;'], ...(!byReference && { actions: [] }) });
  inner.values.push(() => parameter);
  const head = `auto ${name} = [${byReference ? '&' : '='}](${scope.random.pick(INTEGER_TYPES)} ${parameter}) `;
  const node = block(byReference ? head : `${head}mutable `, statements(inner), '};');
  scope.actions.push((here) => `${name}(${expression(here, 1)});`);
  return [node, assignment(scope), `${name}(${expression(scope, 1)});`];
}

function branch(scope: Scope): Node[] {
  const arm = (head: string) => block(head, statements(innerScope(scope)));
  const arms = scope.random.several(1, 2, (index) => arm(`${index > 0 ? 'else ' : ''}if (${condition(scope)}) `));
  return scope.random.chance(50) ? [...arms, arm('else ')] : arms;
}

function dispatch(scope: Scope): Node[] {
  const { random, inputs } = scope;
  const labels = [...random.several(1, 3, (index) => `case ${index}: `), ...(random.chance(60) ? ['default: '] : [])];
  const arms = labels.map((label) => {
    const body = statements(innerScope(scope, { exits: [...scope.exits, 'break;'] }));
    return block(label, random.chance(75) ? [...body, 'break;'] : body);
  });
  const subject = inputs.length > 0 && random.chance(50) ? random.pick(inputs) : `${expression(scope, 1)} % 4`;
  return [block(`switch (${subject}) `, arms)];
}

/** The counter is never assigned in the body, so every loop ends. */
function loop(scope: Scope): Node[] {
  const { random } = scope;
  const counter = scope.fresh('i');
  const bound = random.weighted([
    [5, () => String(random.between(0, 4))],
    [4, () => `(int)(${random.pick([...scope.inputs, expression(scope, 1)])} % 5)`],
    [scope.depth === 1 ? 1 : 0, () => '300'],
  ]);
  const inner = innerScope(scope, { exits: [...scope.exits, 'break;', 'continue;'] });
  inner.values.push(() => counter);
  const body = statements(inner);
  return random.pick([
    [block(`for (int ${counter} = 0; ${counter} < ${bound}; ++${counter}) `, body)],
    [block(`for (unsigned ${counter} = 1; ${counter} <= 8; ${counter} *= 2) `, body)],
    [`int ${counter} = 1;`, block(`while (${counter}++ <= ${bound}) `, body)],
    [`int ${counter} = 1;`, block('do ', body, `} while (++${counter} < ${bound});`)],
  ]);
}

function handler(scope: Scope): Node[] {
  const body = statements(innerScope(scope, { exits: [...scope.exits, 'throw 1;', 'throw 1;'] }));
  return [block('try ', body), block('catch (...) ', statements(innerScope(scope)))];
}

/** Calls of functions whose bodies only the compiler sees. */
function unseenCall(scope: Scope): Node[] {
  const integers = scope.variables.filter((variable) => variable.type === 'int');
  if (integers.length === 0) return ['unseen_step();'];
  const { text } = recent(scope, integers);
  return [scope.random.pick([`unseen_write(${text});`, `unseen_store(&${text});`, `${text} = unseen_read(${text});`])];
}

export function statements(scope: Scope, least = 1, most = 3): Node[] {
  const { random, actions, exits } = scope;
  const nested = (weight: number) => (scope.depth > 0 ? weight : 0);
  const statement = () =>
    random.weighted<Node[]>([
      [7, () => [launch(scope)]],
      [8, () => [assignment(scope)]],
      [3, () => scalar(scope)],
      [1, () => array(scope)],
      [1, () => shapeVariable(scope)],
      [2, () => alias(scope)],
      [1, () => unseenCall(scope)],
      [actions.length > 0 ? 5 : 0, () => [recent(scope, actions)(scope)]],
      [exits.length > 0 ? 2 : 0, () => [`if (${condition(scope)}) ${recent(scope, exits)}`]],
      [nested(4), () => branch(scope)],
      [nested(2), () => dispatch(scope)],
      [nested(3), () => loop(scope)],
      [nested(1), () => lambda(scope)],
      [nested(1), () => handler(scope)],
    ]);
  return random.several(least, most, statement).flat();
}
