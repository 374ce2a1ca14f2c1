import { staticContext, verdictOn } from '../../src/engine/verdict.ts';

export const UNIX = { cwd: '/home/dev/app', home: '/home/dev' };
export const WINDOWS = { cwd: 'C:\\Users\\dev\\app', home: 'C:\\Users\\dev' };

/**
 * Judges a Bash command or any other call in static mode. Nothing is ever run.
 * PowerShell and cmd are judged on WINDOWS in place of UNIX.
 */
export function judge(call, machine = UNIX, overrides = {}) {
  const toolCall = typeof call === 'string' ? { kind: 'shell', dialect: 'bash', command: call } : call;
  const isWindowsShell = toolCall.dialect === 'powershell' || toolCall.dialect === 'cmd';
  const { cwd, home } = isWindowsShell && machine.cwd === UNIX.cwd ? WINDOWS : machine;
  const verdict = verdictOn(toolCall, { ...staticContext(cwd, home), ...overrides });
  return { ...verdict, rules: verdict.findings.map(({ rule }) => rule.id) };
}
