import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import Ajv from 'ajv';
import { expect, onTestFinished } from 'vitest';

const ajv = new Ajv();

/** Starts a server and returns a client whose every successful reply is checked against the published contract. */
export async function connect(box, command, args) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, env: box.env, cwd: box.project }));
  onTestFinished(() => client.close());

  const call = async (name, input) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    expect(isError, content[0].text).toBe(false);
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    const contract = JSON.parse(readFileSync(`contracts/guard-mcp.v1/${name}.output.json`, 'utf8'));
    expect(ajv.validate(contract, structuredContent), ajv.errorsText()).toBe(true);
    return structuredContent;
  };
  return {
    client,
    search: async (query) => (await call('search', { query })).results,
    fetch: (id) => call('fetch', { id }),
    status: () => call('get_guard_status', {}),
  };
}
