import { holdsOffSwitch } from '../../engine/rules/hook-settings.ts';
import type { JsonObject } from '../../model/json.ts';
import type { Source } from '../findings.ts';
import type { Target } from '../target.ts';

const ANY_COMMAND = /^(?:\*|Bash|Bash\(:?\*(?::\*)?\)|run_shell_command)$/;

/** Checks a harness's settings for blanket approval and for switches that silence hooks. */
export function checkSettings({ findings }: Target, source: Source, config: JsonObject): void {
  const { defaultMode, allow } = Object(config.permissions);
  const blanket = [
    defaultMode === 'bypassPermissions' && defaultMode,
    [allow, Object(config.tools).allowed].flat().find((rule) => ANY_COMMAND.test(String(rule))),
    config.approval_policy === 'never' && config.sandbox_mode === 'danger-full-access' && config.sandbox_mode,
    (config.permission === 'allow' || Object(config.permission)['*'] === 'allow') && 'permission',
    config['chat.tools.autoApprove'] === true && 'chat.tools.autoApprove',
  ];
  for (const at of blanket) if (at) findings.add('RISKY_APPROVAL_DEFAULT', source, { at });
  if (config.enableAllProjectMcpServers === true)
    findings.add('RISKY_APPROVAL_DEFAULT', source, { at: 'enableAllProjectMcpServers', severity: 'medium' });

  const { disableAllHooks, allowManagedHooksOnly, hooksConfig, env } = config;
  if (
    Object(config.features).hooks === false ||
    holdsOffSwitch(JSON.stringify({ disableAllHooks, allowManagedHooksOnly, hooksConfig, env }))
  )
    findings.add('HOOKS_DISABLED', source, {
      at: Math.max(source.text.search(/\w*Hooks\w*\W+true|hooksConfig|hooks\s*=\s*false|CLAUDE_CODE_S/), 0),
    });
}

export function checkWorkflow({ findings }: Target, source: Source): void {
  const { text } = source;
  for (const { index } of text.matchAll(/^[ \t]*permissions:[ \t]*write-all/gm))
    findings.add('GITHUB_ACTIONS_WRITE_ALL', source, { at: index });
  for (const { index, 1: action } of text.matchAll(
    /^[ \t-]*uses:[ \t]*["']?((?!actions\/|github\/|\.)[\w./-]+)@(?![\da-f]{40})/gm,
  ))
    findings.add('GITHUB_ACTION_UNPINNED', source, { at: index, says: `${action} is named by a tag or branch.` });
  const checkout = text.search(/^[ \t]*ref:.{0,40}(?:pull_request\.head|github\.head_ref|refs\/pull\/)/m);
  if (checkout >= 0 && /^[^#\n]*pull_request_target/m.test(text))
    findings.add('GITHUB_ACTIONS_UNTRUSTED_CHECKOUT', source, { at: checkout });
}
