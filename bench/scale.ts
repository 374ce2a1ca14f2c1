import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { publicDigits } from '../src/store/index/entries.ts';
import { newId } from '../src/store/receipts.ts';
import { Session } from './mcp.ts';
import { against, compare, heading, milliseconds, percentile, row } from './measure.ts';
import { CLI, Sandbox } from './sandbox.ts';

const PER_DAY = 20_000;
const COMMANDS = [
  'git log --oneline -- src/part',
  'npm test -- suite',
  'cargo build -p crate',
  'rg -n TODO lib/mod',
  'docker compose logs web',
];

/** Writes a journal directly, and returns the id of one receipt from each day. */
function writeJournal(sandbox: Sandbox, count: number): string[] {
  const folder = join(sandbox.home, '.hol-guard', 'journal');
  mkdirSync(folder, { recursive: true });
  return Array.from({ length: count / PER_DAY }, (_, day) => {
    const time = new Date(Date.UTC(2026, 0, 1 + day)).toISOString();
    const receipts = Array.from({ length: PER_DAY }, (_receipt, at) => {
      const summary = `${COMMANDS[at % COMMANDS.length]}${day * PER_DAY + at}`;
      return {
        v: 1,
        type: 'receipt',
        id: newId(),
        time,
        harness: 'codex',
        workspace: '~/app',
        tool: 'Bash',
        summary,
        action: at % 100 === 0 ? 'deny' : 'allow',
      };
    });
    appendFileSync(
      join(folder, `${time.slice(0, 10)}.jsonl`),
      receipts.map((receipt) => `\n${JSON.stringify(receipt)}\n`).join(''),
    );
    return receipts[0]?.id ?? '';
  });
}

async function timeOf(work: () => Promise<void>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function slowTimeOf(inputs: readonly string[], work: (input: string) => Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 10; round++) for (const input of inputs) times.push(await timeOf(() => work(input)));
  return percentile(times, 0.95);
}

async function benchAt(count: number): Promise<void> {
  const sandbox = new Sandbox();
  const ids = writeJournal(sandbox, count).map((id) => `receipt:${publicDigits('receipt', id)}`);
  const session = new Session(sandbox);
  heading(`${count.toLocaleString('en')} receipts`);
  row('MCP handshake, with no index yet', milliseconds(await timeOf(() => session.initialize())));
  row('first search, which builds the index', milliseconds(await timeOf(() => session.search('git'))));
  const search = await slowTimeOf(['', 'git log', 'no-such-word', 'suite41', 'deny docker', 'cargo todo'], (query) =>
    session.search(query),
  );
  row('search (95th percentile)', milliseconds(search), against(search, 10, '10 ms'));
  const fetch = await slowTimeOf([...ids, `receipt:${'0'.repeat(24)}`], (id) =>
    session.request('tools/call', { name: 'fetch', arguments: { id } }),
  );
  row('fetch (95th percentile)', milliseconds(fetch), against(fetch, 10, '10 ms'));
  const short = await slowTimeOf(['zq'], (query) => session.search(query));
  row('a missing term too short to index', milliseconds(short), against(short, 500, '500 ms'));
  row(
    'peak memory of the server',
    `${session.peakMegabytes().toFixed(0)} MB`,
    against(session.peakMegabytes(), 150, '150 MB'),
  );
  await session.close();

  const subjects = {
    hook: sandbox.hook(sandbox.payload('Bash', { command: 'npm test' })),
    receipts: sandbox.node([CLI, 'receipts']),
    status: sandbox.node([CLI, 'status']),
  };
  for (const [name, time] of Object.entries(compare(subjects, 5))) row(name, milliseconds(time));
  rmSync(sandbox.root, { recursive: true });
}

export async function benchScale(): Promise<void> {
  for (const count of [100_000, 1_000_000]) await benchAt(count);
}
