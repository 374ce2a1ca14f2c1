import { withoutBom } from '../../../formats/bom.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { fileStream } from '../../interpreter/file-stream.ts';
import { unite } from '../../interpreter/folders.ts';
import { COSTS } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import { followText } from '../../interpreter/running.ts';
import { asLine, literal, unknown, type Value, withoutOrigins, withText } from '../../interpreter/value.ts';
import { UNKNOWN } from '../../paths/resolve.ts';
import { withHome } from '../../paths/tilde.ts';
import { readUnparsed } from '../unparsed.ts';
import { bind, type CommandElement, elementFrom, nativeArguments } from './binding.ts';
import { runNamed } from './commands.ts';
import { bounded, type Data, dataOf, gathered, NOTHING, opaque, possibleTexts, textData, textOf } from './data.ts';
import type { StatementRunner } from './evaluator.ts';
import { Evaluator } from './evaluator.ts';
import { Session } from './session.ts';
import { parsePowerShell } from './syntax/parser.ts';
import type { Argument, BlockParameter, Command, Expression, Pipeline, ScriptBlock, Statement } from './syntax/tree.ts';
import { withField } from './tables.ts';

/**
 * Reads PowerShell text as a new process would run it, and returns the folders that it may be in afterwards. `args`
 * start with the script's name.
 */
export function readPowerShell(
  analysis: Analysis,
  context: ProcessContext,
  text: Value,
  args: readonly Value[],
): readonly string[] {
  const session = new Session(analysis, context);
  const reader = new Reader(session);
  const script = reader.parse(text);
  reader.setParameters(script, args.slice(1).map(elementFrom));
  session.set('input', dataOf(context.stdin.read()));
  for (const statement of script.statements) {
    const output = reader.statement(statement);
    const lines = textOf(output, '\n');
    session.invocation().print(output.values.length > 0 ? asLine(lines) : lines);
  }
  // Text left open at the end may take in whatever is typed next.
  return script.statements.at(-1)?.type === 'error' ? unite(session.folders, [UNKNOWN]) : session.folders;
}

/** Runs statements, pipelines and commands. */
class Reader implements StatementRunner {
  private readonly activeFunctions = new Set<string>();
  private readonly evaluator: Evaluator;

  constructor(private readonly session: Session) {
    this.evaluator = new Evaluator(session, this);
  }

  parse(text: Value): ScriptBlock {
    const { analysis, depth } = this.session;
    analysis.step(depth);
    analysis.spend(text.text.length * COSTS.parsedCharacter);
    this.session.outerOrigins = withoutOrigins(text, 'document', 'decoded', 'file').origins;
    return parsePowerShell(withoutBom(text.text), (cost) => analysis.spend(cost));
  }

  text(text: Value): Data {
    const invocation = this.session.invocation();
    let output: Data | undefined;
    followText(invocation, text, (script, code) => {
      if (script === invocation) output = this.block(this.parse(code));
      else script.shell(code, { dialect: 'powershell' });
    });
    if (output) return output;
    if (text.text.trim() === '') return NOTHING;
    invocation.act('run.unknown');
    // Unknown text may change the folder.
    this.session.folders = [UNKNOWN];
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

  invoke(block: ScriptBlock, args: readonly Data[]): Data {
    return this.invokeBlock(
      block,
      args.map((data) => ({ data })),
      undefined,
      { sharesScope: false },
    );
  }

  method(target: Data, name: string, args: readonly Data[]): Data | undefined {
    const key = `${target.className}::${name}`;
    const overloads = this.session.methods.get(key);
    if (!overloads) return undefined;
    // Recursion is not followed.
    if (this.activeFunctions.has(key)) return opaque();
    this.activeFunctions.add(key);
    const outputs = this.session.inNewScope(() => {
      this.session.set('this', target);
      return overloads.map((block) => this.invoke(block, args));
    });
    this.activeFunctions.delete(key);
    return name === 'new' ? target : gathered(outputs);
  }

  private define(name: string, block: ScriptBlock): void {
    const { functions, methods } = this.session;
    if (name.includes('::')) methods.set(name, [...(methods.get(name) ?? []), block]);
    functions.set(name, block);
  }

  setParameters({ parameters }: ScriptBlock, given: readonly CommandElement[]): void {
    const lowerName = ({ name }: BlockParameter): string => name.toLowerCase();
    const bound = bind(given, {
      positional: parameters.filter(({ isSwitch }) => !isSwitch).map(lowerName),
      rest: 'args',
      switches: parameters.filter(({ isSwitch }) => isSwitch).map(lowerName),
    });
    this.session.set('args', parameters.length > 0 ? (bound.get('args') ?? NOTHING) : gathered(nativeArguments(given)));
    for (const { name, fallback, isSwitch } of parameters) {
      const unset = isSwitch ? textData('false') : opaque();
      this.session.set(name, bound.get(name.toLowerCase()) ?? (fallback ? this.evaluator.expression(fallback) : unset));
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
        this.define(node.name.toLowerCase(), node.block);
        return NOTHING;
      case 'error':
        session.cause = { ...session.cause, source: node.text };
        readUnparsed(session.invocation(), node.text, node.problem);
        return NOTHING;
    }
  }

  statements(nodes: readonly Statement[]): Data {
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
    const afterFirst = session.folders;
    for (const [operator, next] of rest) {
      if (operator === '&&') session.folders = session.foldersOnSuccess ?? session.folders;
      outputs.push(this.statement(next));
    }
    session.folders = unite(session.folders, afterFirst);
    return gathered(outputs);
  }

  private assign(target: Expression, operator: string, data: Data): void {
    const { session, evaluator } = this;
    switch (target.type) {
      case 'cast':
        this.assign(target.operand, operator, data);
        return;
      case 'variable': {
        const binaryOperator = operator.slice(0, -'='.length);
        const result = binaryOperator ? evaluator.operate(binaryOperator, session.get(target.name), data) : data;
        session.set(target.name, result);
        return;
      }
      case 'list':
        for (const [at, item] of target.items.entries()) {
          const value = data.values[at];
          this.assign(item, '=', value ? dataOf(value) : opaque(data));
        }
        return;
      case 'member':
      case 'index': {
        const key = evaluator.key(target.type === 'member' ? target.name : target.index);
        const owner = evaluator.expression(target.target);
        if (target.target.type === 'variable') session.set(target.target.name, withField(owner, key, data));
      }
    }
  }

  private pipeline({ stages, written }: Pipeline): Data {
    const { session } = this;
    const cause = { ...session.cause, source: written };
    let data: Data | undefined;
    for (const { source, redirects } of stages) {
      session.analysis.step(session.depth);
      session.cause = cause;
      data = source.type === 'command' ? this.command(source, data) : this.evaluator.expression(source);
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
    return this.evaluator.expression(target).values.map((value) => withText(value, withHome(value.text, home)));
  }

  private command({ elements: [first, ...rest], sharesScope }: Command, input: Data | undefined): Data {
    const { session } = this;
    const { cause } = session;
    const subject = first?.value ? this.evaluator.expression(first.value) : NOTHING;
    const given = rest.flatMap((element) => this.argument(element));
    session.cause = cause;
    if (subject.block) return this.invokeBlock(subject.block, given, input, { sharesScope });
    if (subject.className === 'scriptblock') return this.text(textOf(subject));

    const outputs = possibleTexts(subject).map((written) => {
      const alias = session.aliases.get(written.text.toLowerCase());
      const name = alias === undefined ? written : literal(alias);
      const key = name.text.toLowerCase();
      const block = session.functions.get(key);
      if (!block) return runNamed(session, this, { name, given, input });
      // Recursion is not followed.
      if (this.activeFunctions.has(key)) return opaque();
      this.activeFunctions.add(key);
      const output = this.invokeBlock(block, given, input, { sharesScope });
      this.activeFunctions.delete(key);
      return output;
    });
    return gathered(outputs);
  }

  private invokeBlock(
    block: ScriptBlock,
    given: readonly CommandElement[],
    input: Data | undefined,
    { sharesScope }: Pick<Command, 'sharesScope'>,
  ): Data {
    const run = (): Data => {
      this.setParameters(block, given);
      this.session.set('input', input ?? NOTHING);
      return this.block(block, input && { ...input, isChoice: true });
    };
    return sharesScope ? run() : this.session.inNewScope(run);
  }

  private argument({ parameter, value }: Argument): CommandElement[] {
    const data = value && this.evaluator.expression(value);
    if (value?.type !== 'variable' || !value.isSplat || !data) return [{ parameter, data }];
    if (data.fields) return [...data.fields].map(([name, field]) => ({ parameter: name, data: field }));
    return data.values.map(elementFrom);
  }
}
