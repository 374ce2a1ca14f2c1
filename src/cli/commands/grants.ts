import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { realPath } from '../../app/review/workspace.ts';
import { harnessNamed } from '../../catalog/index.ts';
import { withHome } from '../../engine/paths/tilde.ts';
import { RULES } from '../../engine/rules/index.ts';
import { isOverridable } from '../../engine/rules/rule.ts';
import { parseArtifactId } from '../../model/artifact-id.ts';
import { printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { addGrant, type Grant } from '../../store/grants.ts';
import { SHORT_ID } from '../../store/receipts.ts';
import { accountName } from '../../system/account.ts';
import { hoursFromNow } from '../../system/clock.ts';
import { addCommand } from '../common.ts';
import { type CommonOptions, currentWorkspace, homeOf, startFolderOf } from '../common-options.ts';
import { parseHours } from '../option-values.ts';
import { localTime, print, printJson } from '../output.ts';

const SCOPES = ['artifact', 'workspace', 'harness', 'global'];

interface GrantOptions extends CommonOptions {
  readonly rule?: string;
  readonly path?: string[];
  readonly command?: string[];
  readonly artifactId?: string;
  readonly scope: string;
  readonly reason?: string;
  readonly expiresInHours?: number;
}

export function addGrants(program: Command): void {
  const examples = [
    'allow --rule git.force-push --command "git push -f origin spike"',
    'deny claude-code --artifact-id claude-code:tool:WebFetch',
  ];
  for (const action of ['allow', 'deny'] as const) {
    addCommand(program, `${action} [harness]`, `always ${action} a rule's findings, a tool or an MCP server`, examples)
      .option('--rule <id>', 'the rule')
      .option('--path <paths...>', 'only for these exact paths')
      .option('--command <commands...>', 'only for these commands, as a stop message names the part')
      .option('--artifact-id <id>', 'a tool (<harness>:tool:<name>), or an MCP server as the inventory names it')
      .addOption(
        new Option('--scope <scope>', 'harness and global reach beyond this workspace')
          .choices(SCOPES)
          .default('workspace'),
      )
      .option('--reason <text>', 'a note for the record')
      .option('--expires-in-hours <hours>', 'end the grant after this long', parseHours)
      .action((harness: string | undefined, options: GrantOptions) => add(action, harness, options));
  }
}

function check(
  action: Grant['action'],
  harness: string | undefined,
  { rule, path, command, artifactId, scope }: GrantOptions,
): void {
  const refuse = (problem: string): never => {
    throw new UserError(problem, 'usage');
  };
  if (rule === undefined && artifactId === undefined) refuse(`Say what to ${action}, with --rule or --artifact-id.`);
  if (rule === undefined && (path || command)) refuse('--path and --command narrow a rule. Name it with --rule.');
  if (scope === 'harness' && harness === undefined) refuse('--scope harness needs the name of a harness.');
  if (artifactId !== undefined && !parseArtifactId(artifactId))
    refuse(
      `"${artifactId}" is neither a tool (such as claude-code:tool:Bash) nor an MCP server from "hol-guard inventory".`,
    );
  if (rule === undefined || rule.startsWith('custom.')) return;
  const known =
    RULES.find(({ id }) => id === rule) ?? refuse(`No rule has the id "${rule}". "hol-guard rules" lists them.`);
  if (action === 'allow' && !isOverridable(known))
    refuse(`No grant lifts ${rule}: it is critical, or protects the guard itself.`);
}

function add(action: Grant['action'], harness: string | undefined, options: GrantOptions): void {
  check(action, harness, options);
  const home = homeOf(options);
  const { rule, path = [], command = [], artifactId, scope, reason, expiresInHours } = options;
  const located = (written: string): string =>
    realPath(resolve(startFolderOf(options), withHome(written, home.userHome)));
  const targets = [...path.map(located), ...command].map(home.sanitize);
  const isEverywhere = (scope === 'harness' || scope === 'global') && options.workspace === undefined;
  const grant = addGrant(home, {
    action,
    rule,
    targets: targets.length > 0 ? targets : undefined,
    artifact: artifactId && home.sanitize(artifactId),
    workspace: isEverywhere ? undefined : home.sanitize(currentWorkspace(home, options)),
    harness: harness && harnessNamed(harness),
    by: accountName(),
    reason: reason && home.sanitize(reason),
    expires: expiresInHours === undefined ? undefined : hoursFromNow(expiresInHours),
  });
  if (options.json) printJson({ decision: grantJson(grant) });
  else print(`Saved: ${printable(describeGrant(grant))}`);
}

export function describeGrant({ id, action, rule, targets, artifact, workspace, harness, expires }: Grant): string {
  const parts = [
    `${id.slice(0, SHORT_ID)}  ${action} ${rule ?? artifact}`,
    rule && artifact && `from ${artifact}`,
    targets && `for ${targets.map((target) => `"${target}"`).join(', ')}`,
    `in ${workspace ?? 'every workspace'}`,
    harness && `under ${harness}`,
    expires && `until ${localTime(expires)}`,
  ];
  return parts.filter(Boolean).join(' ');
}

export function grantJson(grant: Grant): object {
  const wideScope = grant.harness ? 'harness' : 'global';
  return {
    decision_id: grant.id,
    action: grant.action === 'deny' ? 'block' : 'allow',
    scope: grant.workspace ? 'workspace' : wideScope,
    harness: grant.harness ?? null,
    workspace: grant.workspace ?? null,
    rule_id: grant.rule ?? null,
    targets: grant.targets ?? null,
    artifact_id: grant.artifact ?? null,
    reason: grant.reason ?? null,
    source: 'local',
    owner: grant.by,
    expires_at: grant.expires ?? null,
    updated_at: grant.time,
  };
}
