import { against, compare, heading, milliseconds, peakMegabytes, row } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const ROUNDS = 60;

export function benchHook(sandbox: Sandbox): void {
  const bash = (command: string): string => sandbox.payload('Bash', { command });
  const ordinary = bash('npm run lint -- --fix && git diff --stat | tail -n 3');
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
