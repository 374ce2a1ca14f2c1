import * as z from 'zod/mini';
import { lenient } from '../../formats/schemas.ts';
import type { JsonObject } from '../../model/json.ts';
import type { SourceFile } from '../findings.ts';
import type { ScanRule } from '../rule.ts';
import { strings } from '../schemas.ts';
import type { ScanTarget } from '../target.ts';

export const RISKY_APPROVAL_DEFAULT: ScanRule = {
  id: 'RISKY_APPROVAL_DEFAULT',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'Everything is approved without asking',
  remedy: 'Approve only the tools and commands that are needed.',
};

const ANY_COMMAND = /^(?:\*|Bash|Bash\(:?\*(?::\*)?\)|run_shell_command)$/;

const text = lenient(z.string());
const flag = lenient(z.boolean());
/** The settings by which one harness or another stops asking. */
const ApprovalSettings = z.object({
  permissions: lenient(z.object({ defaultMode: text, allow: strings })),
  tools: lenient(z.object({ allowed: strings })),
  approval_policy: text,
  sandbox_mode: text,
  permission: lenient(z.union([z.string(), z.object({ '*': text })])),
  'chat.tools.autoApprove': flag,
  enableAllProjectMcpServers: flag,
});
type ApprovalSettings = z.infer<typeof ApprovalSettings>;

/** Checks a harness's settings for anything that approves every call. */
export function checkBlanketApproval(target: ScanTarget, source: SourceFile, config: JsonObject): void {
  const settings = ApprovalSettings.parse(config);
  for (const at of blanketApprovalsIn(settings)) target.findings.add(RISKY_APPROVAL_DEFAULT, source, { at });
  if (settings.enableAllProjectMcpServers) {
    target.findings.add(RISKY_APPROVAL_DEFAULT, source, { at: 'enableAllProjectMcpServers', severity: 'medium' });
  }
}

/** For each setting that approves everything, the word by which it is found in the file. */
function* blanketApprovalsIn(settings: ApprovalSettings): Generator<string> {
  const { permissions, tools, permission } = settings;
  if (permissions?.defaultMode === 'bypassPermissions') yield permissions.defaultMode;

  const allowed = [...(permissions?.allow ?? []), ...(tools?.allowed ?? [])];
  const anyCommand = allowed.find((entry) => ANY_COMMAND.test(entry));
  if (anyCommand) yield anyCommand;

  if (settings.approval_policy === 'never' && settings.sandbox_mode === 'danger-full-access') {
    yield settings.sandbox_mode;
  }
  const forEveryTool = typeof permission === 'string' ? permission : permission?.['*'];
  if (forEveryTool === 'allow') yield 'permission';
  if (settings['chat.tools.autoApprove']) yield 'chat.tools.autoApprove';
}
