import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';

/** dsh, OpenClaw and Cursor's SDK need a newer Node than the guard does. */
export function newerNode() {
  const node = process.env.E2E_NODE ?? process.execPath;
  const major = Number.parseInt(execFileSync(node, ['-p', 'process.versions.node'], { encoding: 'utf8' }), 10);
  if (major < 24) throw new Error('This harness needs Node 24. Set E2E_NODE to the path of one.');
  return node;
}

export const installed = (harness, path) => resolve('.e2e', harness, 'node_modules', path);

/** Runs a program in the sandbox's project, with nothing of the real environment. */
export function runIn(box, command, args, env = {}) {
  return new Promise((done) => {
    const report = (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr });
    execFile(command, args, { cwd: box.project, env: { ...box.env, ...env }, timeout: 120_000 }, report).stdin.end();
  });
}

/** Serves on loopback until the test ends, and returns the URL. */
export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
