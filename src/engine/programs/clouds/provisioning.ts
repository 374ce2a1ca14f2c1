import type { Invocation } from '../../interpreter/invocation.ts';
import { concat, EMPTY, literal, unknown, type Value, withText } from '../../interpreter/value.ts';
import {
  type Handler,
  harmless,
  type ProgramTable,
  printsSecret,
  printsToken,
  program,
  uploads,
  verbs,
} from '../declare.ts';
import { runRemotely, runsRestOnServer } from '../remote.ts';
import { onRemoteMachine } from '../sites.ts';
import { runsAfterDashes } from '../wrappers.ts';
import { printsEnvironment, printsSetting, runsOnServer } from './carried.ts';

const DESTROYS = 'resource.infrastructure';
const DEPLOYS = 'resource.deploy';

/** Terraform takes one dash or two. */
const DESTROYING_OPTIONS = '-destroy --destroy -replace --replace';
/** How the known part of a saved plan starts, if the plan destroys. */
const DESTROYING_PLAN = 'destroy';

const plan: Handler = (invocation, options) => {
  const file = options.value('-out --out');
  const start = options.has(DESTROYING_OPTIONS) ? literal(DESTROYING_PLAN) : EMPTY;
  if (file) invocation.write(file, concat([start, unknown()]));
};

function isDestroyingPlan(invocation: Invocation, file: Value): boolean {
  const written = invocation.targets(file).map(({ path }) => invocation.analysis.files.writtenAt(path)?.text);
  return [file.text, ...written].some((text) => text?.includes(DESTROYING_PLAN));
}

const apply: Handler = (invocation, options, [file]) => {
  const added = ['TF_CLI_ARGS', 'TF_CLI_ARGS_apply'].map((name) => invocation.context.exported(name)?.text ?? '');
  const destroys =
    options.has(DESTROYING_OPTIONS) ||
    added.some((text) => /-destroy|-replace/.test(text)) ||
    (file !== undefined && isDestroyingPlan(invocation, file));
  invocation.act(destroys ? DESTROYS : DEPLOYS);
};

const terraformVerbs = verbs(
  {
    exec: runsAfterDashes,
    '... plan': plan,
    '... destroy|destroy-all|down': DESTROYS,
    '... state rm|push': DESTROYS,
    '... workspace|env|backend delete': DESTROYS,
    '... state pull': printsSecret('token', "Terraform's state"),
    '... output -raw|--raw|-json|--json': printsSetting,
    '... apply|apply-all': apply,
    '... deploy|taint|force-unlock': DEPLOYS,
  },
  {
    noClusters: true,
    valued: `-var -var-file -target -exclude -replace --replace -out --out -state -state-out -backup -backend-config
      -lock-timeout -parallelism --working-dir --terragrunt-working-dir --config --queue-exclude-dir --queue-include-dir
      -s --stack`,
    flags: `-auto-approve --auto-approve -destroy --destroy -refresh-only -compact-warnings -detailed-exitcode -no-color
      -input -lock -refresh -json --json -raw --raw -force -upgrade -reconfigure -migrate-state -check -diff -recursive
      -dry-run -h -help -a --all --non-interactive --terragrunt-non-interactive`,
    finalVerbs: `plan apply destroy delete rm show validate fmt init output import select new list mv graph taint untaint
      test get`,
    dryRun: '-h -dry-run',
  },
);

/** Terragrunt hands Terraform what follows `--`, options and all. */
function terraform(invocation: Invocation): void {
  const isHandedOn = invocation.args.some(({ text }) => text === 'run');
  const args = invocation.args.filter(({ text }) => text !== '--');
  terraformVerbs(isHandedOn ? invocation.elsewhere({}, args) : invocation);
}

const pulumi = verbs(
  {
    'destroy|down|dn': DESTROYS,
    'stack|state|env rm|remove|delete': DESTROYS,
    'stack import': DESTROYS,
    'up|update --replace|--target-replace': DESTROYS,
    '--show-secrets': printsToken,
    'env open': printsToken,
    'env run': runsAfterDashes,
    'config get': printsSetting,
    'up|update': DEPLOYS,
  },
  {
    valued: '-C --cwd -s --stack -t --target --replace --target-replace -m --message -c --config --color -p --parallel',
    abbreviates: '-y --yes -f --force --skip-preview --non-interactive --diff -j --json --show-secrets',
    dryRun: '--preview-only -h',
  },
);

const deploymentTool = verbs(
  {
    'plugin|box|template|extension|config': harmless,
    // Amplify takes a category out of the project's files only.
    'remove auth|api|storage|function|hosting|analytics|notifications': harmless,
    'secrets|secret print|list|fetch|extract': printsToken,
    'env get-values': printsEnvironment,
    printenv: printsEnvironment,
    'app|server exec': runsRestOnServer,
    'accessory|alloc exec': (invocation, options, [, ...command]) => runsRestOnServer(invocation, options, command),
    'shell|bind': (invocation, options, command) => invocation.run(options.afterDashes ?? command),
    ssh: runsOnServer('-c --command'),
    upload: (invocation, options, files) => uploads(invocation, options, files.slice(0, 1)),
    '... destroy|delete|remove|terminate|down|purge': DESTROYS,
    'snapshot restore|pop': DESTROYS,
    '... stop -purge|--purge': DESTROYS,
    deploy: DEPLOYS,
  },
  {
    valued: '-c --command --context -f --function -s --stage -r --region --profile --stack-name -a --app -d -e -t',
    noClusters: true,
    byVerb: { 'destroy|terminate|delete': { abbreviates: '-f --force' } },
    finalVerbs: 'deploy diff synth synthesize list ls invoke logs add init status up build run get put',
    dryRun: '-h',
  },
);

/** A module's argument, in `name=value` form or as JSON. */
function argumentOf(args: Value, names: string): Value | undefined {
  const text = new RegExp(`\\b(?:${names})"?[=:] ?["']?([^\\s"',}]+)`).exec(args.text)?.[1];
  return text === undefined ? undefined : withText(args, text);
}

const ansible: Handler = (invocation, options) => {
  const module = options.value('-m --module-name')?.text.split('.').at(-1) ?? 'command';
  const args = options.value('-a --args') ?? EMPTY;
  const source = argumentOf(args, 'src');
  const path = argumentOf(args, 'path|dest');
  if (/^(?:shell|command|raw)$/.test(module)) runRemotely(invocation, [args]);
  else if (/^win_(?:shell|command)$/.test(module))
    invocation.shell(args, { ...onRemoteMachine(invocation), dialect: 'powershell' });
  else if (/^(?:win_)?reboot$|^shutdown$/.test(module)) invocation.act('system.shutdown');
  else if (/^(?:copy|synchronize)$/.test(module) && source) invocation.send(invocation.readTree(source));
  else if (argumentOf(args, 'state')?.text !== 'absent') return;
  else if (module === 'file' && path) invocation.run([literal('rm'), literal('-r'), path], onRemoteMachine(invocation));
  else invocation.act(DESTROYS);
};

const ANSIBLE_OPTIONS = {
  valued: `-m --module-name -a --args -i --inventory -u --user -l --limit -e --extra-vars -f --forks -c --connection -T
    --timeout -t --tags --skip-tags -B -P -M --become-user --become-method --private-key --key-file --vault-id
    --vault-password-file`,
  flags:
    '-b --become -K --ask-become-pass -k --ask-pass -C --check -D --diff -o --one-line -v --verbose --ask-vault-pass',
  dryRun: '-C --check --list-hosts --list-tasks --list-tags --syntax-check -h',
};

export const PROVISIONING_PROGRAMS: ProgramTable = {
  'terraform tofu opentofu terragrunt tflocal cdktf atmos terraspace': terraform,
  terramate: verbs(
    { run: (invocation, _options, command) => invocation.run(command) },
    { byVerb: { run: { stopsAtOperand: true } } },
  ),
  pulumi,
  'cdk aws-cdk cdklocal sam samlocal serverless sls sst amplify ampx azd eb vagrant nomad waypoint kamal chalice zappa':
    deploymentTool,
  'aws-nuke cloud-nuke': verbs({ '--no-dry-run': DESTROYS, 'aws|gcp': DESTROYS }),
  ansible: program(ANSIBLE_OPTIONS, ansible),
  'ansible-playbook': program(ANSIBLE_OPTIONS, DEPLOYS),
  'ansible-galaxy': verbs({ 'collection publish': 'resource.publish' }),
  'salt salt-call salt-ssh': verbs({
    '... cmd.run|cmd.shell|cmd.run_all': (invocation, _options, command) =>
      runRemotely(invocation, command.slice(0, 1)),
    '... system.reboot|system.shutdown|system.poweroff|system.halt': 'system.shutdown',
  }),
  'knife bolt juju': verbs({
    'command run': runsRestOnServer,
    'ssh *': runsRestOnServer,
    '... delete|destroy-*|remove-*|kill-controller': DESTROYS,
  }),
};
