import type { Program } from '../../interpreter/invocation.ts';
import { concat, mapText, texts, unknownFrom, type Value, withText } from '../../interpreter/value.ts';
import { readSql } from '../../readers/sql.ts';
import { allOf, type Handler, harmless, printsToken, verbs } from '../declare.ts';
import { runRemotely } from '../remote.ts';
import { printsSetting, runsOnServer } from './carried.ts';
import { mirrors, moves, transfers, uploadsFrom } from './transfers.ts';

const DESTROYS = 'resource.infrastructure';

/** In a batch of DNS changes, as JSON or in the shorthand. */
const DELETE_ACTION = /"?Action"?\s{0,9}[:=]\s{0,9}"?DELETE/;
/** Any parameter can be taken from a file. */
const FROM_FILE = /^(?:--[\w-]+=)?fileb?:\/\//;
/** What comes before the list in `commands=[…]` and `{"commands": […]}`. */
const COMMAND_LIST = /\bcommands?"?\s{0,9}[:=]\s{0,9}\[?/;
const QUOTED = /"([^"\\]*(?:\\.[^"\\]*){0,1000})"?|'([^']*)'/g;
/** A `--query` that picks a field which is no secret. */
const HARMLESS_QUERY = /(?:^|\.)(?:ARN|Arn|Name|VersionId|Version|Expiration|CreatedDate|AssumedRoleUser)$/;

function filesOf(args: readonly Value[]): Value[] {
  return args
    .filter(({ text }) => FROM_FILE.test(text))
    .map((arg) => mapText(arg, (text) => text.replace(FROM_FILE, '')));
}

const sendsFiles: Handler = (invocation) => {
  for (const file of filesOf(invocation.args)) invocation.send(invocation.read(file));
};

const changesRecords: Handler = (invocation) => {
  const batches = [...invocation.args, ...filesOf(invocation.args).map((file) => invocation.readText(file))];
  if (DELETE_ACTION.test(texts(batches).join(' '))) invocation.act(DESTROYS);
};

const sendsCommands: Handler = (invocation, options, rest) => {
  for (const parameters of [...options.values('--parameters'), ...rest]) {
    const start = COMMAND_LIST.exec(parameters.text);
    if (!start) continue;
    const list = parameters.text.slice(start.index + start[0].length);
    const quoted = /^\s*["']/.test(list) ? [...list.matchAll(QUOTED)] : [];
    const commands = quoted.map(([, double, single = '']) => double?.replace(/\\(["\\])/g, '$1') ?? single);
    const script = commands.length > 0 ? commands.join('\n') : list.replace(/\]$/, '').replaceAll(',', '\n');
    runRemotely(invocation, [withText(parameters, script)]);
  }
};

/** `--sqls` takes several words, of which all but the first are left as operands. */
const runsStatements: Handler = (invocation, options, rest) => {
  const given = [...options.values('--sql --sqls --statement --query-string'), ...rest];
  readSql(invocation, concat([...given, ...filesOf(given).map((file) => invocation.readText(file))], ';\n'));
};

const printsCredential: Handler = (invocation, options, operands) => {
  if (!HARMLESS_QUERY.test(options.value('--query')?.text ?? '')) printsToken(invocation, options, operands);
};

export const aws: Program = verbs(
  {
    '* help': harmless,
    '* * help': harmless,
    's3 rm|rb': 'resource.data',
    's3 sync --delete': mirrors,
    's3 cp|sync': transfers,
    's3 mv': moves,
    's3api get-object': (invocation, _options, [file]) => invocation.output(file, unknownFrom('download', 'a bucket')),
    's3api|glacier put-object|upload-part|upload-archive': uploadsFrom('--body'),
    'sqs delete-message*': harmless,
    'cloudformation delete-change-set': harmless,
    'sns unsubscribe': DESTROYS,
    'sqs purge-queue': 'resource.data',
    's3api|glacier|backup delete-object|delete-objects|delete-archive|delete-recovery-point': 'resource.data',
    'rds backtrack-db-cluster': 'resource.data',
    'codeartifact publish-package-version|dispose-package-versions': 'resource.publish',
    '* delete|delete-*|*-delete-*|terminate-*|purge-*|deregister-*': DESTROYS,
    '* schedule-key-deletion|close-account|leave-organization|remove-account-*|remove-regions-*': DESTROYS,
    '* release-address|release-static-ip|rebuild-environment|rebuild-workspaces': DESTROYS,
    'ec2 cancel-* --terminate-instances': DESTROYS,
    'route53 change-resource-record-sets': changesRecords,
    'cloudtrail stop-logging': 'system.defences',
    'configservice|securityhub stop-configuration-recorder|disable-security-hub': 'system.defences',

    '* execute-statement|batch-execute-statement|execute-sql|start-query-execution': runsStatements,
    'ssm send-command|start-session': sendsCommands,
    'ecs execute-command': runsOnServer('--command'),

    'secretsmanager get-secret-value|batch-get-secret-value': printsCredential,
    'ssm get-parameter* --with-decryption': printsCredential,
    'sts assume-role*|assume-root|get-session-token|get-federation-token': printsCredential,
    '* get-login|get-login-password|get-authorization-token|get-token|generate-db-auth-token': printsToken,
    '* get-role-credentials|get-cluster-credentials*|get-credentials|get-credentials-for-identity': printsCredential,
    '* create-access-key|create-service-specific-credential|reset-service-specific-credential': printsCredential,
    '* create-key-pair|download-default-key-pair|get-instance-access-details|*-master-user-password': printsToken,
    'ec2 get-password-data --priv-launch-key': printsToken,
    'apigateway get-api-key* --include-value|--include-values': printsToken,
    'kms decrypt': printsToken,
    'configure export-credentials': printsToken,
    'configure get': printsSetting,
    'configure set|import': (invocation) => invocation.edit(invocation.inHome('.aws/config')),

    // These services are where a secret file belongs.
    'secretsmanager|ssm|kms|acm|iam': harmless,
    'cloudformation deploy': allOf('resource.deploy', sendsFiles),
    '': sendsFiles,
  },
  {
    valued: `--profile --region --output --query --endpoint-url --color --ca-bundle --cli-read-timeout
      --cli-connect-timeout --cli-binary-format --body --exclude --include --acl --storage-class --sse --content-type
      --cache-control --metadata --sql --sqls --statement --query-string --parameters --command --name --bucket --key`,
    // Its parser never takes an option for another's value, so these need not be all.
    abbreviates: `--debug --cli-auto-prompt --recursive --delete --dryrun --dry-run --quiet --force --only-show-errors
      --size-only --exact-timestamps --follow-symlinks --human-readable --summarize --with-decryption --interactive`,
    dryRun: '--generate-cli-skeleton',
  },
);
