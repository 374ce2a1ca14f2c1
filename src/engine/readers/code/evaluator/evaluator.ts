import { COSTS } from '../../../interpreter/limits.ts';
import { derivedFrom, literal, originOf, unknown, withOrigin } from '../../../interpreter/value.ts';
import { isKnown } from '../../../paths/resolve.ts';
import { across, anyOf, elementsOf, possibilitiesOf } from '../alternatives.ts';
import { unreachedIn } from '../branches/unreached.ts';
import { callValue } from '../calls.ts';
import type { CodeEnvironment, Control } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  boundedList,
  constantOf,
  fromValue,
  isNothing,
  listOf,
  madeFrom,
  NOTHING,
  OPAQUE,
  objectOf,
  TEMPLATE_TEXTS,
} from '../code-value.ts';
import { changedBy } from '../functions/collections.ts';
import { fieldValues } from '../settings.ts';
import type { Entry, Node, NodeOf, Reach } from '../syntax/tree.ts';
import { type Evaluation, LocalFunctions } from './functions.ts';
import { joinTexts, operate } from './operators.ts';
import { Memory, Scope, type Slots } from './scope.ts';

/** After this much work, a loop's body runs once for all its members, and a function runs again only if it matters. */
const REPEATED_WORK = 400_000;

const MAX_GUESS_LENGTH = 1000;
/** This many nodes inside one another count as one level against the limit on nesting. */
const NODES_PER_LEVEL = 5;

/** Runs a program in the abstract: every branch is taken, and a variable holds all that it may be. */
export class Evaluator implements Evaluation, Control {
  depth = 0;
  /** How many texts are running inside one another, through `eval`. */
  private textDepth = 0;
  private readonly functions = new LocalFunctions(this);
  private readonly memory = new Memory((assignments) => this.environment.spend(assignments * COSTS.codeNode));
  /** The scope of the latest call, in which `eval` runs its text. */
  private callingScope = new Scope('function');
  private unreached: ReadonlySet<Node> = new Set();

  constructor(
    readonly environment: CodeEnvironment,
    private readonly translate: (code: string) => Node,
  ) {}

  get canRepeat(): boolean {
    return this.environment.spent < REPEATED_WORK;
  }

  runProgram(code: string): void {
    this.runWhole(code, { isImported: false });
    this.functions.runUncalled();
  }

  /** Runs a module's top level, and returns what it offers to the code that imports it. */
  runModule(code: string): CodeValue {
    const { variables } = this.callingScope;
    const exports = objectOf(new Map());
    const module = objectOf(new Map([['exports', exports]]));
    if (this.environment.language === 'javascript') variables.set('module', module).set('exports', exports);
    this.runWhole(code, { isImported: true });
    const offered = module.fields?.get('exports') ?? exports;
    return { ...offered, fields: new Map([...variables, ...(offered.fields ?? [])]) };
  }

  private runWhole(code: string, how: { isImported: boolean }): void {
    this.environment.invocation.analysis.step(0);
    const root = this.translate(code);
    this.unreached = unreachedIn(root, this.environment, how);
    this.evaluate(root, this.callingScope);
  }

  runText(code: string): CodeValue {
    this.environment.invocation.analysis.step(this.textDepth + this.depth / NODES_PER_LEVEL);
    this.textDepth++;
    const result = this.evaluate(this.translate(code), this.callingScope);
    this.textDepth--;
    return result;
  }

  perhaps(run: () => CodeValue): CodeValue {
    return this.memory.branch([run, () => NOTHING]);
  }

  forEach(source: CodeValue, run: (element: CodeValue) => CodeValue): CodeValue {
    const elements = elementsOf(source);
    this.environment.spend(elements.length * COSTS.codeListMember);
    // The list may have been filled in a way that was not followed.
    if (elements.length === 0) {
      this.environment.speculating(() => this.perhaps(() => run(madeFrom(source))));
      return listOf([]);
    }
    const results: CodeValue[] = [];
    const runOn = (element: CodeValue): CodeValue => (source.items ? run(element) : this.perhaps(() => run(element)));
    for (const [index, element] of elements.entries()) {
      const isLast = !this.canRepeat;
      results.push(runOn(isLast ? anyOf(elements.slice(index)) : element));
      if (isLast) break;
    }
    return listOf(results.filter((result) => !isNothing(result)));
  }

  evaluate(node: Node, scope: Scope): CodeValue {
    if (node.kind === 'unknown') return OPAQUE;
    if (this.unreached.has(node)) return NOTHING;
    this.environment.spend(COSTS.codeNode);
    this.depth++;
    const result = this.valueOf(node, scope);
    this.depth--;
    return result;
  }

  bind({ value: target, fallback }: Entry, given: CodeValue | undefined, scope: Scope, reach: Reach = 'block'): void {
    const isMissing = given === undefined || isNothing(given);
    this.assign(target, isMissing && fallback ? this.evaluate(fallback, scope) : (given ?? NOTHING), scope, reach);
  }

  private valueOf(node: Node, scope: Scope): CodeValue {
    const { environment } = this;
    switch (node.kind) {
      case 'unknown':
        return OPAQUE;
      case 'text':
        return this.text(node.text);
      case 'constant':
        return constantOf(node.constant);
      case 'name':
        return isKnown(node.name) ? (scope.lookUp(node.name) ?? environment.global(node.name)) : this.text(node.name);
      case 'module':
        return across([this.evaluate(node.name, scope)], ([name]) => environment.module(name));
      case 'open-module':
        environment.open(node.name);
        return NOTHING;
      case 'outer-names':
        for (const name of node.names) scope.outerNames.add(name);
        return NOTHING;
      case 'template':
        return joinTexts(environment, this.all(node.parts, scope));
      case 'member':
        return this.member(this.evaluate(node.owner, scope), this.evaluate(node.key, scope));
      case 'call':
        return this.call(node, scope);
      case 'list':
      case 'object':
        return this.collect(node.entries, scope, node.kind);
      case 'operation':
        return across(this.all([node.left, node.right], scope), ([left = OPAQUE, right = OPAQUE]) =>
          operate(environment, node.operator, left, right),
        );
      case 'assign': {
        const value = this.withoutLongGuesses(this.evaluate(node.value, scope));
        this.assign(node.target, value, scope, node.reach);
        return value;
      }
      case 'sequence':
        return this.all(node.steps, node.hasScope ? new Scope('block', scope) : scope).at(-1) ?? NOTHING;
      case 'branches':
        return this.memory.branch(node.options.map((option) => () => this.evaluate(option, scope)));
      case 'loop':
        return this.forEach(this.evaluate(node.source, scope), (element) => {
          this.assign(node.target, element, scope, node.reach);
          return this.evaluate(node.body, scope);
        });
      case 'function':
        return this.functions.define(node, scope);
      case 'class':
        return this.functions.defineClass(node, scope);
      case 'return':
        this.functions.noteReturn(this.evaluate(node.value, scope));
        return NOTHING;
    }
  }

  /** A program that builds text in loops and branches would otherwise soon run into the limit. */
  private withoutLongGuesses(subject: CodeValue): CodeValue {
    const isLong = subject.possibilities?.some(({ value }) => value.text.length > MAX_GUESS_LENGTH);
    return isLong && this.environment.isProgramFile ? madeFrom(subject) : subject;
  }

  private all(nodes: readonly Node[], scope: Scope): CodeValue[] {
    return nodes.map((node) => this.evaluate(node, scope));
  }

  /** An unknown part came from the shell, and holds whatever the shell put into the code. */
  private text(text: string): CodeValue {
    const secret = !isKnown(text) && originOf(this.environment.code, 'key', 'config', 'token', 'environment');
    return fromValue(secret ? withOrigin(literal(text), secret) : literal(text));
  }

  private member(owners: CodeValue, keys: CodeValue): CodeValue {
    return across([owners, keys], ([owner = OPAQUE, key = OPAQUE]) => {
      this.environment.spend(key.value.text.length);
      const members = isKnown(key.value.text) || owner.isInstance ? [] : (owner.items ?? fieldValues(owner));
      if (members.length > 0) {
        this.environment.spend(members.length * COSTS.codeListMember);
        return anyOf(members);
      }
      const found = this.environment.element(owner, key);
      return across([found], ([each = OPAQUE]) => (each.local ? { ...each, receiver: owner.actsOn ?? owner } : each));
    });
  }

  private call({ callee, args: entries, isTagged }: NodeOf<'call'>, scope: Scope): CodeValue {
    const owner = callee.kind === 'member' ? this.evaluate(callee.owner, scope) : undefined;
    const key = callee.kind === 'member' ? this.evaluate(callee.key, scope) : OPAQUE;
    const called = owner ? this.member(owner, key) : this.evaluate(callee, scope);
    let args = this.collect(entries, scope, 'list');
    if (isTagged)
      args = listOf((args.items ?? []).map((arg, at) => (at === 0 ? { ...arg, name: TEMPLATE_TEXTS } : arg)));

    if (owner && callee.kind === 'member' && !called.local) {
      const changed = changedBy(this.environment, key.value.text, owner, args);
      if (changed && isPlace(callee.owner)) this.assign(callee.owner, changed, scope, 'declared');
    }
    this.callingScope = scope;
    return callValue(this.environment, called, args);
  }

  /** A list, an object, or the arguments of a call, which may be both. */
  private collect(entries: readonly Entry[], scope: Scope, kind: 'list' | 'object'): CodeValue {
    let items: CodeValue[] = [];
    const fields: Slots = new Map();
    for (const { key, value: node, spreads } of entries) {
      const name = key && this.evaluate(key, scope).value.text;
      this.environment.spend(name?.length ?? 0);
      const value = this.evaluate(node, scope);
      if (spreads === 'items') items = [...(boundedList([...items, ...elementsOf(value)]).items ?? [])];
      else if (spreads === 'fields') spreadFields(value, fields);
      else if (name === undefined) items.push(value);
      else fields.set(isKnown(name) ? name : name + fields.size, value);
      if (spreads) this.environment.spend((items.length + fields.size) * COSTS.codeListMember);
    }
    return kind === 'object' ? objectOf(fields) : listOf(items, fields.size > 0 ? fields : undefined);
  }

  private assign(target: Node, value: CodeValue, scope: Scope, reach: Reach): void {
    if (target.kind === 'name') this.memory.set(scope.slotsFor(target.name, reach), target.name, value);
    else if (target.kind === 'member') this.assignMember(target, value, scope);
    else if (target.kind === 'list' || target.kind === 'object') this.destructure(target.entries, value, scope, reach);
    else this.evaluate(target, scope);
  }

  private assignMember(target: NodeOf<'member'>, value: CodeValue, scope: Scope): void {
    const owners = this.evaluate(target.owner, scope);
    const key = this.evaluate(target.key, scope).value.text;
    for (const owner of possibilitiesOf(owners)) {
      if (this.environment.setVariable(owner, key, value) || !(owner.fields instanceof Map)) continue;
      this.memory.set(owner.fields, key, value);
      // Every name for the object must see what it now holds.
      if (!owner.isInstance && !owner.local) Object.assign(owner, { value: derivedFrom(owner.value, value.value) });
    }
    if (owners.items && isPlace(target.owner)) {
      this.environment.spend(owners.items.length * COSTS.codeListMember);
      const isAt = (index: number): boolean => String(index) === key;
      const items = owners.items.map((item, index) => (isAt(index) ? value : item));
      const changed = boundedList(items.some((_item, index) => isAt(index)) ? items : [...items, value]);
      this.assign(target.owner, changed, scope, 'declared');
    }
  }

  private destructure(entries: readonly Entry[], source: CodeValue, scope: Scope, reach: Reach): void {
    const restAt = entries.findIndex(({ spreads }) => spreads === 'items');
    for (const [index, entry] of entries.entries()) {
      const part = across([source], ([each = OPAQUE]) => {
        if (entry.key) {
          const key = this.evaluate(entry.key, scope);
          const isAbsent = isNothing(each) || (each.fields && !each.isInstance && !each.fields.has(key.value.text));
          return isAbsent && entry.fallback ? NOTHING : this.member(each, key);
        }
        if (!each.items) return entry.spreads ? each : { value: unknown(each.value.origins) };
        const fromEnd = index - entries.length;
        if (index === restAt) return listOf(each.items.slice(index, each.items.length + fromEnd + 1));
        return each.items.at(restAt >= 0 && index > restAt ? fromEnd : index) ?? NOTHING;
      });
      this.bind(entry, part, scope, reach);
    }
  }
}

/** A variable or a member of one, which can be evaluated again without repeating an effect. */
function isPlace(node: Node): boolean {
  return node.kind === 'name' || (node.kind === 'member' && node.key.kind !== 'call' && isPlace(node.owner));
}

/** What is not known field by field, such as the environment, is kept under a key that no code can name. */
function spreadFields(source: CodeValue, fields: Slots): void {
  for (const each of possibilitiesOf(source)) {
    if (!each.fields) fields.set(unknown().text + fields.size, each);
    for (const [key, value] of each.fields ?? []) fields.set(key, value);
  }
}
