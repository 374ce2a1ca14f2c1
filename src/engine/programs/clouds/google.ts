import { concat, unknownFrom } from '../../interpreter/value.ts';
import { readSql } from '../../readers/sql.ts';
import { harmless, outputsSecret, type ProgramTable, printsToken, verbs } from '../declare.ts';
import { runsOnServer, runsSql } from './carried.ts';
import { mirrors, moves, printsObject, transfers } from './transfers.ts';

const DESTROYS = 'resource.infrastructure';

const gcloud = verbs(
  {
    '... print-access-token|print-identity-token|print-refresh-token|generate-login-token': printsToken,
    '... config-helper|get-key-string|reset-windows-password|get-auth-string': printsToken,
    '... auth describe|docker-helper|git-helper': printsToken,
    '... hmac create': printsToken,
    '... secrets versions access': outputsSecret('--out-file'),
    '... kms decrypt': outputsSecret('--plaintext-file'),
    '... service-accounts keys create': (invocation, _options, [file]) =>
      invocation.output(file, unknownFrom('token', 'a service account key')),
    '... storage rsync --delete-unmatched-destination-objects': mirrors,
    '... storage cp|rsync': transfers,
    '... storage mv': moves,
    '... storage cat': printsObject,
    '... storage rm': 'resource.data',
    '... scp': transfers,
    '... ssh': runsOnServer('--command'),
    '... execute-sql': runsSql('--sql'),
    '... ddl update': runsSql('--ddl', '--ddl-file'),
    '... sql connect': runsSql(''),
    'config|components|topic|auth': harmless,
    '... run|functions|app|jobs deploy': 'resource.deploy',
    '... backups restore': 'resource.data',
    '... restore-backup|bulk-delete': 'resource.data',
    '... delete|destroy|rm|remove|purge|batch-delete': DESTROYS,
    '... instances|managed|clusters|databases|backups delete-*': DESTROYS,
    '... deploy': 'resource.deploy',
  },
  {
    valued: `--account --billing-project --configuration --flags-file --flatten --format --project --verbosity --filter
      --impersonate-service-account --region --zone --location --instance --limit --secret --command --sql --ddl
      --ddl-file --out-file --plaintext-file --exclude -x --ssh-key-file`,
    abbreviates: '-q --quiet --log-http --async -r -R --recursive --recurse --tunnel-through-iap --internal-ip',
    finalVerbs: `delete destroy rm
      list describe create update patch read write tail ls add set get start stop reset resume suspend submit
      call execute publish pull ack enable disable import export resize get-credentials get-iam-policy set-iam-policy
      add-iam-policy-binding remove-iam-policy-binding add-metadata add-tags add-labels undelete search log
      pause`,
    dryRun: '-h --validate-only',
  },
);

const gsutil = verbs(
  {
    'rm|rb|del|delete|remove|deletebucket|removebucket|rmdir': 'resource.data',
    'hmac|notification delete': DESTROYS,
    'hmac create': printsToken,
    'rsync -d': mirrors,
    'cp|copy|rsync': transfers,
    'mv|move': moves,
    cat: printsObject,
  },
  {
    valued: '-h -o -i -u',
    flags: '-m -q -D -d',
    byVerb: {
      rsync: { valued: '-a -j -x -y', flags: '-c -C -d -e -i -J -n -p -P -r -R -u -U', dryRun: '-n' },
      'cp|copy|mv|move': { valued: '-a -j -L -s -z', flags: '-A -c -D -e -I -J -n -p -P -r -R -U -v -Z' },
      rm: { flags: '-a -f -I -r -R' },
    },
  },
);

const bq = verbs(
  {
    'rm|truncate': 'resource.data',
    'load|query --replace': 'resource.data',
    'cp -f|--force': 'resource.data',
    query: (invocation, _options, query) => readSql(invocation, concat([...query, invocation.stdin], ' ')),
  },
  { valued: '--project_id --dataset_id --location --format', dryRun: '--dry_run' },
);

export const GOOGLE_PROGRAMS: ProgramTable = {
  gcloud,
  gsutil,
  bq,
  cbt: verbs(
    { 'deletetable|deleteallrows|deletefamily|deleteinstance|deletecluster': 'resource.data' },
    { noClusters: true },
  ),
};
