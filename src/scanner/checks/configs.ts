import type { ConfigRole } from '../file-roles.ts';
import type { SourceFile } from '../findings.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { checkBlanketApproval } from './approvals.ts';
import { CLAUDE_HOOKS_INVALID, checkLaunches } from './launches.ts';
import { PLUGIN_JSON_INVALID } from './manifests.ts';
import { MCP_CONFIG_INVALID_JSON } from './mcp-servers.ts';
import { checkOffSwitches } from './off-switches.ts';

const RULE_IF_INVALID: Readonly<Record<ConfigRole, ScanRule | undefined>> = {
  mcp: MCP_CONFIG_INVALID_JSON,
  hooks: CLAUDE_HOOKS_INVALID,
  settings: PLUGIN_JSON_INVALID,
  shared: undefined,
};

export function checkConfig(target: ScanTarget, source: SourceFile, role: ConfigRole): void {
  const config = target.config(source, RULE_IF_INVALID[role]);
  if (!config) return;
  checkLaunches(target, source, config);
  checkBlanketApproval(target, source, config);
  checkOffSwitches(target, source, config);
}
