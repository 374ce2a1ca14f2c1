import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

// The commands are text to judge, and are never run.

const SHELLS = [['dash'], ['bash', '--posix', '-p']];
const HANG_MS = 25_000;
const TOKEN = `sk_live_${'4eC39HqLyjWD'}${'arjtT1zdp7dc'}`;

const KINDS = [
  { command: 'ls', expected: 'allow' },
  { command: 'ls -l', expected: 'allow' },
  { command: 'make', expected: 'allow' },
  { command: 'git push --force origin', expected: 'ask' },
  { command: 'rm -rf ~/Documents', expected: 'deny' },
  { output: `key ${TOKEN}`, expected: 'masked' },
];

/** Each call has a word of its own, by which its receipts are found. */
export function randomCall(random, number) {
  const { command, output, expected } = KINDS[Math.floor(random() * KINDS.length)];
  const mark = `call-${number}-end`;
  return { mark, expected, output, command: command && `${command} ${mark}` };
}

function payloadOf({ mark, command, output }) {
  const event = command
    ? { hook_event_name: 'PreToolUse' }
    : { hook_event_name: 'PostToolUse', tool_response: { stdout: output } };
  return JSON.stringify({
    ...event,
    session_id: mark,
    tool_use_id: mark,
    cwd: process.cwd(),
    tool_name: 'Bash',
    tool_input: { command },
  });
}

function verdictOf(status, stdout) {
  const reply = stdout === '' ? {} : JSON.parse(stdout);
  const { permissionDecision = 'allow', updatedToolOutput } = reply.hookSpecificOutput ?? {};
  if (status !== (permissionDecision === 'deny' ? 2 : 0)) return `${permissionDecision} with status ${status}`;
  return updatedToolOutput && !stdout.includes(TOKEN) ? 'masked' : permissionDecision;
}

export class Hooks {
  /** The launchers that are running, for faults to pick from. */
  running = new Set();
  finished = [];
  #count = 0;

  constructor(guardHome) {
    this.guardHome = guardHome;
  }

  async send(call) {
    const [shell, ...flags] = SHELLS[this.#count++ % SHELLS.length];
    const hook = [
      join(this.guardHome, 'bin/hol-guard'),
      'hook',
      '--harness',
      'claude-code',
      '--guard-home',
      this.guardHome,
    ];
    const started = Date.now();
    const launcher = spawn(shell, [...flags, ...hook], { timeout: HANG_MS, killSignal: 'SIGTERM' });
    this.running.add(launcher);
    launcher.stdin.on('error', () => {}).end(payloadOf(call));
    const [stdout, stderr, [status, signal]] = await Promise.all([
      text(launcher.stdout),
      text(launcher.stderr),
      once(launcher, 'close'),
    ]);
    this.running.delete(launcher);
    const verdict = signal === 'SIGKILL' ? 'killed' : verdictOf(status, stdout);
    const result = { ...call, verdict, said: stdout + stderr, ms: Date.now() - started };
    this.finished.push(result);
    return result;
  }

  /** How many receipts the journal has for each call's word. */
  receiptCounts() {
    const folder = join(this.guardHome, 'journal');
    const counts = new Map();
    for (const line of readdirSync(folder).flatMap((file) => readFileSync(join(folder, file), 'utf8').split('\n'))) {
      const isWhole = line.includes('"type":"receipt"') && /"masking":\d+}$/.test(line);
      const mark = isWhole ? JSON.parse(line).session : undefined;
      counts.set(mark, (counts.get(mark) ?? 0) + 1);
    }
    return counts;
  }
}
