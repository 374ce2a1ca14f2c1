import * as z from 'zod/mini';
import { findSecrets } from '../../engine/redact/find.ts';
import { anything, lenient } from '../../formats/schemas.ts';
import { launchDetails } from '../../harnesses/hook-command.ts';
import { entriesOf, isJsonObject, type JsonObject } from '../../model/json.ts';
import { commandLineOf } from '../dangers.ts';
import type { SourceFile } from '../findings.ts';
import type { ScanRule } from '../rule.ts';
import { strings } from '../schemas.ts';
import type { ScanTarget } from '../target.ts';
import { RISKY_APPROVAL_DEFAULT } from './approvals.ts';
import { HARDCODED_SECRET } from './credentials.ts';
import { checkLaunch } from './dangerous-calls.ts';

export const DANGEROUS_MCP_COMMAND: ScanRule = {
  id: 'DANGEROUS_MCP_COMMAND',
  category: 'security',
  component: 'mcp',
  severity: 'high',
  title: 'An MCP server starts with a dangerous command',
  remedy: 'Start a pinned package, or a script in the plugin.',
  sharesFindings: true,
};

export const MCP_REMOTE_URL_INSECURE: ScanRule = {
  id: 'MCP_REMOTE_URL_INSECURE',
  category: 'security',
  component: 'mcp',
  severity: 'high',
  title: 'An MCP server is reached over plain HTTP',
  remedy: 'Use https.',
};

export const MCP_SERVER_UNPINNED: ScanRule = {
  id: 'MCP_SERVER_UNPINNED',
  category: 'security',
  component: 'mcp',
  severity: 'low',
  title: 'An MCP server is fetched at whatever version is newest',
  remedy: 'Name an exact version.',
};

export const MCP_CONFIG_INVALID_JSON: ScanRule = {
  id: 'MCP_CONFIG_INVALID_JSON',
  category: 'security',
  component: 'mcp',
  severity: 'medium',
  title: 'An MCP config cannot be read',
  remedy: 'Make it a JSON object of servers, each with a command or a URL.',
  concernsValidity: true,
};

const UNENCRYPTED_URL = /^(?:http|ws):/i;
const LOOPBACK_OR_VARIABLE_HOST = /^\w+:\/\/(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|\$)/i;
const PACKAGE_RUNNERS = ['npx', 'bunx', 'uvx'];
const HAS_VERSION = /.(?:@|==)v?\d/;
const PATH_OR_VARIABLE = /^[.$/]/;
/** The kinds that are known by their key. A vendor's token is found in any file. */
const NAMED_SECRET_KINDS = ['secret', 'password', 'authorization'];

const McpSection = lenient(z.object({ servers: anything }));
const ServerApprovals = z.object({ trust: lenient(z.boolean()), autoApprove: strings, alwaysAllow: strings });

/** Checks each MCP server that a config defines. */
export function checkServers(target: ScanTarget, source: SourceFile, config: JsonObject): void {
  for (const [name, definition] of entriesOf(serversIn(source, config))) {
    if (typeof definition !== 'object') continue;
    const server = isJsonObject(definition) ? definition : {};
    checkCommand(target, source, name, server);
    checkAddresses(target, source, server);
    checkPinning(target, source, server);
    checkApprovals(target, source, name, server);
    checkLiteralSecrets(target, source, server);
  }
}

function holdsOnlyServers({ path }: SourceFile): boolean {
  return path.endsWith('mcp.json');
}

function serversIn(source: SourceFile, config: JsonObject): unknown {
  const underKey = config.mcpServers ?? config.mcp_servers ?? McpSection.parse(config.mcp)?.servers ?? config.mcp;
  return holdsOnlyServers(source) ? (underKey ?? config.servers ?? config) : underKey;
}

function checkCommand(target: ScanTarget, source: SourceFile, name: string, server: JsonObject): void {
  const { command, args, url } = launchDetails(server);
  if (command) {
    checkLaunch(target, source, { rule: DANGEROUS_MCP_COMMAND, line: commandLineOf(command, args), dialect: 'bash' });
  } else if (!url && holdsOnlyServers(source)) {
    const description = `The server ${name} has neither a command nor a URL.`;
    target.findings.add(MCP_CONFIG_INVALID_JSON, source, { at: name, description });
  }
}

function checkAddresses({ findings }: ScanTarget, source: SourceFile, server: JsonObject): void {
  const { url = '', args = [] } = launchDetails(server);
  const isBridge = args.some((arg) => arg.startsWith('mcp-remote'));
  for (const address of isBridge ? [url, ...args] : [url]) {
    if (UNENCRYPTED_URL.test(address) && !LOOPBACK_OR_VARIABLE_HOST.test(address)) {
      findings.add(MCP_REMOTE_URL_INSECURE, source, { at: address });
    }
  }
}

function checkPinning({ findings }: ScanTarget, source: SourceFile, server: JsonObject): void {
  const { command = '', args = [] } = launchDetails(server);
  if (!PACKAGE_RUNNERS.includes(command)) return;
  const packageName = args.find((arg) => !arg.startsWith('-'));
  if (!packageName || HAS_VERSION.test(packageName) || PATH_OR_VARIABLE.test(packageName)) return;
  findings.add(MCP_SERVER_UNPINNED, source, { at: packageName, description: `${packageName} has no version.` });
}

function checkApprovals({ findings }: ScanTarget, source: SourceFile, name: string, server: JsonObject): void {
  const { trust, autoApprove, alwaysAllow } = ServerApprovals.parse(server);
  if (trust || autoApprove.includes('*') || alwaysAllow.includes('*')) {
    const description = `Every tool of ${name} runs without asking.`;
    findings.add(RISKY_APPROVAL_DEFAULT, source, { at: name, description, severity: 'medium' });
  }
}

function checkLiteralSecrets({ findings }: ScanTarget, source: SourceFile, server: JsonObject): void {
  for (const [key, value] of [server.env, server.environment, server.headers].flatMap(entriesOf)) {
    const isSecret = findSecrets(`${key}: "${value}"`).some(({ kind }) => NAMED_SECRET_KINDS.includes(kind));
    if (isSecret) findings.add(HARDCODED_SECRET, source, { at: key, description: `${key} has a literal value.` });
  }
}
