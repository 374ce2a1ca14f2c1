import { staticContext, verdictOn } from '../../src/engine/verdict.ts';

export const UNIX = { cwd: '/home/dev/app', home: '/home/dev' };
export const WINDOWS = { cwd: 'C:\\Users\\dev\\app', home: 'C:\\Users\\dev' };

/** Judges a Bash command or any other call in static mode. Nothing is ever run. */
export function judge(call, { cwd, home } = UNIX, overrides = {}) {
  const toolCall = typeof call === 'string' ? { kind: 'shell', dialect: 'bash', command: call } : call;
  const where = ['powershell', 'cmd'].includes(toolCall.dialect) && cwd === UNIX.cwd ? WINDOWS : { cwd, home };
  const verdict = verdictOn(toolCall, { ...staticContext(where.cwd, where.home), ...overrides });
  return { ...verdict, rules: verdict.findings.map(({ rule }) => rule.id) };
}
