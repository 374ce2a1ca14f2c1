import { concat, derivedFrom, literal, pattern, texts, unknownFrom, type Value } from '../interpreter/value.ts';
import { readSql } from '../readers/sql.ts';
import { type Handler, harmless, type ProgramTable, printsToken, program, uploads, verbs } from './declare.ts';
import { runRemotely } from './remote.ts';
import { runsAfterDashes } from './wrappers.ts';

function isInCloud({ text }: Value): boolean {
  return /^[^/\\]{2,}:/.test(text);
}

/** A copy between this machine and a bucket, in either direction. */
const transfers: Handler = (call, options, operands) => {
  const cloudAt = operands.findIndex(isInCloud);
  const [source, destination] = operands;
  if (cloudAt > 0) uploads(call, options, operands.slice(0, cloudAt));
  else if (source && destination && !isInCloud(destination))
    call.output(destination, unknownFrom('download', source.text));
};

const mirrors: Handler = (call, options, operands) => {
  transfers(call, options, operands);
  const destination = operands[1];
  // MinIO's client writes a bucket as `alias/name`, which reads like a local path.
  const isLocal = destination !== undefined && !isInCloud(destination) && !call.name.startsWith('mc');
  if (isLocal) call.remove(pattern(`${destination.text}/*`), true);
  else call.act('resource.data', 'whatever the destination has and the source lacks');
};

const uploadsNamedFile: Handler = (call, options) => {
  for (const file of options.values('--body --file -f --source')) call.send(call.read(file, true));
};

const runsOnServer: Handler = (call, options) =>
  runRemotely(call, options.afterDashes ?? options.values('--command -C --scripts'));

const changesRecords: Handler = (call) => {
  if (/"?Action"?\s*[:=]\s*"?DELETE/.test(texts(call.args).join(' '))) call.act('resource.infrastructure');
};

const printsSetting: Handler = (call, options, [name]) => {
  if (/secret|token/.test(name?.text ?? '')) printsToken(call, options, []);
};

const ansible: Handler = (call, options) => {
  const module = options.value('-m --module-name')?.text.replace(/^.*\./, '') ?? 'command';
  const args = options.value('-a --args') ?? literal('');
  if (/^(?:shell|command|raw)$/.test(module)) runRemotely(call, [args]);
  else if (module === 'reboot') call.act('system.shutdown');
  else if (args.text.includes('state=absent')) call.act('resource.infrastructure');
};

const DESTROYS = 'delete|destroy|remove|rm|del|purge|terminate|*:delete|*:destroy|*:remove|*:rm|delete-*|*-delete';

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
      'configure set|import': (call) => call.write(literal(`${call.machine.home}/.aws/config`), derivedFrom(), 'edit'),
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
      rcat: (call) => call.send(call.stdin),
      'config show|dump': (call) => call.print(unknownFrom('key', "rclone's stored credentials")),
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
      ssh: (call, options) => runRemotely(call, options.values('-c --command')),
      deploy: 'resource.deploy',
    },
    { valued: '-c --command', noClusters: true },
  ),
  ansible: program({ valued: '-m --module-name -a --args -i -u -l -e', dryRun: '-C --check --list-hosts' }, ansible),
  heroku: verbs(
    {
      'pg:reset|pg:backups:restore|pg:copy|pg:push|redis:flush*': 'resource.data',
      'auth:token': printsToken,
      'pg:psql|psql': (call) => call.run([literal('psql'), ...call.args.slice(1)]),
      run: (call, _options, command) => runRemotely(call, command),
      'config:unset': 'resource.infrastructure',
      [DESTROYS]: 'resource.infrastructure',
    },
    { valued: '-a --app -c' },
  ),
  [HOSTING_TOOLS]: verbs(
    {
      'auth token': printsToken,
      'ssh console': runsOnServer,
      'd1 execute': (call, options) => readSql(call, concat(options.values('--command'))),
      'db shell': (call, _options, [, query]) => readSql(call, query ?? call.stdin),
      '... list|ls|get|create|add|logs|status|show|view|new|dev': harmless,
      'db|branch|branches reset|restore': 'resource.data',
      'migration down': 'resource.data',
      'stop --no-backup': 'resource.volume',
      [`... ${DESTROYS}|down|unset|*:unset|*:disable`]: 'resource.infrastructure',
      'run|exec': runsAfterDashes,
      'deploy|up|publish': 'resource.deploy',
    },
    { valued: '--command -C -a --app' },
  ),
  'stripe twilio sentry-cli datadog-ci newrelic ldcli circleci algolia deck kong buildkite': verbs({
    [`... ${DESTROYS}|clear|reset|remove-secret`]: 'resource.infrastructure',
  }),
  bq: verbs(
    { rm: 'resource.data', query: (call, _options, query) => readSql(call, concat([...query, call.stdin], ' ')) },
    { dryRun: '--dry_run' },
  ),
};
