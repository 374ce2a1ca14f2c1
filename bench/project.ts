import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import type { Subject } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const FILES_IN_FOLDER = 50;

/** A committed project of a given size, in the sandbox's home. */
export class Project {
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
