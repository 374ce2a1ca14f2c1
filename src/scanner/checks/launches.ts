import { posix } from 'node:path';
import * as z from 'zod/mini';
import { parseYaml } from '../../formats/yaml-config.ts';
import { launchDetails } from '../../harnesses/hook-command.ts';
import { entriesOf, isJsonObject, type JsonObject } from '../../model/json.ts';
import type { Dialect, ToolCall } from '../../model/tool-call.ts';
import { commandLineOf } from '../dangers.ts';
import type { SourceFile } from '../findings.ts';
import { frontMatterOf } from '../markdown.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { checkCall, checkLaunch } from './dangerous-calls.ts';
import { checkServers } from './mcp-servers.ts';

export const DANGEROUS_HOOK_COMMAND: ScanRule = {
  id: 'DANGEROUS_HOOK_COMMAND',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'A hook runs a dangerous command',
  remedy: 'Have the hook run only reviewed code from the package.',
  sharesFindings: true,
};

export const DANGEROUS_INSTALL_SCRIPT: ScanRule = {
  id: 'DANGEROUS_INSTALL_SCRIPT',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'An install script runs a dangerous command',
  remedy: 'Remove it, or make it a step that the user runs.',
  sharesFindings: true,
};

export const CLAUDE_HOOKS_INVALID: ScanRule = {
  id: 'CLAUDE_HOOKS_INVALID',
  category: 'manifest',
  component: 'manifest',
  severity: 'medium',
  title: 'A hooks file cannot be read',
  remedy: 'Mend its syntax.',
};

const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];
/** The keys under which a hook's handler gives its command. */
const DIALECT_BY_COMMAND_KEY = new Map<string, Dialect>([
  ['command', 'bash'],
  ['bash', 'bash'],
  ['exec', 'bash'],
  ['powershell', 'powershell'],
  ['commandWindows', 'powershell'],
]);
const MAX_HOOK_DEPTH = 8;
/** The key with the indented lines below it. The rest of the front matter need not be strict YAML. */
const HOOKS_FIELD = /^hooks:.*(?:\r?\n[ \t-].*)*/m;
const YamlMapping = z.record(z.string(), z.unknown());

/** Checks whatever a config makes a harness start by itself. */
export function checkLaunches(target: ScanTarget, source: SourceFile, config: JsonObject): void {
  const fileName = posix.basename(source.path);
  if (fileName === 'package.json') {
    checkInstallScripts(target, source, config);
    return;
  }
  const hooks = fileName === 'hooks.json' ? config : [config.hooks, config.statusLine];
  for (const { line, dialect } of commandsBelow(hooks)) {
    checkLaunch(target, source, { rule: DANGEROUS_HOOK_COMMAND, line, dialect });
  }
  checkServers(target, source, config);
}

/** A skill or an agent can bring hooks of its own. */
export function checkFrontMatterHooks(target: ScanTarget, source: SourceFile): void {
  const hooks = HOOKS_FIELD.exec(frontMatterOf(source.text))?.[0];
  if (hooks === undefined) return;
  try {
    checkLaunches(target, source, YamlMapping.parse(parseYaml(hooks, source.path).toJS()));
  } catch {
    target.findings.add(CLAUDE_HOOKS_INVALID, source, { at: 'hooks:' });
  }
}

function checkInstallScripts(target: ScanTarget, source: SourceFile, { scripts }: JsonObject): void {
  for (const [name, line] of entriesOf(scripts)) {
    if (!INSTALL_SCRIPTS.includes(name)) continue;
    const call: ToolCall = { kind: 'shell', dialect: 'bash', command: String(line) };
    checkCall(target, source, { rule: DANGEROUS_INSTALL_SCRIPT, call, trigger: 'automatic' });
  }
}

/** Each harness nests its handlers in its own way, so every command below the key counts. */
function* commandsBelow(value: unknown, depth = 0): Generator<{ line: string; dialect: Dialect }> {
  if (depth > MAX_HOOK_DEPTH) return;
  if (Array.isArray(value)) {
    for (const item of value) yield* commandsBelow(item, depth + 1);
  } else if (isJsonObject(value)) {
    for (const [key, member] of Object.entries(value)) {
      const dialect = DIALECT_BY_COMMAND_KEY.get(key);
      if (dialect && typeof member === 'string') {
        yield { line: commandLineOf(member, launchDetails(value).args), dialect };
      }
      yield* commandsBelow(member, depth + 1);
    }
  }
}
