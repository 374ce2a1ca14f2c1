import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { openGuard } from '../src/app/guard.ts';
import { MINUTE_MS } from '../src/model/time.ts';
import { newId } from '../src/system/ids.ts';
import { compare, heading, median, milliseconds, row, runOnce, type Subject } from './measure.ts';
import { ORDINARY_COMMAND, READING_COMMAND, type Sandbox } from './sandbox.ts';

const CHANGED_FILES = 1000;
const FILES_IN_FOLDER = 50;
const STORED_CHECKPOINTS = 10_000;
const UNDO_ROUNDS = 7;

/** A committed project of a given size, in the sandbox's home. */
class Project {
  readonly folder: string;

  constructor(
    private readonly sandbox: Sandbox,
    readonly size: number,
  ) {
    this.folder = join(sandbox.home, `project-${size}`);
    this.write(size, 'committed');
    writeFileSync(join(this.folder, '.gitignore'), 'node_modules\n.env\n');
    this.run('init', '--quiet');
    this.run('add', '.');
    this.run(
      '-c',
      'user.name=bench',
      '-c',
      'user.email=bench@example.com',
      '-c',
      'gc.auto=0',
      'commit',
      '--quiet',
      '-m',
      'Start',
    );
    this.settle();
  }

  /** Writes the first files. Those beyond the project's size are untracked. */
  write(count: number, version: string): void {
    for (let at = 0; at < count; at++) {
      const path = join(this.folder, 'src', `part-${Math.floor(at / FILES_IN_FOLDER)}`, `file-${at}.ts`);
      if (at % FILES_IN_FOLDER === 0) mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `export const value${at} = '${version}';\n`.repeat(20));
    }
  }

  /** Git reads a file again for as long as it is as new as the index, which is no steady state. */
  settle(): void {
    execaSync('sleep', ['1.1']);
    this.run('status');
  }

  run(...args: string[]): void {
    execaSync('git', args, { cwd: this.folder, env: this.sandbox.env, extendEnv: false, stdout: 'ignore' });
  }

  git(...args: string[]): Subject {
    return { command: 'git', args, cwd: this.folder, env: this.sandbox.env };
  }

  before(tool: string, input: object, id: string): Subject {
    return this.sandbox.hook(this.sandbox.payload(tool, input, { cwd: this.folder, tool_use_id: id }));
  }

  after(id: string, expected?: string): Subject {
    const fields = { hook_event_name: 'PostToolUse', cwd: this.folder, tool_use_id: id, tool_response: { stdout: '' } };
    return this.sandbox.hook(this.sandbox.payload('Bash', {}, fields), expected);
  }

  undo(...args: string[]): Subject {
    return { ...this.sandbox.cli('undo', ...args), cwd: this.folder };
  }
}

export function benchCheckpoints(sandbox: Sandbox): void {
  for (const [size, rounds] of [
    [500, 40],
    [100_000, 10],
  ] as const) {
    const project = new Project(sandbox, size);
    benchCalls(project, 'clean', rounds);
    project.write(CHANGED_FILES, 'edited');
    project.settle();
    benchCalls(project, `${CHANGED_FILES} changed`, rounds);
    rmSync(project.folder, { recursive: true });
  }
}

function benchCalls(project: Project, state: string, rounds: number): void {
  const edit = { file_path: join(project.folder, 'src/part-0/file-0.ts'), old_string: 'const', new_string: 'let' };
  const times = compare(
    {
      status: project.git('status'),
      reads: project.before('Bash', { command: READING_COMMAND }, 'reads'),
      afterReads: project.after('reads'),
      writes: project.before('Bash', { command: ORDINARY_COMMAND }, 'writes'),
      afterWrites: project.after('writes'),
      edits: project.before('Edit', edit, 'edits'),
      afterEdits: project.after('edits'),
    },
    rounds,
  );
  const more = (time: number, base: number): string => `${milliseconds(time - base)} more`;
  heading(`Checkpoints at ${project.size} files, ${state}`);
  row('git status', milliseconds(times.status));
  row('before a command that only reads', milliseconds(times.reads));
  row('before one that may write', milliseconds(times.writes), more(times.writes, times.reads));
  row('before an edit', milliseconds(times.edits), more(times.edits, times.reads));
  row('after a command that only reads', milliseconds(times.afterReads));
  row('after one that may write', milliseconds(times.afterWrites), more(times.afterWrites, times.afterReads));
  row('after an edit', milliseconds(times.afterEdits), more(times.afterEdits, times.afterReads));
}

export function benchUndo(sandbox: Sandbox): void {
  const project = new Project(sandbox, 2 * CHANGED_FILES);
  let version = 0;
  const rewrite = (): void => project.write(CHANGED_FILES, `version ${++version}`);
  const timeCheckout = (): number => {
    rewrite();
    return runOnce(project.git('checkout', '--quiet', '.'));
  };
  const timeUndo = (): number => {
    runOnce(project.before('Bash', { command: 'make format' }, 'formats'));
    rewrite();
    runOnce(project.after('formats'));
    return runOnce(project.undo('--last'));
  };
  const round = (): number[] => {
    const [checkout, committed] = [timeCheckout(), timeUndo()];
    rewrite();
    return [checkout, committed, timeUndo()];
  };
  const rounds = Array.from({ length: UNDO_ROUNDS }, round);
  const [checkout = 0, committed = 0, edited = 0] = [0, 1, 2].map((at) =>
    median(rounds.map((times) => times[at] ?? 0)),
  );
  heading(`Taking back ${CHANGED_FILES} files`);
  row('git checkout', milliseconds(checkout));
  row('undo, to committed versions', milliseconds(committed), `${(committed / checkout).toFixed(1)}x`);
  row('undo, to saved copies', milliseconds(edited), `${(edited / checkout).toFixed(1)}x`);
  project.run('checkout', '--quiet', '.');
  benchStored(sandbox, project);
}

function benchStored(sandbox: Sandbox, project: Project): void {
  const guard = openGuard({ cwd: project.folder, env: {} }, { home: sandbox.home });
  const store = guard.stores.checkpoints;
  const measure = (): Record<string, number> => {
    runOnce(project.before('Bash', { command: 'make' }, 'makes'));
    project.write(1, newId());
    runOnce(project.after('makes'));
    const subjects = {
      'before a command that may write': project.before('Bash', { command: ORDINARY_COMMAND }, 'writes'),
      'after it': project.after('writes'),
      'undo --last --dry-run': project.undo('--last', '--dry-run'),
    };
    return compare(subjects, 20);
  };
  store.clear();
  const few = measure();
  const [model] = store.calls();
  for (let at = 1; model && at <= STORED_CHECKPOINTS; at++) {
    store.copies.keep(Buffer.from(`version ${at}`));
    store.put({ ...model, id: newId(), time: new Date(Date.now() - (at * MINUTE_MS) / 2).toISOString() });
  }
  const many = measure();
  heading(`With ${STORED_CHECKPOINTS} checkpoints stored`);
  for (const [name, time] of Object.entries(many))
    row(name, milliseconds(time), `with one: ${milliseconds(few[name] ?? 0)}`);
  store.clear();
}
