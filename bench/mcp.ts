import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { against, compare, heading, median, milliseconds, percentile, row } from './measure.ts';
import { CLI, type Sandbox } from './sandbox.ts';

/** A bare client, so that the time is the server's alone. */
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
    const { result } = JSON.parse(value);
    if (!result || result.isError) throw new Error(`${method} failed: ${value}`);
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
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${this.server.pid}/status`, 'utf8'))?.[1]) / 1024;
  }

  async close(): Promise<void> {
    this.server.stdin.end();
    await once(this.server, 'exit');
  }
}

export async function benchMcp(sandbox: Sandbox): Promise<void> {
  const starts: number[] = [];
  const searches: number[] = [];
  for (let round = 0; round < 20; round++) {
    const start = performance.now();
    const session = new Session(sandbox);
    await session.initialize();
    await session.search('git');
    starts.push(performance.now() - start);
    for (const query of ['', 'git log', 'no-such-word', 'rg', 'deny home']) {
      const before = performance.now();
      await session.search(query);
      searches.push(performance.now() - before);
    }
    await session.close();
  }
  const { empty } = compare({ empty: sandbox.emptyScript() }, 30);
  const ratio = median(starts) / empty;

  heading('MCP server, on the receipts written above');
  row('start to first search result (median)', milliseconds(median(starts)));
  row('the same / empty Node script', `${ratio.toFixed(1)}x`, against(ratio, 7, '7x'));
  row('search (95th percentile)', milliseconds(percentile(searches, 0.95)));
}
