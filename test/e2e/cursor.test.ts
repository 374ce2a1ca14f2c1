import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { Sandbox } from '../helpers/sandbox.ts';
import { provesGuarding } from './guarding.ts';
import { installed, newerNode, runIn, serve } from './programs.ts';
import { decode, encode } from './protobuf.ts';

const NODE = newerNode();

function frame(flag, bytes) {
  const header = Buffer.from([flag, 0, 0, 0, 0]);
  header.writeUInt32BE(bytes.length, 1);
  return Buffer.concat([header, bytes]);
}

/** Cursor's model loop runs on its servers, so this stands in for the server and asks for each command in turn. */
async function run(box, commands, prompt) {
  const received = [];
  const operations = new EventEmitter();
  const drive = async (response) => {
    response.writeHead(200, { 'content-type': 'application/connect+proto' });
    for (const [at, command] of commands.entries()) {
      const [program] = command.split(' ');
      const shell = {
        1: command,
        2: box.project,
        3: 30_000,
        4: `call_${at}`,
        5: program,
        8: { 2: { 1: program, 3: command } },
      };
      response.write(frame(0, encode({ 2: { 1: at + 1, 14: shell, 15: `exec-${at + 1}` } })));
      await once(operations, 'closed');
    }
    for (const message of [{ 1: { 1: { 1: 'Done.' } } }, { 1: { 14: {} } }]) response.write(frame(0, encode(message)));
    response.end(frame(2, Buffer.from('{}')));
  };
  const url = await serve(async (request, response) => {
    const body = await buffer(request);
    if (request.url.endsWith('RunSSE')) return drive(response);
    if (request.headers['content-type'] !== 'application/proto') {
      response.writeHead(200, { 'content-type': 'application/json' });
      return response.end(JSON.stringify({ accessToken: 'dummy', items: [{ id: 'mock', displayName: 'mock' }] }));
    }
    response.writeHead(200, { 'content-type': 'application/proto' }).end();
    if (!request.url.endsWith('BidiAppend')) return;
    const fields = decode(request.headers['content-encoding'] === 'gzip' ? gunzipSync(body) : body);
    const message = fields[4] ?? Buffer.from(String(fields[1]), 'hex');
    received.push(message.toString());
    const control = decode(message)[5];
    if (control && decode(control)[1]) operations.emit('closed');
  });
  const { stdout, stderr } = await runIn(
    box,
    NODE,
    [resolve('test/e2e/cursor-agent.mjs'), installed('cursor', '.'), prompt],
    {
      CURSOR_BACKEND_URL: url,
    },
  );
  // A hook that fails on the prompt ends the run before any request.
  return received.length > 0 ? received.join('\n') : stdout + stderr;
}

// Cursor lets no hook replace a shell's output, and this server never asks for the prompt hook to be run.
provesGuarding('cursor', { run, masks: false, guides: false });

test.each([[['claude-code']], [['claude-code', 'cursor']]])(
  "Cursor runs Claude Code's hook too: with %j, each call gets one decision",
  async (harnesses) => {
    const box = new Sandbox();
    for (const harness of harnesses) box.cli('install', harness);
    await run(box, ['touch ~/.zshrc', 'touch ordinary'], 'Do the task.');
    expect([existsSync(box.path('~/.zshrc')), existsSync(box.path('ordinary'))]).toEqual([false, true]);
    expect(box.json('receipts').items.map(({ harness }) => harness)).toEqual(['cursor', 'cursor']);
  },
);
