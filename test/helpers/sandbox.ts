import { execFileSync, spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../src/system/programs.ts';
import { judgeIn } from './app.ts';

export const CLI = resolve('bin/hol-guard.js');

/** A scratch home with a project in it, removed when the test ends. Nothing here sees the real environment. */
export class Sandbox {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'hol-guard-test-')));
  home;
  project;
  guardHome;
  env;

  constructor(homeName = 'home') {
    this.home = join(this.root, homeName);
    this.project = join(this.home, 'app');
    this.guardHome = join(this.home, '.hol-guard');
    this.env = { HOME: this.home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, TZ: 'UTC' };
    mkdirSync(this.project, { recursive: true });
    onTestFinished(() => rmSync(this.root, { recursive: true, force: true }));
  }

  /** Paths are relative to the project; `~/` is the scratch home. */
  path(name) {
    return name.startsWith('~/') ? join(this.home, name.slice(2)) : resolve(this.project, name);
  }

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(
        this.path(name),
        typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
      );
    }
    return this;
  }

  read(name) {
    return readFileSync(this.path(name), 'utf8');
  }

  git(...args) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'protocol.file.allow=always'];
    return execFileSync('git', [...identity, ...args], {
      cwd: this.project,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  }

  commit(files, folder = '.') {
    this.write(files);
    this.git('-C', folder, 'init', '--quiet', '--initial-branch=main');
    this.git('-C', folder, 'add', '--all');
    this.git('-C', folder, 'commit', '--quiet', '--message=Work');
    return this;
  }

  run(command, args, { env, ...options } = {}) {
    return spawnSync(command, args, {
      cwd: this.project,
      env: { ...this.env, ...env },
      encoding: 'utf8',
      input: '',
      maxBuffer: 2 ** 28,
      ...options,
    });
  }

  /** Runs a program after a line of shell that restricts it, such as a `ulimit`. */
  runUnder(restriction, [command, ...args], options) {
    return this.run('/bin/sh', ['-c', `${restriction} "$@"`, 'sh', command, ...args], options);
  }

  /** The command that `install` registered for Claude Code, with its arguments. */
  get hookCommand() {
    const { command, args } = JSON.parse(this.read('~/.claude/settings.json')).hooks.PreToolUse.at(-1).hooks[0];
    return [command, ...args];
  }

  /** Narrows the `PATH` to one folder, with links to the given programs and to the system's plain tools. */
  withOnly(programs) {
    const folder = join(this.root, 'tools');
    const plain = ['sh', 'env', 'git', 'cat', 'sed', 'uname', 'basename', 'dirname'].map((name) => [
      name,
      findProgram(name, process.env),
    ]);
    mkdirSync(folder);
    for (const [name, path] of [...plain, ...Object.entries(programs)]) symlinkSync(path, join(folder, name));
    this.env.PATH = folder;
    return this;
  }

  cli(...args) {
    return this.run(process.execPath, [CLI, ...args]);
  }

  json(...args) {
    return JSON.parse(this.cli(...args, '--json').stdout);
  }

  payload(tool, input, more = {}) {
    return JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 's',
      tool_use_id: 'call_1',
      cwd: this.project,
      tool_name: tool,
      tool_input: input,
      ...more,
    });
  }

  /** Sends a payload, or a Bash command, to the built hook. */
  hook(payload, options = {}) {
    return replyOf(
      this.run(process.execPath, [CLI, 'hook', '--harness', 'claude-code'], { input: payload, ...options }),
    );
  }

  bash(command, more) {
    return this.hook(this.payload('Bash', { command }, more));
  }

  /** Sends a payload to the command that `install` registered. */
  installedHook(payload, { restriction = 'exec', ...options } = {}) {
    return replyOf(this.runUnder(restriction, this.hookCommand, { input: payload, ...options }));
  }

  /** Judges a call in this process, looking at the scratch disk. The call is never run. */
  judge(call) {
    return judgeIn(this, call);
  }

  /** Everything that the guard has stored, its own program and the snapshots aside. */
  stored() {
    const entries = readdirSync(this.guardHome, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile() && !/\/(?:runtime|snapshots)/.test(entry.parentPath));
    return files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1')).join('\n');
  }
}

function replyOf(run) {
  const reply = run.stdout?.startsWith('{') ? JSON.parse(run.stdout) : {};
  const { permissionDecision: decision, permissionDecisionReason: reason } = reply.hookSpecificOutput ?? {};
  return { ...run, reply, decision, reason };
}
