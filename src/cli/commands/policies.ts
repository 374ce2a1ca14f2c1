import type { Command } from 'commander';
import { harnessNamed } from '../../catalog/index.ts';
import { counted, printable } from '../../model/display.ts';
import { UserError } from '../../model/errors.ts';
import { byIdPrefix } from '../../store/documents.ts';
import type { Grant } from '../../store/grants.ts';
import { listGrants, removeGrant } from '../../store/grants.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { addCommand } from '../common.ts';
import type { CommonOptions } from '../common-options.ts';
import { chosenWorkspace, homeOf } from '../common-options.ts';
import { print, printJson } from '../output.ts';
import { describeGrant, grantJson } from './grants.ts';

interface FilterOptions extends CommonOptions {
  readonly harness?: string;
  readonly artifactId?: string;
  readonly decisionId?: string;
  readonly all?: boolean;
}

export function addPolicies(program: Command): void {
  const policies = program.command('policies').description('list and remove grants');
  const withFilters = (command: Command): Command =>
    command
      .option('--harness <name>', 'only this harness')
      .option('--artifact-id <id>', 'only this artifact')
      .option('--decision-id <id>', 'only this grant');
  withFilters(addCommand(policies, 'list', 'list the grants', ['policies'], true)).action(list);
  withFilters(addCommand(policies, 'clear [id]', 'remove grants', ['policies remove 7c01', 'policies clear --all']))
    .alias('remove')
    .option('--all', 'every grant')
    .action(clear);
}

function chosenGrants(home: GuardHome, options: FilterOptions): Grant[] {
  const { harness, artifactId, decisionId } = options;
  const workspace = chosenWorkspace(home, options);
  const grants = decisionId === undefined ? listGrants(home) : [byIdPrefix(listGrants(home), decisionId, 'grant')];
  return grants.filter(
    (grant) =>
      (harness === undefined || grant.harness === harnessNamed(harness)) &&
      (artifactId === undefined || grant.artifact === artifactId) &&
      (workspace === undefined || grant.workspace === home.sanitize(workspace)),
  );
}

function list(options: FilterOptions): void {
  const grants = chosenGrants(homeOf(options), options);
  if (options.json) printJson({ items: grants.map(grantJson) });
  else if (grants.length > 0) print(...grants.map((grant) => printable(describeGrant(grant))));
  else print('No grants. "approvals approve <id> --remember", "allow" and "deny" add them.');
}

function clear(id: string | undefined, options: FilterOptions): void {
  const { all, harness, artifactId, workspace, decisionId = id } = options;
  if (!all && [harness, artifactId, workspace, decisionId].every((filter) => filter === undefined))
    throw new UserError("Give a grant's id, a filter, or --all.", 'usage');
  const home = homeOf(options);
  const grants = chosenGrants(home, { ...options, decisionId });
  for (const grant of grants) removeGrant(home, grant);
  if (options.json) printJson({ cleared: grants.length });
  else print(`Removed ${counted(grants.length, 'grant')}.`);
}
