import type { Subject } from './measure.ts';
import { against, compare, heading, milliseconds, peakMegabytes, row } from './measure.ts';
import type { Sandbox } from './sandbox.ts';
import { ORDINARY_COMMAND } from './sandbox.ts';

const ROUNDS = 60;

export function benchHook(sandbox: Sandbox): void {
  const bash = (command: string): string => sandbox.payload('Bash', { command });
  const ordinary = bash(ORDINARY_COMMAND);
  const main = compare(
    { empty: sandbox.emptyScript(), ours: sandbox.hook(ordinary), peer: sandbox.peerHook(ordinary) },
    ROUNDS * 2,
  );
  const ratio = main.ours / main.peer;
  const memory = peakMegabytes(sandbox.hook(ordinary));

  heading('Installed hook, ordinary command (median wall time)');
  row('empty Node script', milliseconds(main.empty));
  row('cc-safety-net', milliseconds(main.peer));
  row('hol-guard', milliseconds(main.ours));
  row('hol-guard / cc-safety-net', `${ratio.toFixed(2)}x`, against(ratio, 0.5, '0.5x'));
  row('peak memory', `${memory.toFixed(0)} MB`, against(memory, 70, '70 MB'));

  const file = `${sandbox.project}/src/big.ts`;
  const others: [name: string, payload: string, ours?: string, peer?: string][] = [
    ['denied command', bash('rm -rf ~'), '"deny"', '"deny"'],
    ['stop that asks git', bash('git reset --hard'), '"ask"', '"deny"'],
    ['inline Python', bash(`python3 -c "import json; print(json.load(open('package.json'))['name'])"`)],
    [
      'PowerShell command',
      sandbox.payload('PowerShell', { command: 'Get-ChildItem src -Recurse | Select-Object -First 5' }),
    ],
    ['cmd command', bash('cmd //c "dir /b src & type README.md"')],
    ['command that writes files', bash('mkdir -p out && cargo test > out/log.txt; cp README.md out/')],
    ['MCP tool', sandbox.payload('mcp__docs__search', { query: 'retry policy', limit: 5 })],
    ['delete that is saved first', bash('rm src/main.ts')],
    ['file edit', sandbox.payload('Edit', { file_path: file, old_string: 'a', new_string: 'b' })],
    ['file read', sandbox.payload('Read', { file_path: file })],
    [
      '10 MB file write',
      sandbox.payload('Write', { file_path: file, content: 'const a = 1;\n'.repeat(800_000) }),
      '',
      '"deny"',
    ],
  ];
  heading('Installed hook, other calls');
  for (const [name, payload, ours, peer] of others) {
    const times = compare({ ours: sandbox.hook(payload, ours), peer: sandbox.peerHook(payload, peer) }, ROUNDS / 3);
    row(name, milliseconds(times.ours), `cc-safety-net ${milliseconds(times.peer)}`);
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
  for (const [name, time] of Object.entries(compare(subjects, ROUNDS / 2))) row(name, milliseconds(time));
}
