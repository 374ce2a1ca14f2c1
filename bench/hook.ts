import { compare, heading, milliseconds, peakMegabytes, row, type Subject } from './measure.ts';
import { ORDINARY_COMMAND, READING_COMMAND, type Sandbox } from './sandbox.ts';

const ORDINARY_ROUNDS = 120;
const OTHER_CALL_ROUNDS = 20;
const EVENT_ROUNDS = 30;

/** A payload, with what each guard's answer must hold. A guard with no answer given must pass the call in silence. */
interface Call {
  readonly payload: string;
  readonly ourAnswer?: string;
  readonly peerAnswer?: string;
}

export function benchHook(sandbox: Sandbox): void {
  benchReadingCommand(sandbox);
  benchOtherCalls(sandbox);
}

function benchReadingCommand(sandbox: Sandbox): void {
  const payload = sandbox.payload('Bash', { command: READING_COMMAND });
  const subjects = { empty: sandbox.emptyScript(), ours: sandbox.hook(payload), peer: sandbox.peerHook(payload) };
  const { empty, ours, peer } = compare(subjects, ORDINARY_ROUNDS);

  heading('Installed hook, command that only reads (median wall time)');
  row('empty Node script', milliseconds(empty));
  row('cc-safety-net', milliseconds(peer));
  row('hol-guard', milliseconds(ours));
  row('hol-guard / cc-safety-net', `${(ours / peer).toFixed(2)}x`);
  row('peak memory', `${peakMegabytes(subjects.ours).toFixed(0)} MB`);
}

function benchOtherCalls(sandbox: Sandbox): void {
  const tool = (name: string, input: object): Call => ({ payload: sandbox.payload(name, input) });
  const bash = (command: string): Call => tool('Bash', { command });
  const file = `${sandbox.project}/src/big.ts`;
  const calls: Record<string, Call> = {
    'command that may write': bash(ORDINARY_COMMAND),
    'denied command': { ...bash('rm -rf ~'), ourAnswer: '"deny"', peerAnswer: '"deny"' },
    'stop that asks git': { ...bash('git reset --hard'), ourAnswer: '"ask"', peerAnswer: '"deny"' },
    'inline Python': bash(`python3 -c "import json; print(json.load(open('package.json'))['name'])"`),
    'PowerShell command': tool('PowerShell', { command: 'Get-ChildItem src -Recurse | Select-Object -First 5' }),
    'cmd command': bash('cmd //c "dir /b src & type README.md"'),
    'command that writes files': bash('mkdir -p out && cargo test > out/log.txt; cp README.md out/'),
    'MCP tool': tool('mcp__docs__search', { query: 'retry policy', limit: 5 }),
    'delete that is saved first': bash('rm src/main.ts'),
    'file edit': tool('Edit', { file_path: file, old_string: 'a', new_string: 'b' }),
    'file read': tool('Read', { file_path: file }),
    '10 MB file write': {
      ...tool('Write', { file_path: file, content: 'const a = 1;\n'.repeat(800_000) }),
      peerAnswer: '"deny"',
    },
  };
  heading('Installed hook, other calls');
  for (const [name, { payload, ourAnswer, peerAnswer }] of Object.entries(calls)) {
    const subjects = { ours: sandbox.hook(payload, ourAnswer), peer: sandbox.peerHook(payload, peerAnswer) };
    const { ours, peer } = compare(subjects, OTHER_CALL_ROUNDS);
    row(name, milliseconds(ours), `cc-safety-net ${milliseconds(peer)}`);
  }
}

export function benchEvents(sandbox: Sandbox): void {
  const event = (name: string, fields: object, expected?: string): Subject =>
    sandbox.hook(
      JSON.stringify({ session_id: 'bench', cwd: sandbox.project, hook_event_name: name, ...fields }),
      expected,
    );
  const output = (stdout: string, expected?: string): Subject =>
    event('PostToolUse', { tool_name: 'Bash', tool_use_id: 'call_2', tool_response: { stdout } }, expected);
  const log = (lines: number): string =>
    Array.from({ length: lines }, (_, at) => ` ok ${at} - parses the token list (12 ms)`).join('\n');
  const subjects = {
    'session start': event('SessionStart', {}),
    prompt: event('UserPromptSubmit', { prompt: 'Make the retry test pass.' }),
    'prompt of 1 MB': event('UserPromptSubmit', { prompt: log(25_000) }),
    'prompt that gets guidance': event('UserPromptSubmit', { prompt: 'Show me the API keys.' }, 'additionalContext'),
    "piece of the model's reply": event('MessageDisplay', { delta: 'The test passes now.\n' }),
    'failed tool': event('PostToolUseFailure', { tool_name: 'Bash', tool_use_id: 'call_2', error: 'Exit code 1' }),
    '1 KB of clean output': output(log(20)),
    '1 KB with something to mask': output(`${log(20)} dev@corp.io`, 'REDACTED'),
    '30 KB of clean output': output(log(750)),
    '1 MB with something to mask': output(`${log(25_000)} dev@corp.io`, 'REDACTED'),
  };
  heading('Installed hook, other events');
  for (const [name, time] of Object.entries(compare(subjects, EVENT_ROUNDS))) row(name, milliseconds(time));
}
