import { answerHook } from '../app/answer-hook.ts';

/** Calls of the kinds that agents make all day. They are only judged. */
const TYPICAL_CALLS = [
  ['Bash', { command: 'cd src && git status --short | head -n 5; npm test 2>&1 | grep -v "^$" || echo "no $NAME"' }],
  ['Bash', { command: 'ls -la *.ts; cat ./a.txt 2>/dev/null' }],
  ['Read', { file_path: 'a.ts' }],
  ['Edit', { file_path: 'a.ts', old_string: 'a', new_string: 'b' }],
] as const;

/** Exercises the hook in a scratch folder, so that V8 has compiled the usual code by the time its cache is saved. */
export function warmUp(folder: string): void {
  for (const [tool, input] of TYPICAL_CALLS) {
    answerHook({ home: folder }, () => ({ tool_name: tool, tool_input: input, cwd: `${folder}/project` }));
  }
  const output = {
    hook_event_name: 'PostToolUse',
    tool_name: 'Bash',
    tool_use_id: 'a',
    tool_response: { stdout: 'key token: a@b 10.1\n' },
  };
  answerHook({ home: folder }, () => output);
}
