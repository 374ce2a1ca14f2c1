import { mkdirSync, writeFileSync } from 'node:fs';
import { answerHookText } from '../app/answer-hook.ts';
import { openGuard } from '../app/guard.ts';

/** Events of the kinds that agents cause all day. The commands are only judged. */
const TYPICAL_EVENTS = [
  {
    tool_name: 'Bash',
    tool_input: {
      command: 'cd src && git status --short | head -n 5; npm test 2>&1 | grep -v "^$" || echo "no $NAME"',
    },
  },
  { tool_name: 'Bash', tool_input: { command: 'ls -la *.ts; cat ./a.txt 2>/dev/null' } },
  { tool_name: 'Read', tool_input: { file_path: 'a.ts' } },
  { tool_name: 'Edit', tool_input: { file_path: 'a.ts', old_string: 'a', new_string: 'b' } },
  { hook_event_name: 'UserPromptSubmit', prompt: 'Make the test of v2 pass.' },
  { hook_event_name: 'MessageDisplay', delta: 'It passes now.\n' },
  {
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
    tool_response: { stdout: 'key token: a@b 10.1\n' },
  },
];

/** It changes nothing, so git is not started for it. */
const READING_EVENT = { tool_name: 'Bash', tool_input: { command: 'git diff -- a.ts && git log -5 | tail -n 3' } };

/** As much of a repository as a receipt reads. */
const GIT_FILES = {
  HEAD: 'ref: refs/heads/main\n',
  config: '[core]\n\tbare = false\n[remote "origin"]\n\turl = https://example.com/app.git\n',
};

/** Exercises the hook in a scratch folder, so that V8 has compiled the usual code by the time its cache is saved. */
export function warmUp(folder: string): void {
  const answer = (event: object, cwd: string): void => {
    const guard = openGuard({ cwd: folder, env: {} }, { home: folder });
    answerHookText(guard, {}, () => JSON.stringify({ ...event, session_id: 's', tool_use_id: 'a', cwd }));
  };
  for (const event of TYPICAL_EVENTS) answer(event, `${folder}/project`);

  const repository = `${folder}/repository`;
  mkdirSync(`${repository}/.git`, { recursive: true });
  for (const [name, text] of Object.entries(GIT_FILES)) writeFileSync(`${repository}/.git/${name}`, text);
  answer(READING_EVENT, repository);
}
