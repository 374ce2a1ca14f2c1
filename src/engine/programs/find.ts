import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import { asLine, concat, EMPTY, listed, literal, pattern, texts, type Value } from '../interpreter/value.ts';
import { ANY_DEPTH, isBareWildcard } from '../paths/glob.ts';
import { childOf, UNKNOWN } from '../paths/resolve.ts';
import { fillPlaceholder } from './batches.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

const RUNNERS = ['-exec', '-execdir', '-ok', '-okdir'];
/** Tests of age, size, owner and the like, which pick some of the files in a way that we do not work out. */
const TESTS_WITH_VALUE =
  /^-(?:[acm](?:time|min)|newer\w*|[ac]newer|size|user|group|[ug]id|perm|links|inum|samefile|i?regex|i?lname|fstype|used)$/;
const NAME_TEST = /^-i?(?:name|path|wholename)$/;
const OTHER_WORDS_WITH_VALUE = /^-(?:type|m..depth|printf|fprint0?|fls)$/;
const PRINT_ACTION = /^-print[0f]?$/;
/** What may come before the folders to search. */
const LEADING_OPTION = /^(?:-[HLPEXdsx]+|-O\d|--)$/;
const EXPRESSION_START = /^(?:-.|[(!]$)/;
const FD_RUNNER = /^(?:-[xX]|--exec(?:-batch)?)$/;
/** More alternatives than this in one search are judged as a search for anything. */
const MAX_NAMES = 32;

/** One side of an `-o`: what its tests have narrowed the search to. */
interface Clause {
  names: string[];
  isFiltered: boolean;
  /** Set where the clause picks what to skip, or only empty things. */
  selectsNothing: boolean;
}

function newClause(): Clause {
  return { names: [], isFiltered: false, selectsNothing: false };
}

/** Reads a `find` expression from left to right, acting on what has been selected at each action. */
class Search {
  private clause = newClause();
  private groupDepth = 0;
  private negatedUntilDepth: number | undefined;
  private isNegated = false;
  private includesRoots = true;
  private onlyFiles = false;
  private oneLevel = false;
  private hasActed = false;

  constructor(
    private readonly invocation: Invocation,
    private readonly roots: readonly Value[],
  ) {}

  read(expression: readonly Value[]): void {
    const depthAt = expression.findIndex(({ text }) => text === '-maxdepth');
    this.oneLevel = depthAt >= 0 && expression[depthAt + 1]?.text === '1';
    for (let at = 0; at < expression.length; at++) {
      const word = expression[at]?.text ?? '';
      if (RUNNERS.includes(word)) at = this.runCommand(expression, at + 1);
      else at += this.readWord(word, expression[at + 1] ?? EMPTY);
    }
    if (!this.hasActed) this.print();
  }

  /** Returns how many further words it used. */
  private readWord(word: string, next: Value): number {
    const isNegated = this.isNegated || this.negatedUntilDepth !== undefined;
    if (word === '(' && this.isNegated) this.negatedUntilDepth ??= this.groupDepth;
    this.isNegated = word === '!' || word === '-not';

    if (NAME_TEST.test(word)) {
      this.selectName(word, next.text, { isNegated });
      return 1;
    }
    if (word === '-type') this.onlyFiles = next.text === 'f' && !isNegated;
    if (word === '-type' && next.text === 'l') this.clause.isFiltered = true;
    if (word === '-mindepth') this.includesRoots = false;
    if (TESTS_WITH_VALUE.test(word)) this.clause.isFiltered = true;
    if (word.startsWith('-fprint') || word === '-fls') this.invocation.write(next);
    this.readPlainWord(word, isNegated, next.text);
    return OTHER_WORDS_WITH_VALUE.test(word) || TESTS_WITH_VALUE.test(word) ? 1 : 0;
  }

  private readPlainWord(word: string, isNegated: boolean, next: string): void {
    if (word === '(') this.groupDepth++;
    if (word === ')' && --this.groupDepth === this.negatedUntilDepth) this.negatedUntilDepth = undefined;
    if ((word === '-o' || word === '-or') && this.groupDepth === 0) this.startAlternative();
    if (word === '-empty' && !isNegated) this.clause.selectsNothing = true;
    if (word === '-prune' && (next === '-o' || next === '-or')) this.clause = { ...newClause(), isFiltered: true };
    if (PRINT_ACTION.test(word)) this.print();
    if (word === '-delete') {
      this.hasActed = true;
      for (const found of this.selection()) this.invocation.remove(found, { recursive: true });
    }
  }

  /** With no action so far, the final print covers both sides; an action binds only to its own side. */
  private startAlternative(): void {
    if (this.hasActed) this.clause = newClause();
  }

  private selectName(test: string, text: string, { isNegated }: { isNegated: boolean }): void {
    const name = test.endsWith('name') && !test.includes('whole') ? text : lastFixedName(text);
    if (isNegated || (isBareWildcard(name) && name !== '*')) this.clause.isFiltered = true;
    else if (name !== '*') this.clause.names.push(name);
  }

  /** Runs the command of an `-exec` for what is selected, and returns the index of the word that ends it. */
  private runCommand(expression: readonly Value[], start: number): number {
    let end = start;
    const isEnd = (at: number): boolean =>
      expression[at]?.text === ';' || (expression[at]?.text === '+' && expression[at - 1]?.text === '{}');
    while (end < expression.length && !isEnd(end)) end++;
    this.hasActed = true;
    for (const found of this.selection())
      this.invocation.run(fillPlaceholder(expression.slice(start, end), '{}', found));
    return end;
  }

  private print(): void {
    this.hasActed = true;
    for (const found of this.selection()) this.invocation.print(asLine(found));
  }

  private selection(): Value[] {
    const { names, isFiltered, selectsNothing } = this.clause;
    if (selectsNothing) return [];
    const selectsAll = names.length === 0 && !isFiltered;
    const wanted = names.length > 0 && names.length <= MAX_NAMES ? names : ['*'];
    return this.roots.flatMap((root) => {
      this.invocation.countStep();
      if (selectsAll && this.includesRoots && !this.onlyFiles && !this.oneLevel) return listed(root);
      const below = this.oneLevel ? root.text : childOf(root.text, ANY_DEPTH);
      const isPartial = !selectsAll || (this.oneLevel && this.onlyFiles);
      return wanted.map((name) =>
        listed({ ...root, text: childOf(below, name), glob: true }, { isFiltered: isPartial }),
      );
    });
  }
}

/** `*\/build/*` is taken as a search for `build`. */
function lastFixedName(path: string): string {
  return path.split('/').findLast((name) => !isBareWildcard(name) && name !== '.') ?? '*.*';
}

function find(invocation: Invocation): void {
  const given = texts(invocation.args);
  const asksForHelp = given.includes('--help') || given.includes('-help');
  if (asksForHelp && !given.some((word) => RUNNERS.includes(word))) return;
  const firstRoot = invocation.args.findIndex(({ text }) => !LEADING_OPTION.test(text));
  const args = invocation.args.slice(Math.max(firstRoot, 0));
  const firstTest = args.findIndex(({ text }) => EXPRESSION_START.test(text));
  const roots = firstTest < 0 ? args : args.slice(0, firstTest);
  new Search(invocation, roots.length > 0 ? roots : [literal('.')]).read(args.slice(roots.length));
  invocation.hasPrinted = true;
}

/** The names that fd selects, as a pattern. Its regular expression is taken for a plain name. */
function fdPattern(options: Options, wanted: Value | undefined): string {
  const extension = options.value('-e --extension');
  if (extension) return `*.${extension.text}`;
  const name = wanted?.text.replace(/[\^$\\]/g, '') ?? '';
  return name === '' || name === '.' ? '*' : name;
}

function fdSearch(invocation: Invocation, command: readonly Value[]): Handler {
  return (_search, options, [wanted, ...roots]) => {
    const name = fdPattern(options, wanted);
    const hasPlaceholder = command.some(({ text }) => text.includes('{}'));
    for (const root of roots.length > 0 ? roots : [literal('.')]) {
      const found = listed(pattern(childOf(root.text, `${ANY_DEPTH}/${name}`)), { isFiltered: name !== '*' });
      if (command.length === 0) invocation.print(asLine(found));
      else invocation.run(hasPlaceholder ? fillPlaceholder(command, '{}', found) : [...command, found]);
    }
  };
}

function fd(invocation: Invocation): void {
  const { args, context } = invocation;
  const runnerAt = args.findIndex(({ text }) => FD_RUNNER.test(text));
  const ownArgs = runnerAt < 0 ? args : args.slice(0, runnerAt);
  const command = args.slice(ownArgs.length + 1);
  const search = program(
    { valued: '-e --extension -t --type -E --exclude -d --max-depth' },
    fdSearch(invocation, command),
  );
  search(invocation.elsewhere({ stdout: context.stdout }, ownArgs));
}

const list: Handler = (invocation, options, paths) => {
  const namesPaths = paths.length > 0 && (options.has('-d') || paths.every(({ glob }) => glob));
  // Names listed from another folder are not paths from this one.
  const names = namesPaths ? concat(paths, '\n') : pattern(paths.every(({ text }) => text === '.') ? '*' : UNKNOWN);
  invocation.print(listed(asLine(names)));
};

export const SEARCH_PROGRAMS: ProgramTable = {
  'find gfind bfs': find,
  'fd fdfind': fd,
  ls: program({}, list),
};
