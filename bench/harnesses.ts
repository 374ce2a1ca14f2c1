import { compare, heading, milliseconds, row, type Subject } from './measure.ts';
import { ORDINARY_COMMAND, type Sandbox } from './sandbox.ts';

/** An ordinary call in the words of each harness that starts a process for it, and the answer that lets it pass. */
const CALLS: Record<string, [payload: object, answer: string]> = {
  'claude-code': [{ tool_name: 'Bash', tool_input: { command: ORDINARY_COMMAND } }, ''],
  codex: [{ tool_name: 'Bash', tool_input: { command: ORDINARY_COMMAND } }, ''],
  copilot: [{ toolName: 'bash', toolArgs: { command: ORDINARY_COMMAND } }, ''],
  cursor: [{ tool_name: 'Shell', tool_input: { command: ORDINARY_COMMAND } }, '{}'],
  gemini: [{ tool_name: 'run_shell_command', tool_input: { command: ORDINARY_COMMAND } }, ''],
  hermes: [{ tool_name: 'terminal', args: { command: ORDINARY_COMMAND } }, '{}'],
  antigravity: [{ toolCall: { name: 'run_command', args: { CommandLine: ORDINARY_COMMAND } } }, ''],
};

const ROUNDS = 40;

export function benchHarnesses(sandbox: Sandbox): void {
  const subjects: Record<string, Subject> = {
    peer: sandbox.peerHook(sandbox.payload('Bash', { command: ORDINARY_COMMAND })),
  };
  for (const [harness, [payload, answer]] of Object.entries(CALLS)) {
    const launcher = sandbox.hook(JSON.stringify({ ...payload, cwd: sandbox.project }), answer);
    subjects[harness] = { ...launcher, args: ['hook', '--harness', harness, '--guard-home', sandbox.guardHome] };
  }
  const { peer = Number.NaN, ...times } = compare(subjects, ROUNDS);
  heading("Each harness's hook, ordinary command, against cc-safety-net's");
  for (const [harness, time] of Object.entries(times)) row(harness, milliseconds(time), `${(time / peer).toFixed(2)}x`);
}
