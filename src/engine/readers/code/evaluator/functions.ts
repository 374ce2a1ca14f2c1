import { COSTS, LimitReached } from '../../../interpreter/limits.ts';
import { unknown } from '../../../interpreter/value.ts';
import { anyOf } from '../alternatives.ts';
import { callValue } from '../calls.ts';
import type { CodeEnvironment } from '../code-environment.ts';
import type { CodeValue, LocalFunction } from '../code-value.ts';
import { listOf, madeFrom, NOTHING, OPAQUE, objectOf } from '../code-value.ts';
import { guardOf } from '../syntax/guards.ts';
import type { Entry, Node, NodeOf } from '../syntax/tree.ts';
import { Scope, type Slots } from './scope.ts';

/** What the functions need of the evaluator. */
export interface Evaluation {
  readonly environment: CodeEnvironment;
  /** False once so much has been evaluated that nothing should be repeated without need. */
  readonly canRepeat: boolean;
  readonly depth: number;
  evaluate(node: Node, scope: Scope): CodeValue;
  /** Gives a parameter its argument, or else its default. */
  bind(parameter: Entry, given: CodeValue | undefined, scope: Scope): void;
}

/** What is known of one function in the source, from all its calls so far. */
interface Summary {
  /** The results, by a digest of the arguments. */
  readonly results: Map<string, CodeValue>;
  /** It has called something that deals with files, processes or the network. */
  acts: boolean;
  /** How many of its calls have not returned yet. */
  running: number;
}

/** A call is not followed from deeper inside the tree and other calls than this. */
const MAX_CALL_DEPTH = 400;
const DIGEST_DEPTH = 2;

/** The functions and classes that the code defines. */
export class LocalFunctions {
  private readonly summaries = new Map<Node, Summary>();
  /** One way to run each function, for those that nothing is seen to call. */
  private readonly defined: { readonly summary: Summary; readonly run: () => void }[] = [];
  /** The class whose body each scope is, once it is complete. */
  private readonly classes = new Map<Scope, { readonly made: CodeValue; readonly base: CodeValue }>();
  private returned: CodeValue[] = [];

  constructor(private readonly evaluation: Evaluation) {}

  define(node: NodeOf<'function'>, scope: Scope): CodeValue {
    const known = this.summaries.get(node);
    const summary = known ?? { results: new Map(), acts: false, running: 0 };
    const local: LocalFunction = {
      calls: 0,
      selects: guardOf(node.body)?.pattern,
      parameters: node.parameters.map(({ value }) => (value.kind === 'name' ? value.name : 'pattern')),
      run: (args, self) => {
        local.calls++;
        return this.call(node, summary, scope, args, self);
      },
    };
    if (!known) {
      this.summaries.set(node, summary);
      const args = listOf(node.parameters.filter(({ fallback }) => !fallback).map(() => OPAQUE));
      const given = node.self === 'first-parameter' ? listOf(args.items?.slice(1) ?? []) : args;
      this.defined.push({ summary, run: () => local.run(given, this.instanceOf(this.classes.get(scope)?.made)) });
    }
    return { value: unknown(), local };
  }

  defineClass({ name, bases, body }: NodeOf<'class'>, outer: Scope): CodeValue {
    const { evaluation } = this;
    const inherited = bases.map((base) => evaluation.evaluate(base, outer));
    const scope = new Scope('class', outer);
    evaluation.evaluate(body, scope);
    const fields = new Map([...inherited.flatMap((base) => [...(base.fields ?? [])]), ...scope.variables]);
    evaluation.environment.spend(fields.size * COSTS.codeListMember);
    const local: LocalFunction = {
      calls: 0,
      // With an object given, this is a subclass's call of `super(…)`.
      run: (args, given) => {
        const self = given?.isInstance && given.name === 'super' ? given : this.instanceOf(made);
        const initialiser = fields.get('__init__') ?? fields.get('constructor');
        if (initialiser) callValue(evaluation.environment, { ...initialiser, receiver: self }, args);
        return self;
      },
    };
    const made: CodeValue = { value: unknown(), name, fields, local };
    this.classes.set(scope, { made, base: inherited[0] ?? OPAQUE });
    return made;
  }

  noteReturn(value: CodeValue): void {
    this.returned.push(value);
  }

  /** A framework or an importer may call what the code itself does not, with arguments that we cannot know. */
  runUncalled(): void {
    const { environment } = this.evaluation;
    for (const { summary, run } of this.defined) if (summary.results.size === 0) environment.speculating(run);
  }

  private instanceOf(made: CodeValue | undefined): CodeValue {
    if (!made) return OPAQUE;
    this.evaluation.environment.spend((made.fields?.size ?? 0) * COSTS.codeListMember);
    return { value: unknown(), name: `${made.name}()`, fields: new Map(made.fields), isInstance: true };
  }

  private call(node: NodeOf<'function'>, summary: Summary, outer: Scope, args: CodeValue, self?: CodeValue): CodeValue {
    const { environment, canRepeat, depth } = this.evaluation;
    const digest = digestOf(environment, args, DIGEST_DEPTH) + digestOf(environment, self ?? OPAQUE, 0);
    environment.spend(COSTS.codeCall);
    if (depth > MAX_CALL_DEPTH && !environment.isProgramFile) throw new LimitReached('its calls nest too deeply');

    const earlier = summary.results.get(digest);
    const mayMatter = summary.acts || args.value.origins.some(({ kind }) => kind !== 'file');
    const isNeeded = canRepeat || summary.results.size === 0 || (mayMatter && !earlier);
    // One level of recursion shows what a walk of a tree does.
    const mayEnter = summary.running <= (canRepeat ? 1 : 0) && depth <= MAX_CALL_DEPTH;
    if (!isNeeded || !mayEnter) {
      if (summary.acts) environment.actingCalls++;
      return earlier ?? madeFrom(args);
    }

    const { actingCalls } = environment;
    summary.running++;
    const result = this.run(node, outer, args, self);
    summary.running--;
    summary.acts ||= environment.actingCalls > actingCalls;
    summary.results.set(digest, result);
    return result;
  }

  private run(node: NodeOf<'function'>, outer: Scope, args: CodeValue, self = OPAQUE): CodeValue {
    // A method does not see the other members of its class as variables.
    const scope = new Scope('function', outer.kind === 'class' ? outer.parent : outer);
    const base = this.classes.get(outer)?.base;
    if (base) scope.variables.set('super', this.superOf(base, self));
    if (node.self === 'this') scope.variables.set('this', self).set('arguments', args);
    // `Class.method(object)` passes the object itself, unless the method wants the class.
    const isUnbound = self.local !== undefined && args.items?.[0]?.isInstance === true;
    const items = node.self === 'first-parameter' && !isUnbound ? [self, ...(args.items ?? [])] : (args.items ?? []);
    this.bindAll(node.parameters, items, new Map(args.fields), scope);

    const outerReturned = this.returned;
    this.returned = [];
    this.evaluation.evaluate(node.body, scope);
    const result = anyOf(this.returned);
    this.returned = outerReturned;
    return result;
  }

  private bindAll(parameters: readonly Entry[], items: readonly CodeValue[], named: Slots, scope: Scope): void {
    let next = 0;
    for (const parameter of parameters) {
      const name = parameter.value.kind === 'name' ? parameter.value.name : '';
      let given = named.get(name);
      named.delete(name);
      if (parameter.spreads === 'fields') given = objectOf(named);
      else if (parameter.spreads === 'items') {
        given = listOf(items.slice(next));
        next = items.length;
      } else given ??= items[next++];
      this.evaluation.bind(parameter, given, scope);
    }
  }

  /** The base class's methods, acting on the same object. Python calls `super` to get them. */
  private superOf(base: CodeValue, self: CodeValue): CodeValue {
    const { environment } = this.evaluation;
    const methods: CodeValue = { ...base, local: undefined, actsOn: self };
    const run = (args: CodeValue): CodeValue =>
      environment.language === 'python' ? methods : (base.local?.run(args, { ...self, name: 'super' }) ?? NOTHING);
    return { ...methods, local: { calls: 0, run } };
  }
}

/** Text that differs where two values differ in a way that could change what a function does with them. */
function digestOf(environment: CodeEnvironment, subject: CodeValue, depth: number): string {
  const { value, name = '', items, fields, possibilities } = subject;
  const own = `${value.text}|${name.includes('(') ? '' : name}|${value.origins.map(({ kind }) => kind).join()};`;
  environment.spend(own.length);
  if (depth === 0 || subject.isInstance || subject.local) return own;
  if (possibilities) return possibilities.map((each) => digestOf(environment, each, depth - 1)).join('');
  const members = [...(items ?? []), ...(fields?.values() ?? [])];
  return own + members.map((each) => digestOf(environment, each, depth - 1)).join('');
}
