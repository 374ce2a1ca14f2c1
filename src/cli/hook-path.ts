import type { HookPath } from '../app/resident/hook-path.ts';

export function describeHookPath(path: HookPath): string {
  if (path.kind === 'node') return `each starts Node, because ${path.because}`;
  const state = path.pid === undefined ? 'which starts with the next call' : `process ${path.pid}`;
  return `answered by the resident, ${state}`;
}
