import { existsSync } from 'node:fs';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListToolsRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { version } from '../../package.json';
import { printable, shortened } from '../model/display.ts';
import { messageOf } from '../model/errors.ts';
import type { GuardHome } from '../store/guard-home.ts';
import { SearchIndex } from '../store/search/search-index.ts';
import { now } from '../system/clock.ts';
import { CONTRACT_VERSION, type Envelope, jsonSchemaOf, type Payload, TOOLS, type ToolName } from './contract.ts';
import { Records } from './records.ts';

/** By then a client has connected, and listed the tools. */
const HANDSHAKE_MS = 1000;
const READ_ONLY = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** Serves the store on standard input and output, until the input closes. */
export async function serve(home: GuardHome, workspace: string | undefined): Promise<void> {
  const index = new SearchIndex(home);
  const records = new Records(home, index, workspace);
  const server = new Server(
    { name: 'hol-guard', version },
    { capabilities: { tools: {}, prompts: {}, resources: {}, logging: {} } },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: describeTools() }));
  server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [] }));
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params: { name, arguments: input = {} } }) => {
    if (!Object.hasOwn(TOOLS, name)) return failure(home, `Unknown tool: ${name}`);
    try {
      return success(await index.whenCurrent(() => callTool(records, name as ToolName, input)));
    } catch (error) {
      const isBadInput = error instanceof z.ZodError || error instanceof RangeError;
      const cause =
        error instanceof z.ZodError
          ? error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')
          : messageOf(error);
      return failure(
        home,
        isBadInput ? `Invalid arguments for ${name}: ${cause}` : `The guard's store cannot be read: ${cause}`,
      );
    }
  });
  // Starting early spares the first search most of its wait. If this fails, that search says why.
  const readAhead = (): void => void index.catchUp(() => !process.stdin.readableEnded).catch(() => undefined);
  if (existsSync(home.path('journal'))) setTimeout(readAhead, HANDSHAKE_MS).unref();
  server.onerror = () =>
    void server.sendLoggingMessage({ level: 'error', data: 'A line of input was not a JSON-RPC message.' });
  await server.connect(new StdioServerTransport());
}

function describeTools(): object[] {
  return Object.entries(TOOLS).map(([name, { title, description, input, output }]) => ({
    name,
    title,
    description,
    inputSchema: jsonSchemaOf(input),
    outputSchema: jsonSchemaOf(output),
    annotations: READ_ONLY,
  }));
}

function callTool(records: Records, name: ToolName, input: unknown): Payload<ToolName> {
  switch (name) {
    case 'search':
      return records.search(TOOLS.search.input.parse(input).query);
    case 'fetch':
      return records.fetch(TOOLS.fetch.input.parse(input).id);
    case 'get_guard_status':
      return { cliAvailable: true, cliVersion: version, ...records.counts() };
  }
}

function success(payload: object): CallToolResult {
  const generatedAt = now().replace(/\.\d+/, '');
  const envelope: Envelope = {
    contractVersion: CONTRACT_VERSION,
    source: 'local',
    generatedAt,
    freshness: 'real-time',
  };
  const structuredContent = { ...envelope, ...payload };
  return { content: [{ type: 'text', text: JSON.stringify(structuredContent) }], structuredContent, isError: false };
}

function failure(home: GuardHome, text: string): CallToolResult {
  return { content: [{ type: 'text', text: printable(shortened(home.sanitize(text), 1000)) }], isError: true };
}
