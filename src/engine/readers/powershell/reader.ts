import { withoutBom } from '../../../formats/bom.ts';
import type { Analysis, ProcessContext } from '../../interpreter/analysis.ts';
import { fileStream } from '../../interpreter/file-stream.ts';
import { unite } from '../../interpreter/folders.ts';
import { followText } from '../../interpreter/running.ts';
import { concat, literal, originOf, unknown, type Value, withOrigin, withoutOrigins } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { withHome } from '../../paths/tilde.ts';
import { recover } from '../unparsed.ts';
import { bind, type Given, nativeArguments } from './binding.ts';
import { runNamed } from './commands.ts';
import {
  bounded,
  combined,
  type Data,
  dataOf,
  gathered,
  NOTHING,
  opaque,
  possibleTexts,
  textData,
  textOf,
} from './data.ts';
import { callMethod, readProperty } from './dotnet.ts';
import { applyCast, applyOperator } from './operators.ts';
import { type Runner, Session } from './session.ts';
import { parsePowerShell } from './syntax/parser.ts';
import type { Argument, Command, Expression, Pipeline, ScriptBlock, Statement } from './syntax/tree.ts';

/** Reads PowerShell text as a new process would run it. `args` start with the script's name. */
export function readPowerShell(analysis: Analysis, context: ProcessContext, text: Value, args: readonly Value[]): void {
  const session = new Session(analysis, context);
  const reader = new Reader(session);
  const script = reader.parse(text);
  reader.setParameters(script, args.slice(1).map(givenFrom));
  session.set('input', dataOf(context.stdin.read()));
  for (const statement of script.statements) {
    const output = reader.statement(statement);
    session.invocation().print(concat([textOf(output, '\n'), literal(output.values.length > 0 ? '\n' : '')]));
  }
}

function givenFrom(arg: Value): Given {
  return /^-[a-z]\w*$/i.test(arg.text) ? { parameter: arg.text.slice(1) } : { data: dataOf(arg) };
}

class Reader implements Runner {
  private readonly activeFunctions = new Set<string>();

  constructor(private readonly session: Session) {}

  parse(text: Value): ScriptBlock {
    const { analysis, depth } = this.session;
    analysis.step(depth);
    analysis.spend(text.text.length * 4);
    this.session.holeOrigins = withoutOrigins(text, 'document', 'decoded', 'file').origins;
    return parsePowerShell(withoutBom(text.text), (characters) => analysis.spend(characters));
  }

  text(text: Value): Data {
    const invocation = this.session.invocation();
    let output: Data | undefined;
    followText(invocation, text, (script, code) => {
      if (script === invocation) output = this.block(this.parse(code));
      else script.shell(code, { dialect: 'powershell' });
    });
    if (output || text.text.trim() === '') return output ?? NOTHING;
    invocation.act('run.unknown');
    this.session.folders = [unknown().text];
    return opaque();
  }

  block({ statements }: ScriptBlock, item?: Data): Data {
    const { session } = this;
    const outer = session.get('_');
    if (item) session.set('_', item);
    session.depth++;
    const output = this.statements(statements);
    session.depth--;
    if (item) session.set('_', outer);
    return output;
  }

  setParameters({ parameters }: ScriptBlock, given: readonly Given[]): void {
    const namesOf = (isSwitch: boolean): string =>
      parameters.flatMap((each) => (each.isSwitch === isSwitch ? each.name.toLowerCase() : [])).join(' ');
    const bound = bind(given, { positional: `${namesOf(false)} args...`, switches: namesOf(true) });
    this.session.set('args', parameters.length > 0 ? (bound.get('args') ?? NOTHING) : gathered(nativeArguments(given)));
    for (const { name, fallback, isSwitch } of parameters) {
      const unset = isSwitch ? textData('false') : opaque();
      this.session.set(name, bound.get(name.toLowerCase()) ?? (fallback ? this.expression(fallback) : unset));
    }
  }

  statement(node: Statement): Data {
    const { session } = this;
    session.analysis.step(session.depth);
    switch (node.type) {
      case 'pipeline':
        return this.pipeline(node);
      case 'sequence':
        return this.statements(node.statements);
      case 'chain':
        return this.chain(node);
      case 'assignment':
        this.assign(node.target, node.operator, this.statement(node.value));
        return NOTHING;
      case 'branches': {
        this.statements(node.heads);
        const bodies = node.isComplete ? node.bodies : [...node.bodies, []];
        return session.inBranches(bodies.map((body) => () => this.statements(body)));
      }
      case 'foreach': {
        const source = this.statement(node.source);
        const items = bounded(source.values.length > 0 ? source.values : [unknown()]);
        return gathered(
          items.map((item) => this.withVariable(node.variable, { ...source, values: [item] }, node.body)),
        );
      }
      case 'function':
        session.functions.set(node.name.toLowerCase(), node.block);
        return NOTHING;
      case 'error':
        session.cause = { ...session.cause, source: node.text };
        recover(session.invocation(), node.text, node.problem);
        return NOTHING;
    }
  }

  private statements(nodes: readonly Statement[]): Data {
    return gathered(nodes.map((node) => this.statement(node)));
  }

  private withVariable(name: string, data: Data, body: readonly Statement[]): Data {
    this.session.set(name, data);
    return this.statements(body);
  }

  private chain({ first, rest }: Extract<Statement, { type: 'chain' }>): Data {
    const { session } = this;
    session.foldersOnSuccess = undefined;
    const outputs = [this.statement(first)];
    const either = session.folders;
    for (const [operator, next] of rest) {
      if (operator === '&&') session.folders = session.foldersOnSuccess ?? session.folders;
      outputs.push(this.statement(next));
    }
    session.folders = unite(session.folders, either);
    return gathered(outputs);
  }

  private assign(target: Expression, operator: string, value: Data): void {
    const { session } = this;
    if (target.type === 'cast') this.assign(target.operand, operator, value);
    else if (target.type === 'variable')
      session.set(
        target.name,
        operator === '=' ? value : this.operate(operator.slice(0, -1), session.get(target.name), value),
      );
    else if (target.type === 'list')
      for (const [at, item] of target.items.entries())
        this.assign(item, '=', dataOf(value.values[at] ?? textOf(opaque(value))));
    else if (target.type === 'member' || target.type === 'index') {
      const key = textOf(this.expression(target.type === 'member' ? target.name : target.index)).text.toLowerCase();
      const owner = this.expression(target.target);
      // The object may be written out later, as settings are, so what was set in it is kept with it.
      const changed = withOrigin(textOf(opaque(owner, value)), {
        kind: 'edit-script',
        name: `${key}=${textOf(value).text}`,
      });
      const fields = new Map([...(owner.fields ?? [])].slice(-100)).set(key, value);
      if (target.target.type === 'variable') session.set(target.target.name, { ...owner, values: [changed], fields });
    }
  }

  private pipeline({ stages, written }: Pipeline): Data {
    const { session } = this;
    const cause = { ...session.cause, source: written };
    let data: Data | undefined;
    for (const { source, redirects } of stages) {
      session.analysis.step(session.depth);
      session.cause = cause;
      data = source.type === 'command' ? this.command(source, data) : this.expression(source);
      session.cause = cause;
      for (const { target, appends, takesOutput } of redirects) {
        const stream = fileStream(session.invocation(), this.pathsOf(target), appends ? 'append' : 'replace');
        if (!takesOutput) continue;
        stream.write(textOf(data, '\n'), cause);
        data = NOTHING;
      }
    }
    return data ?? NOTHING;
  }

  private pathsOf(target: Expression): Value[] {
    const { home } = this.session.analysis.machine;
    return this.expression(target).values.map((value) => ({ ...value, text: withHome(value.text, home) }));
  }

  private command({ elements: [first, ...rest], operator }: Command, input: Data | undefined): Data {
    const { session } = this;
    const { cause } = session;
    const subject = first?.value ? this.expression(first.value) : NOTHING;
    const given = rest.flatMap((element) => this.argument(element));
    session.cause = cause;
    if (subject.block) return this.callBlock(subject.block, given, input, operator === '.');
    if (subject.className === 'scriptblock') return this.text(textOf(subject));

    const outputs = possibleTexts(subject).map((written) => {
      const alias = session.aliases.get(written.text.toLowerCase());
      const name = alias === undefined ? written : literal(alias);
      const key = name.text.toLowerCase();
      const block = session.functions.get(key);
      if (!block) return runNamed(session, this, name, given, input);
      if (this.activeFunctions.has(key)) return opaque();
      this.activeFunctions.add(key);
      const output = this.callBlock(block, given, input, operator === '.');
      this.activeFunctions.delete(key);
      return output;
    });
    return gathered(outputs);
  }

  private callBlock(block: ScriptBlock, given: readonly Given[], input: Data | undefined, sharesScope: boolean): Data {
    const run = (): Data => {
      this.setParameters(block, given);
      this.session.set('input', input ?? NOTHING);
      return this.block(block, input && { ...input, isChoice: true });
    };
    return sharesScope ? run() : this.session.inNewScope(run);
  }

  private argument({ parameter, value }: Argument): Given[] {
    const data = value && this.expression(value);
    if (value?.type !== 'variable' || !value.isSplat || !data) return [{ parameter, data }];
    if (data.fields) return [...data.fields].map(([name, field]) => ({ parameter: name, data: field }));
    return data.values.map(givenFrom);
  }

  private expression(node: Expression): Data {
    const { session } = this;
    session.analysis.spend(200);
    switch (node.type) {
      case 'text':
        return this.counted(
          combined(
            node.parts.map((part) => (typeof part === 'string' ? this.plain(part) : this.expression(part))),
            concat,
          ),
        );
      case 'variable':
        return session.get(node.name);
      case 'list':
        return { values: node.items.flatMap((item) => this.counted(this.expression(item)).values) };
      case 'table': {
        const entries = node.entries.map(
          ([key, value]) => [textOf(this.expression(key)).text.toLowerCase(), this.statement(value)] as const,
        );
        const script = entries.map(([key, data]) => `${key}=${textOf(data).text.slice(0, 100)}`).join(' ');
        return {
          values: [
            withOrigin(textOf(opaque(...entries.slice(0, 1000).map(([, data]) => data))), {
              kind: 'edit-script',
              name: script,
            }),
          ],
          fields: new Map(entries),
        };
      }
      case 'block':
        return { values: [literal(node.text)], block: node };
      case 'group':
        return { ...this.statements(node.statements), isList: node.isList };
      case 'class':
        return { ...opaque(), className: node.name };
      case 'cast':
        return applyCast(node.name, this.expression(node.operand));
      case 'unary': {
        const operand = this.expression(node.operand);
        if (node.operator === '-join') return dataOf(textOf(operand, ''));
        return node.operator === ',' ? operand : opaque();
      }
      case 'operation':
        return node.rest.reduce(
          (left, [operator, right]) => this.operate(operator, left, this.expression(right)),
          this.expression(node.first),
        );
      case 'member': {
        const target = this.expression(node.target);
        const name = textOf(this.expression(node.name)).text.toLowerCase();
        return node.args
          ? this.counted(
              callMethod(
                session,
                this,
                target,
                name,
                node.args.map((arg) => this.expression(arg)),
              ),
            )
          : readProperty(target, name);
      }
      case 'index':
        return elementOf(this.expression(node.target), textOf(this.expression(node.index)).text);
    }
  }

  private operate(operator: string, left: Data, right: Data): Data {
    return this.counted(applyOperator(operator, left, right));
  }

  private counted(data: Data): Data {
    this.session.analysis.spend(data.values.reduce((sum, { text }) => sum + text.length + 20, 0));
    return data;
  }

  private plain(text: string): Data {
    return dataOf({ text, origins: text.includes(UNKNOWN) ? this.session.holeOrigins : [] });
  }
}

function elementOf(list: Data, index: string): Data {
  const field = list.fields?.get(index.toLowerCase());
  if (field) return field;
  const isWorkedOut = /^-?\d+$/.test(index) && list.values.length > 1 && !list.isChoice;
  if (isWorkedOut) return dataOf(list.values.at(Number(index)) ?? unknown());
  const isOneText = list.values.length === 1 && !originOf(textOf(list), 'listing') && index !== '0';
  return isOneText ? opaque(list) : { ...list, isChoice: true };
}
