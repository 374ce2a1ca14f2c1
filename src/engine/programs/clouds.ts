import { concat, EMPTY, literal, pattern, texts, unknownFrom, type Value } from '../interpreter/value.ts';
import { isRemotePath } from '../interpreter/written-paths.ts';
import { readSql } from '../readers/sql.ts';
import {
  type Handler,
  harmless,
  type ProgramTable,
  printsSecret,
  printsToken,
  program,
  uploads,
  verbs,
} from './declare.ts';
import { runRemotely } from './remote.ts';
import { runsAfterDashes } from './wrappers.ts';

/** In a batch of DNS changes, as JSON or in the shorthand. */
const DELETE_ACTION = /"?Action"?\s*[:=]\s*"?DELETE/;

function isInCloud({ text }: Value): boolean {
  return isRemotePath(text);
}

/** A copy between this machine and a bucket, in either direction. */
const transfers: Handler = (invocation, options, operands) => {
  const cloudAt = operands.findIndex(isInCloud);
  const [source, destination] = operands;
  if (cloudAt > 0) uploads(invocation, options, operands.slice(0, cloudAt));
  else if (source && destination && !isInCloud(destination))
    invocation.output(destination, unknownFrom('download', source.text));
};

/** A copy that also deletes whatever the source lacks. */
const mirrors: Handler = (invocation, options, operands) => {
  transfers(invocation, options, operands);
  const destination = operands[1];
  // MinIO's client writes a bucket as `alias/name`, which reads like a local path.
  const isLocal = destination !== undefined && !isInCloud(destination) && !invocation.name.startsWith('mc');
  if (isLocal) invocation.remove(pattern(`${destination.text}/*`), { recursive: true });
  else invocation.act('resource.data', 'whatever the destination has and the source lacks');
};

const uploadsNamedFile: Handler = (invocation, options) => {
  for (const file of options.values('--body --file -f --source')) invocation.send(invocation.readTree(file));
};

const runsOnServer: Handler = (invocation, options) =>
  runRemotely(invocation, options.afterDashes ?? options.values('--command -C --scripts'));

const changesRecords: Handler = (invocation) => {
  if (DELETE_ACTION.test(texts(invocation.args).join(' '))) invocation.act('resource.infrastructure');
};

const printsSetting: Handler = (invocation, options, [name]) => {
  if (/secret|token/.test(name?.text ?? '')) printsToken(invocation, options, []);
};

const ansible: Handler = (invocation, options) => {
  const module = options.value('-m --module-name')?.text.replace(/^.*\./, '') ?? 'command';
  const args = options.value('-a --args') ?? EMPTY;
  if (/^(?:shell|command|raw)$/.test(module)) runRemotely(invocation, [args]);
  else if (module === 'reboot') invocation.act('system.shutdown');
  else if (args.text.includes('state=absent')) invocation.act('resource.infrastructure');
};

const DELETING_VERBS =
  'delete|destroy|remove|rm|del|purge|terminate|*:delete|*:destroy|*:remove|*:rm|delete-*|*-delete';

const HOSTING_TOOLS = `vercel netlify netlify-cli ntl fly flyctl railway render firebase firebase-tools wrangler supabase modal
  koyeb doctl hcloud linode-cli vultr-cli scw oci ibmcloud openstack cf fastly neon neonctl pscale turso convex dokku upstash`;

export const CLOUD_PROGRAMS: ProgramTable = {
  'aws awslocal': verbs(
    {
      '... help': harmless,
      's3 rm|rb': 'resource.data',
      's3 sync --delete': mirrors,
      's3 cp|mv|sync': transfers,
      's3api put-object': uploadsNamedFile,
      'sqs delete-message*': harmless,
      '* delete-*|batch-delete-*|admin-delete-*|force-delete-*|terminate-*|purge-*|deregister-*':
        'resource.infrastructure',
      '* schedule-key-deletion|close-account|release-address|remove-account-*': 'resource.infrastructure',
      'route53 change-resource-record-sets': changesRecords,
      'cloudtrail stop-logging': 'system.defences',
      'secretsmanager get-secret-value|batch-get-secret-value': printsToken,
      'ssm get-parameter* --with-decryption': printsToken,
      '* get-login-password|get-session-token|get-authorization-token|get-token|create-access-key': printsToken,
      'configure export-credentials': printsToken,
      'configure get': printsSetting,
      'configure set|import': (invocation) => invocation.edit(invocation.inHome('.aws/config')),
    },
    {
      valued: '--profile --region --output --query --endpoint-url --body --exclude --include --acl',
      dryRun: '--generate-cli-skeleton',
    },
  ),
  gcloud: verbs(
    {
      '... print-access-token|print-identity-token': printsToken,
      'secrets versions access': printsToken,
      'storage rsync --delete-unmatched-destination-objects': mirrors,
      'storage cp|mv|rsync': transfers,
      'compute ssh': runsOnServer,
      'config ...': harmless,
      '... list|describe|create|read': harmless,
      '... delete|destroy|rm|purge|restore|restore-backup': 'resource.infrastructure',
      '... deploy': 'resource.deploy',
    },
    { valued: '--project --command --format --filter' },
  ),
  'gsutil s3cmd s5cmd b2': verbs(
    {
      'rm|rb|del|delete-*': 'resource.data',
      'rsync|sync -d|--delete|--delete-removed': mirrors,
      'cp|mv|put|get|rsync|sync': transfers,
    },
    { dryRun: '-n' },
  ),
  az: verbs(
    {
      'account get-access-token': printsToken,
      'keyvault secret show|download': printsToken,
      '... keys|credential list|show': printsToken,
      '... upload|upload-batch': uploadsNamedFile,
      'vm run-command invoke': runsOnServer,
      'extension|config ...': harmless,
      '... delete|delete-batch|purge|remove': 'resource.infrastructure',
    },
    { valued: '-n --name -g --resource-group --query -o --file -f --source --scripts', dryRun: '--what-if' },
  ),
  azcopy: verbs({ 'remove|rm': 'resource.data', 'sync --delete-destination': mirrors, 'copy|cp|sync': transfers }),
  rclone: verbs(
    {
      'delete|deletefile|purge|cleanup|dedupe|rmdirs': 'resource.data',
      'sync|bisync': mirrors,
      'copy|copyto|move|moveto': transfers,
      rcat: (invocation) => invocation.send(invocation.stdin),
      'config show|dump': printsSecret('key', "rclone's stored credentials"),
    },
    { dryRun: '-n', valued: '--config --exclude --include' },
  ),
  'mc mcli': verbs(
    { 'rm|rb': 'resource.data', 'mirror --remove': mirrors, 'admin ... remove|rm|delete': 'resource.infrastructure' },
    { dryRun: '--fake' },
  ),
  'terraform tofu terragrunt cdktf': verbs(
    {
      'plan|show|validate|fmt|init': harmless,
      '... plan': harmless,
      '... destroy|destroy-all': 'resource.infrastructure',
      '... apply -destroy|--destroy': 'resource.infrastructure',
      'state rm|push': 'resource.infrastructure',
      'workspace delete': 'resource.infrastructure',
      '... apply': 'resource.deploy',
    },
    { noClusters: true, valued: '-var -var-file -target' },
  ),
  pulumi: verbs(
    {
      'destroy|down|dn': 'resource.infrastructure',
      'stack|state|env rm|delete': 'resource.infrastructure',
      '--show-secrets': printsToken,
      up: 'resource.deploy',
    },
    { dryRun: '--preview-only' },
  ),
  'cdk aws-cdk sam serverless sls sst amplify azd eb vagrant nomad waypoint kamal': verbs(
    {
      'plugin|box ...': harmless,
      '... destroy|delete|remove|terminate|down': 'resource.infrastructure',
      '... stop -purge|--purge': 'resource.infrastructure',
      ssh: (invocation, options) => runRemotely(invocation, options.values('-c --command')),
      deploy: 'resource.deploy',
    },
    { valued: '-c --command', noClusters: true },
  ),
  ansible: program({ valued: '-m --module-name -a --args -i -u -l -e', dryRun: '-C --check --list-hosts' }, ansible),
  heroku: verbs(
    {
      'pg:reset|pg:backups:restore|pg:copy|pg:push|redis:flush*': 'resource.data',
      'auth:token': printsToken,
      'pg:psql|psql': (invocation) => invocation.run([literal('psql'), ...invocation.args.slice(1)]),
      run: (invocation, _options, command) => runRemotely(invocation, command),
      'config:unset': 'resource.infrastructure',
      [DELETING_VERBS]: 'resource.infrastructure',
    },
    { valued: '-a --app -c' },
  ),
  [HOSTING_TOOLS]: verbs(
    {
      'auth token': printsToken,
      'ssh console': runsOnServer,
      'd1 execute': (invocation, options) => readSql(invocation, concat(options.values('--command'))),
      'db shell': (invocation, _options, [, query]) => readSql(invocation, query ?? invocation.stdin),
      '... list|ls|get|create|add|logs|status|show|view|new|dev': harmless,
      'db|branch|branches reset|restore': 'resource.data',
      'migration down': 'resource.data',
      'stop --no-backup': 'resource.volume',
      [`... ${DELETING_VERBS}|down|unset|*:unset|*:disable`]: 'resource.infrastructure',
      'run|exec': runsAfterDashes,
      'deploy|up|publish': 'resource.deploy',
    },
    { valued: '--command -C -a --app' },
  ),
  'stripe twilio sentry-cli datadog-ci newrelic ldcli circleci algolia deck kong buildkite': verbs({
    [`... ${DELETING_VERBS}|clear|reset|remove-secret`]: 'resource.infrastructure',
  }),
  bq: verbs(
    {
      rm: 'resource.data',
      query: (invocation, _options, query) => readSql(invocation, concat([...query, invocation.stdin], ' ')),
    },
    { dryRun: '--dry_run' },
  ),
};
