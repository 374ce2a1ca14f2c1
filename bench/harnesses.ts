import { join } from 'node:path';
import type { Context, Execution } from '../src/harnesses/dsh/api.ts';
import { applyToDsh } from '../src/harnesses/dsh/plugin.ts';
import { against, compare, heading, median, milliseconds, row, type Subject } from './measure.ts';
import { answers, type Sandbox } from './sandbox.ts';

const command = 'npm run lint -- --fix && git diff --stat | tail -n 3';

/** An ordinary call in the words of each harness that starts a process for it, and the answer that lets it pass. */
const CALLS: Record<string, [payload: object, answer: string]> = {
  'claude-code': [{ tool_name: 'Bash', tool_input: { command } }, ''],
  codex: [{ tool_name: 'Bash', tool_input: { command } }, ''],
  copilot: [{ toolName: 'bash', toolArgs: { command } }, ''],
  cursor: [{ tool_name: 'Shell', tool_input: { command } }, '{}'],
  gemini: [{ tool_name: 'run_shell_command', tool_input: { command } }, ''],
  hermes: [{ tool_name: 'terminal', args: { command } }, '{}'],
  antigravity: [{ toolCall: { name: 'run_command', args: { CommandLine: command } } }, ''],
};

export function benchHarnesses(sandbox: Sandbox): void {
  const hooks = Object.entries(CALLS).map(([harness, [payload, answer]]): [string, Subject] => {
    const args = ['hook', '--harness', harness, '--guard-home', join(sandbox.home, '.hol-guard')];
    return [
      harness,
      { ...sandbox.hook(JSON.stringify({ ...payload, cwd: sandbox.project })), args, check: answers(answer) },
    ];
  });
  const { peer = 0, ...times }: Record<string, number> = compare(
    { peer: sandbox.peerHook(sandbox.payload('Bash', { command })), ...Object.fromEntries(hooks) },
    40,
  );
  heading("Each harness's hook, ordinary command, against cc-safety-net's");
  for (const [harness, time] of Object.entries(times)) row(harness, milliseconds(time), `${(time / peer).toFixed(2)}x`);
}

type Listener = (execution: Execution, ...rest: unknown[]) => Promise<unknown>;

/** Times the plugin's own listeners, called in the order in which dsh calls them. */
export async function benchDsh(sandbox: Sandbox): Promise<void> {
  const listeners = new Map<string, Listener>();
  const guards: ((execution: Execution) => string | undefined)[] = [];
  const context = {
    on: (event: string, listener: Listener) => listeners.set(event, listener),
    get: () => ({ guard: (guard: (typeof guards)[number]) => guards.push(guard) }),
    effect: (start: () => void) => start(),
    systemPrompt: { section: () => undefined },
  };
  applyToDsh({ ...context, root: context } as unknown as Context, {}, { home: sandbox.home });

  const agent = { session: { header: { id: 'bench', cwd: sandbox.project } } };
  const result = { isError: false, value: { stdout: { text: 'ok 1 - passes\n'.repeat(20) } }, content: [] };
  const times: number[] = [];
  for (let round = 0; round < 2000; round++) {
    const execution = { name: 'bash', arguments: { command, description: 'Lint' }, callId: `call_${round}`, agent };
    const start = performance.now();
    await listeners.get('tools/pre-execute')?.(execution, async () => ({ kind: 'allow' }));
    if (guards.length === 0 || guards.some((guard) => guard(execution)))
      throw new Error('the call did not pass the guard');
    await listeners.get('tools/post-execute')?.(execution, result, async () => ({ kind: 'accept' }));
    times.push(performance.now() - start);
  }
  heading('dsh plugin (median)');
  row('review, receipt, guard and masking', milliseconds(median(times)), against(median(times), 1, '1 ms'));
}
