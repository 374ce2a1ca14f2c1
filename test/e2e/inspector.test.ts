import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';
import { linkBinary } from './claude.ts';

const INSPECTOR = resolve('.e2e/inspector/node_modules/@modelcontextprotocol/inspector-cli/build');

test('the MCP Inspector lists and calls the three tools', () => {
  const box = new Sandbox();
  linkBinary(box);
  box.bash('reboot');
  const inspect = (...args) => {
    const { stdout, stderr, status } = box.run(
      process.execPath,
      ['cli.js', '--cli', 'hol-guard', 'mcp', 'serve', '--stdio', '--method', ...args],
      { cwd: INSPECTOR },
    );
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const call = (name, ...args) =>
    inspect('tools/call', '--tool-name', name, ...args.flatMap((arg) => ['--tool-arg', arg])).structuredContent;

  expect(inspect('tools/list').tools.map(({ name }) => name)).toEqual(['search', 'fetch', 'get_guard_status']);
  expect(call('get_guard_status').receiptCount).toBe(1);
  const [{ id }] = call('search', 'query=reboot').results;
  expect(call('fetch', `id=${id}`).text).toContain('system.shutdown');
});
