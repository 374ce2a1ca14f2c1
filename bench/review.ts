import { checkCommand } from 'cc-safety-net/api';
import { reviewCall } from '../src/app/review/review.ts';
import { liveSituation } from '../src/app/review/situation.ts';
import { verdictOn } from '../src/engine/verdict.ts';
import { GuardHome } from '../src/store/guard-home.ts';
import { against, compare, heading, median, milliseconds, row, timed } from './measure.ts';
import type { Sandbox } from './sandbox.ts';

const COMMANDS = [
  'git log --oneline -20 -- src/ | grep -i fix',
  'cargo test --workspace 2>&1 | tail -n 40',
  'cd src && rg -n "TODO|FIXME" --glob "*.ts" | wc -l',
  'docker compose ps --format json | jq -r ".[].Name"',
  'mkdir -p out && for f in a b c; do cp "src/$f.ts" out/; done',
  'gh pr checks 412 --watch',
  'sed -n 40,90p src/main.ts',
  'go build ./... && go vet ./...',
];
const ROUNDS = 500;

export function benchReview(sandbox: Sandbox): void {
  const home = new GuardHome({ home: sandbox.home });
  const where = { cwd: sandbox.project, masksOutput: true };
  const medianOf = (review: (command: string) => unknown, rounds = ROUNDS): number =>
    median(Array.from({ length: rounds }, () => COMMANDS.map((command) => timed(() => review(command)))).flat());
  const callOf = (command: string) => ({ kind: 'shell', dialect: 'bash', command }) as const;

  const verdict = medianOf((command) => verdictOn(callOf(command), liveSituation(home, where)));
  const recorded = medianOf((command) =>
    reviewCall(home, { ...where, harness: 'claude-code', tool: 'Bash', call: callOf(command) }),
  );
  // The peer reads its settings from the home folder.
  process.env.HOME = sandbox.home;
  const peer = medianOf((command) => checkCommand({ command, cwd: sandbox.project }), 50);

  heading('In-process review (median)');
  row('verdict, with settings and disk', milliseconds(verdict), against(verdict, 0.2, '0.2 ms'));
  row('verdict and receipt', milliseconds(recorded));
  row('cc-safety-net checkCommand', milliseconds(peer));
}

const MEGABYTE = 1024 * 1024;
const filled = (piece: string): string => piece.repeat(Math.floor(MEGABYTE / piece.length));

export function benchLargeCommands(sandbox: Sandbox): void {
  const commands: [name: string, command: string, expected: string][] = [
    ['1 MB here-document', `cat > notes.md <<'END'\n${filled('Some text, and more.\n')}END`, ''],
    ['1 MB of short commands', filled('echo a | cat;'), '"ask"'],
    ['1 MB of arguments', `echo ${filled('word ')}`, ''],
    ['1 MB of paths to delete', `rm ${filled('a/b.txt ')}`, '"ask"'],
    ['1 MB of inline code', `python3 - <<'END'\n${filled('total = add(total, [1, 2])\n')}END`, ''],
    ['10,000 nested substitutions', `echo ${'$(echo '.repeat(10_000)}x${')'.repeat(10_000)}`, '"ask"'],
  ];
  heading('Installed hook, very large commands');
  for (const [name, command, expected] of commands) {
    const { time } = compare({ time: sandbox.hook(sandbox.payload('Bash', { command }), expected) }, 3);
    row(name, milliseconds(time), against(time, 1000, '1 s'));
  }
}
