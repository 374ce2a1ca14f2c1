import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Guard } from '../app/guard.ts';
import { localMcpTools, prepareSearch } from '../app/mcp-tools.ts';
import { createServer } from './server.ts';

/** By then a client has connected, and listed the tools. */
const HANDSHAKE_MS = 1000;

/** Serves this machine's records on standard input and output, until the input closes. */
export async function serveStdio(guard: Guard, workspace: string | undefined): Promise<void> {
  const server = createServer({
    tools: () => localMcpTools(guard.reopened(), workspace),
    sanitize: (text) => guard.reopened().sanitize(text),
  });
  setTimeout(() => prepareSearch(guard, () => !process.stdin.readableEnded), HANDSHAKE_MS).unref();
  server.onerror = () =>
    void server.sendLoggingMessage({ level: 'error', data: 'A line of input was not a JSON-RPC message.' });
  await server.connect(new StdioServerTransport());
}
