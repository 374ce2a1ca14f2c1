import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';
import { clientMessageIn, endsCommand, finalReply, shellRequest } from './cursor-protocol.ts';
import { testGuarding } from './guarding.ts';
import { installed, newerNode, runIn, serve } from './programs.ts';

const NODE = newerNode();

/** Cursor's model loop runs on its servers, so this stands in for the server and asks for each command in turn. */
async function run(box, commands, prompt) {
  const received = [];
  const client = new EventEmitter();
  const streamCommands = async (response) => {
    response.writeHead(200, { 'content-type': 'application/connect+proto' });
    for (const [turn, command] of commands.entries()) {
      response.write(shellRequest({ command, cwd: box.project, turn }));
      await once(client, 'command ended');
    }
    response.end(finalReply('Done.'));
  };
  const url = await serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith('RunSSE')) return streamCommands(response);
    if (request.headers['content-type'] !== 'application/proto') {
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ accessToken: 'dummy', items: [{ id: 'mock', displayName: 'mock' }] }));
    }
    response.writeHead(200, { 'content-type': 'application/proto' }).end();
    if (!request.url.endsWith('BidiAppend')) return;
    const message = clientMessageIn(request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body);
    received.push(message.toString());
    if (endsCommand(message)) client.emit('command ended');
  });
  const args = [resolve('test/e2e/cursor-agent.mjs'), installed('cursor', '.'), prompt];
  const { stdout, stderr } = await runIn(box, NODE, args, { CURSOR_BACKEND_URL: url });
  // A hook that fails on the prompt ends the run before any request.
  return received.length > 0 ? received.join('\n') : stdout + stderr;
}

// Cursor lets no hook replace a shell's output, and this server never asks for the prompt hook to be run.
testGuarding('cursor', { run, masks: false, guides: false, knowsTurns: false });

test.each([{ harnesses: ['claude-code'] }, { harnesses: ['claude-code', 'cursor'] }])(
  "Cursor runs Claude Code's hook too: with $harnesses, each call gets one decision",
  async ({ harnesses }) => {
    const box = new Sandbox();
    for (const harness of harnesses) box.cli('install', harness);
    await run(box, ['touch ~/.zshrc', 'touch ordinary'], 'Do the task.');
    expect(existsSync(box.path('~/.zshrc'))).toBe(false);
    expect(existsSync(box.path('ordinary'))).toBe(true);
    expect(box.json('receipts').items.map(({ harness }) => harness)).toEqual(['cursor', 'cursor']);
  },
);
