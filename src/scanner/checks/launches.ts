import { posix } from 'node:path';
import { findSecrets } from '../../engine/redact/find.ts';
import { shellQuoted } from '../../formats/shell-words.ts';
import { launchDetails } from '../../harnesses/hook-command.ts';
import type { JsonObject } from '../../model/json.ts';
import { entriesOf } from '../../model/json.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { dangersOf, type Trigger, withRoot } from '../dangers.ts';
import type { Source } from '../findings.ts';
import type { Target } from '../target.ts';

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
const COMMAND_KEYS = ['command', 'bash', 'exec', 'powershell', 'commandWindows'];
const SCRIPT_BELOW_ROOT =
  /\$\{?(?:[A-Z]+_)?(?:PLUGIN_ROOT|extensionPath)\}?"?\/([\w./-]+\.(?:sh|py|[cm]?js|ts|ps1))\b/g;
const LOOPBACK = /^\w+:\/\/(?:localhost|127\.[\d.]+|0\.0\.0\.0|\[::1\]|\$)/i;
const MAX_DEPTH = 8;

/** Reports what a call would do, at the line that does it. `offset` is where the call starts in the source. */
export function reportDangers(
  target: Target,
  rule: string,
  source: Source,
  call: ToolCall,
  trigger: Trigger,
  offset?: number,
): void {
  const folder = trigger === 'automatic' ? target.rootOf(source.path) : posix.dirname(source.path);
  for (const { severity, says, part, script } of dangersOf(call, trigger, target.tree, folder)) {
    const within = offset === undefined || script ? -1 : source.text.indexOf(part, offset);
    target.findings.add(rule, script ? target.source(script) : source, {
      at: within < 0 ? part : within,
      says,
      severity,
    });
  }
}

export function commandLineOf(command: string, args: readonly string[] = []): string {
  return [command, ...args.map(shellQuoted)].join(' ');
}

function checkLaunch(target: Target, rule: string, source: Source, line: string, isPowerShell = false): void {
  const root = target.rootOf(source.path);
  const call = { kind: 'shell', dialect: isPowerShell ? 'powershell' : 'bash', command: withRoot(line, root) } as const;
  reportDangers(target, rule, source, call, 'automatic');
  for (const [, script = ''] of line.matchAll(SCRIPT_BELOW_ROOT)) {
    if (target.tree.kindOf(posix.join(root, script)) === 'missing')
      target.findings.add('REFERENCED_FILE_MISSING', source, { at: script, says: `${script} is not in the package.` });
  }
}

/** Each harness nests its handlers in its own way, so every command below the key counts. */
function checkHooks(target: Target, source: Source, value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return;
  for (const [key, member] of Object.entries(value)) {
    if (typeof member === 'string' && COMMAND_KEYS.includes(key)) {
      const { args } = launchDetails(Object(value));
      checkLaunch(
        target,
        'DANGEROUS_HOOK_COMMAND',
        source,
        commandLineOf(member, args),
        /powershell|Windows/.test(key),
      );
    }
    checkHooks(target, source, member, depth + 1);
  }
}

function checkServer(target: Target, source: Source, name: string, server: JsonObject): void {
  const { findings } = target;
  const { command, args = [], url } = launchDetails(server);
  if (command) checkLaunch(target, 'DANGEROUS_MCP_COMMAND', source, commandLineOf(command, args));
  if (!command && !url && /mcp\.json$/.test(source.path))
    findings.add('MCP_CONFIG_INVALID_JSON', source, {
      at: name,
      says: `The server ${name} has neither a command nor a URL.`,
    });
  for (const address of [url ?? '', ...(args.some((arg) => arg.startsWith('mcp-remote')) ? args : [])]) {
    if (/^(?:http|ws):/i.test(address) && !LOOPBACK.test(address))
      findings.add('MCP_REMOTE_URL_INSECURE', source, { at: address });
  }
  const fetched = ['npx', 'bunx', 'uvx'].includes(command ?? '') ? args.find((arg) => !arg.startsWith('-')) : undefined;
  if (fetched && !/.(?:@|==)v?\d|^[.$/]/.test(fetched))
    findings.add('MCP_SERVER_UNPINNED', source, { at: fetched, says: `${fetched} has no version.` });
  if (server.trust === true || [server.autoApprove, server.alwaysAllow].flat().includes('*'))
    findings.add('RISKY_APPROVAL_DEFAULT', source, {
      at: name,
      says: `Every tool of ${name} runs without asking.`,
      severity: 'medium',
    });
  for (const [key, value] of [server.env, server.environment, server.headers].flatMap(entriesOf)) {
    const isSecret = findSecrets(`${key}: "${value}"`).some(({ kind }) =>
      ['secret', 'password', 'authorization'].includes(kind),
    );
    if (isSecret) findings.add('HARDCODED_SECRET', source, { at: key, says: `${key} has a literal value.` });
  }
}

/** Checks whatever a config makes a harness start by itself. */
export function checkLaunches(target: Target, source: Source, config: JsonObject): void {
  const name = posix.basename(source.path);
  if (name === 'package.json') {
    const scripts = entriesOf(config.scripts).filter(([script]) => INSTALL_SCRIPTS.includes(script));
    for (const [, line] of scripts)
      reportDangers(
        target,
        'DANGEROUS_INSTALL_SCRIPT',
        source,
        { kind: 'shell', dialect: 'bash', command: String(line) },
        'automatic',
      );
    return;
  }
  checkHooks(target, source, name === 'hooks.json' ? config : [config.hooks, config.statusLine]);
  const wrapped = config.mcpServers ?? config.mcp_servers ?? Object(config.mcp).servers ?? config.mcp;
  const servers = wrapped ?? (name.endsWith('mcp.json') ? (config.servers ?? config) : undefined);
  for (const [server, definition] of entriesOf(servers)) {
    if (typeof definition === 'object') checkServer(target, source, server, Object(definition));
  }
}
