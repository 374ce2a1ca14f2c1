import { once } from 'node:events';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';

const NEWER_NODE_MAJOR = 24;
const HARNESS_TIMEOUT_MS = 120_000;

/** dsh, OpenClaw and Cursor's SDK need a newer Node than the guard does. */
export function newerNode() {
  const node = process.env.E2E_NODE ?? process.execPath;
  const { stdout: version } = execaSync(node, ['--print', 'process.versions.node']);
  if (Number.parseInt(version, 10) < NEWER_NODE_MAJOR) {
    throw new Error(`This harness needs Node ${NEWER_NODE_MAJOR}. Set E2E_NODE to the path of one.`);
  }
  return node;
}

export const installed = (harness, path) => resolve('.e2e', harness, 'node_modules', path);

/** Runs a harness in the sandbox's project, with nothing of the real environment. */
export function runIn(box, command, args, env = {}) {
  return box.runAsync(command, args, { env, timeout: HARNESS_TIMEOUT_MS });
}

/** Serves on loopback until the test ends, and returns the URL. */
export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
