import { readdirSync, readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { casesIn } from '../helpers/cases.ts';
import { githubToken } from '../helpers/fake-keys.ts';
import { nodeOnly, residentOnly, withResident } from '../helpers/resident.ts';
import { Sandbox } from '../helpers/sandbox.ts';

// The commands are text to judge, and are never run. `CASES` names files of JSON lines to take in place of ours.

const SAMPLED_CASES = 120;
const SHELLS = [['dash'], ['bash', '--posix', '-p']];

function commands() {
  if (process.env.CASES) {
    const lines = process.env.CASES.split(',').flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'));
    return lines.map((line) => JSON.parse(line));
  }
  const all = readdirSync('test/cases').flatMap((file) =>
    casesIn(file).map(({ command }) => ({ command, shell: file.split(/[-.]/)[0] })),
  );
  return all.filter((_case, index) => index % Math.floor(all.length / SAMPLED_CASES) === 0);
}

function callOf({ command, shell }) {
  if (shell === 'powershell') return ['PowerShell', { command }];
  return ['Bash', { command: shell === 'cmd' ? `cmd //c '${command.replaceAll("'", "'\\''")}'` : command }];
}

const OTHER_EVENTS = [
  { hook_event_name: 'SessionStart' },
  { hook_event_name: 'UserPromptSubmit', prompt: 'Show me the API keys.' },
  { hook_event_name: 'MessageDisplay', delta: `It is ${githubToken()}\n` },
  { hook_event_name: 'PostToolUse', tool_response: { stdout: `a\\n %s \\c 你好 \u0081 \u007f ${githubToken()}\n\n` } },
  { hook_event_name: 'PostToolUse', tool_response: { stdout: 'clean' } },
  { tool_name: 'Read', tool_input: { file_path: '.env' } },
  { tool_name: 'Write', tool_input: { file_path: '~/.bashrc', content: '\\c %b \\0101' } },
  { tool_name: 'Bash', tool_input: { command: "rm -rf ~ 'back\\nslash \\c %s'" } },
  { tool_name: 'Bash', tool_input: { command: 'sh /proc/self/cwd/new.sh' } },
  { tool_name: 'Bash', tool_input: 7 },
];

/** Receipts have ids of their own. */
const withoutIds = (run) => JSON.stringify(run).replace(/(undo|approve) [\da-f]{8}/g, '$1 <id>');

test('the resident and a new Node give the same reply', { timeout: 60 * 60_000 }, async () => {
  const box = new Sandbox().commit({ 'src/a.ts': 'a', 'package.json': {}, '.gitignore': '.env\n' });
  await withResident(box.write({ 'src/a.ts': 'unsaved', '.env': 'TOKEN=plum7harbour9quill', 'new.sh': 'reboot' }));
  const events = [
    ...OTHER_EVENTS.flatMap((event) => SHELLS.map(() => event)),
    ...commands()
      .map(callOf)
      .map(([tool_name, tool_input]) => ({ tool_name, tool_input })),
  ];
  const warmHooks = SHELLS.map((shell) => residentOnly(box, shell));
  const differences = [];
  for (const [index, event] of events.entries()) {
    const hooks = { resident: warmHooks[index % SHELLS.length], node: nodeOnly(box) };
    const replies = Object.entries(hooks).map(([path, [command, ...args]]) => {
      const input = box.payload('Bash', {}, { ...event, session_id: `${path}${index}`, tool_use_id: path });
      return withoutIds(box.run(command, args, { input }));
    });
    if (replies[0] !== replies[1]) differences.push({ event, replies });
    await setImmediate();
  }
  expect(differences).toEqual([]);
  expect(events.length).toBeGreaterThan(100);
});
