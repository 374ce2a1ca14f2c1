import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import * as z from 'zod/mini';
import { compare, heading, median, milliseconds, percentile, row, timedAsync } from './measure.ts';
import { CLI, type Sandbox } from './sandbox.ts';

const SESSIONS = 20;
const EMPTY_SCRIPT_ROUNDS = 30;
const QUERIES = ['', 'git log', 'no-such-word', 'rg', 'deny home'];

const SuccessfulReply = z.object({ result: z.object({ isError: z.optional(z.literal(false)) }) });

/** A bare client on a bare `spawn`, so that the time is the server's alone. */
export class Session {
  private readonly server;
  private readonly lines;

  constructor({ env, project }: Sandbox) {
    this.server = spawn(process.execPath, [CLI, 'mcp', 'serve', '--stdio'], { env, cwd: project });
    this.lines = createInterface({ input: this.server.stdout })[Symbol.asyncIterator]();
  }

  async request(method: string, params: object): Promise<void> {
    this.server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    const { value } = await this.lines.next();
    if (!SuccessfulReply.safeParse(JSON.parse(value)).success) throw new Error(`${method} failed: ${value}`);
  }

  initialize(): Promise<void> {
    return this.request('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'bench', version: '1' },
    });
  }

  search(query: string): Promise<void> {
    return this.request('tools/call', { name: 'search', arguments: { query } });
  }

  peakMegabytes(): number {
    const status = readFileSync(`/proc/${this.server.pid}/status`, 'utf8');
    const kibibytes = Number(/^VmHWM:\s*(\d+) kB/m.exec(status)?.[1]);
    return kibibytes / 1024;
  }

  async close(): Promise<void> {
    this.server.stdin.end();
    await once(this.server, 'exit');
  }
}

export async function benchMcp(sandbox: Sandbox): Promise<void> {
  const starts: number[] = [];
  const searches: number[] = [];
  for (let round = 0; round < SESSIONS; round++) {
    const start = performance.now();
    const session = new Session(sandbox);
    await session.initialize();
    await session.search('git');
    starts.push(performance.now() - start);
    for (const query of QUERIES) searches.push(await timedAsync(() => session.search(query)));
    await session.close();
  }
  const { empty } = compare({ empty: sandbox.emptyScript() }, EMPTY_SCRIPT_ROUNDS);
  const ratio = median(starts) / empty;

  heading('MCP server, on the receipts written above');
  row('start to first search result (median)', milliseconds(median(starts)));
  row('the same / empty Node script', `${ratio.toFixed(1)}x`);
  row('search (95th percentile)', milliseconds(percentile(searches, 0.95)));
}
