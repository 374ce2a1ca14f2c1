import type { Program } from '../../interpreter/invocation.ts';
import { literal } from '../../interpreter/value.ts';
import { readSql } from '../../readers/sql.ts';
import {
  argumentsAfterVerb,
  type Behaviour,
  CONTAINS_COMMAND,
  type Handler,
  harmless,
  type ProgramTable,
  printsToken,
  runsRest,
  verbs,
} from '../declare.ts';
import { runsWithEnvFile } from '../env-loaders.ts';
import { runsRestOnServer } from '../remote.ts';
import type { VerbsSpec } from '../verb-options.ts';
import { printsEnvironment, printsSetting, runsOnServer, runsSql } from './carried.ts';
import { transfers, uploadsFrom } from './transfers.ts';

const DESTROYS = 'resource.infrastructure';
const DESTROYS_DATA = 'resource.data';
const DEPLOYS = 'resource.deploy';

const DELETING_VERBS = 'delete|destroy|remove|rm|del|purge|terminate|down|unset|delete-*|*-delete';
/** Where a command is one word with colons, as `apps:destroy` is. */
const DELETING_COMMANDS = '*:delete|*:destroy|*:remove|*:rm|*:unset|*:disable|delete:*';

const FINAL_VERBS = `list ls get create add new init show view info describe inspect status logs tail open set put update
  deploy publish dev serve link use switch run exec invoke start stop restart pull download rename trigger search retrieve
  delete destroy remove rm enable-protection disable-protection add-label remove-label add-tag change-type set-rdns
  create-image attach detach assign unassign reboot poweron poweroff resize`;

/** A service's command line, where any deleting verb destroys something. `own` is tried first. */
export function service(own: Readonly<Record<string, Behaviour>> = {}, spec: VerbsSpec = {}): Program {
  return verbs(
    {
      ...own,
      'plugin|plugins|plugins:*|completion|autocomplete|context|contexts|ctx|profile|profiles|profiles:*|telemetry':
        harmless,
      'config|configure unset|delete|remove|rm': harmless,
      'auth remove': harmless,
      'auth token': printsToken,
      [DELETING_COMMANDS]: DESTROYS,
      [`... ${DELETING_VERBS}`]: DESTROYS,
      'deploy|up|publish': DEPLOYS,
    },
    { finalVerbs: FINAL_VERBS, dryRun: '-h', ...spec },
  );
}

const runsPsql: Handler = (invocation, options, operands) =>
  invocation.run([
    literal('psql'),
    literal('-h'),
    literal(`${invocation.name}.com`),
    ...argumentsAfterVerb(invocation, options, operands),
  ]);

const heroku = service(
  {
    'pg:reset|pg:backups:restore|pg:copy|pg:push|redis:flush*': DESTROYS_DATA,
    'pg:backups restore': DESTROYS_DATA,
    'auth:token|authorizations:create|authorizations:info|pg:credentials:url|redis:credentials': printsToken,
    'config:get': printsSetting,
    config: printsEnvironment,
    'pg:psql|psql': runsPsql,
    'redis:cli': (invocation) => invocation.run([literal('redis-cli')]),
    'run|run:detached|ps:exec': runsRestOnServer,
    'local:run': runsWithEnvFile,
    'features:disable|labs:disable|ps:autoscale:disable|buildpacks:remove|local|local:*': harmless,
  },
  { valued: '-a --app -r --remote -c --confirm -s --size -e --env --type', byVerb: { 'local:run': CONTAINS_COMMAND } },
);

const fly = service(
  {
    'ssh console': runsOnServer('-C --command'),
    console: runsOnServer('-C --command'),
    'machine|machines|m exec': (invocation, options, rest) => runsRestOnServer(invocation, options, rest.slice(-1)),
    'postgres|pg|mpg connect': runsSql(''),
    '... sftp put': (invocation, _options, [file]) => file && invocation.send(invocation.readTree(file)),
    'tokens create': printsToken,
    'tokens revoke': DESTROYS,
    'ips release': DESTROYS,
    // Concourse's command line has the same name.
    'destroy-pipeline|dp|destroy-team|dt|clear-versions': DESTROYS,
  },
  { valued: '-a --app -c --config -C --command -o --org -r --region -t --access-token -d --database' },
);

const wrangler = service(
  {
    'd1 execute': runsSql('--command', '--file'),
    'd1 time-travel restore': DESTROYS_DATA,
    'r2 object put': uploadsFrom('-f --file'),
    'kv|kv:key ... put': uploadsFrom('--path'),
    'pages|versions deploy': DEPLOYS,
  },
  { valued: '--command -f --file --path -c --config -e --env --name --binding --namespace-id' },
);

const supabase = service(
  {
    'db reset': DESTROYS_DATA,
    'migration|migrations down': DESTROYS_DATA,
    'backups restore': DESTROYS_DATA,
    'db query': (invocation, _options, [query]) => readSql(invocation, query ?? invocation.stdin),
    'stop --no-backup': 'resource.volume',
    'storage cp': transfers,
    'storage rm': DESTROYS_DATA,
    'projects api-keys': printsToken,
    'db|config push': DEPLOYS,
  },
  { valued: '--project-ref --workdir --db-url -p --password -o --output -f --file -s --schema' },
);

const railway = service(
  {
    'run|local': runsRest,
    ssh: runsRestOnServer,
    connect: runsSql(''),
    'variables|variable|vars|var delete|rm|remove': DESTROYS,
    'variables|variable|vars|var': printsEnvironment,
  },
  {
    valued: '-s --service -e --environment -p --project --set',
    byVerb: { 'run|local|ssh': CONTAINS_COMMAND },
  },
);

const firebase = service(
  {
    'firestore:delete|firestore:bulkdelete|database:remove': DESTROYS_DATA,
    'database:set /': DESTROYS_DATA,
    'functions:secrets:prune|ext:uninstall': DESTROYS,
    'functions:secrets:access|apphosting:secrets:access|login:ci': printsToken,
    'functions:config:get': printsEnvironment,
    'emulators:exec': (invocation, _options, [script]) => script && invocation.shell(script),
    'experiments:disable|target:remove': harmless,
  },
  { valued: '-P --project --only --except --token --account -c --config' },
);

const hostedDatabase = service(
  {
    'db shell': (invocation, _options, [, query]) => readSql(invocation, query ?? invocation.stdin),
    'shell|sql': runsSql('-e --execute -q --query'),
    'db|branch|branches reset|restore': DESTROYS_DATA,
    'import --replace|--replace-all': DESTROYS_DATA,
    'connection-string|cs': printsToken,
    '... tokens|api-tokens|password|service-token create|mint': printsToken,
    'env get': printsSetting,
    'env list': printsEnvironment,
  },
  { valued: '--project-id --org --name --branch -e --execute -q --query -o --output' },
);

/** Clouds whose command lines name a resource, and then a verb. */
const CLOUDS = `doctl hcloud linode-cli linode vultr-cli scw oci ibmcloud openstack nova cinder exo civo upcloud aliyun yc
  ovhai cf fastly akamai flarectl cli53 dnsimple render koyeb northflank scalingo clever platform upsun caprover
  deployctl eas databricks prefect dagster-cloud wandb mlflow runpodctl sky appwrite bosh mongocli sf sfdx zapier hop kool snaplet pac`;

/** Payments, monitoring, feature flags, search, gateways and CI. */
const SERVICES = `stripe twilio square braintree paddle shopify sentry-cli datadog-ci newrelic pd opsgenie grafanactl
  grr mimirtool cortextool checkly ldcli flipt unleash flagsmith configcat algolia meilisearch meilisearch-cli typesense pinecone
  deck kong kongctl apigeecli tyk buildkite bk circleci travis drone woodpecker-cli auth0 okta contentful sanity
  jfrog jf cloudsmith`;

export const HOSTING_PROGRAMS: ProgramTable = {
  heroku,
  'fly flyctl': fly,
  wrangler,
  supabase,
  railway,
  'firebase firebase-tools': firebase,
  'neon neonctl pscale turso convex upstash xata ccloud avn': hostedDatabase,
  'vercel vc': service(
    { 'env run': runsRest },
    { valued: '-t --token -S --scope --cwd -e --env -A --local-config', byVerb: { 'env run': CONTAINS_COMMAND } },
  ),
  'netlify netlify-cli ntl': service(
    {
      'env:get': printsSetting,
      'env:list --plain|--json': printsEnvironment,
      'dev:exec': runsRest,
      'api delete*': DESTROYS,
    },
    { valued: '-s --site --auth -d --dir --data -m --message --context', byVerb: { 'dev:exec': CONTAINS_COMMAND } },
  ),
  dokku: service({ 'run *': runsRestOnServer, '*:import': DESTROYS_DATA }, { byVerb: { 'run *': CONTAINS_COMMAND } }),
  modal: service({
    'dict|queue clear': DESTROYS_DATA,
    'volume put': (invocation, _options, [, file]) => file && invocation.send(invocation.readTree(file)),
    // A stopped app cannot be started again.
    'app stop': DESTROYS,
    shell: runsOnServer('-c --cmd'),
  }),
  [CLOUDS]: service(
    {
      '... ssh': runsOnServer('--ssh-command -c --command'),
      'databases|db connection': printsToken,
      'registry docker-config': printsToken,
      'profile token': printsToken,
      'storage|functions|databases delete*': DESTROYS,
      '... kubeconfig show': printsToken,
      'iam oauth-tokens|create-token': printsToken,
      'oauth-token': printsToken,
      'token issue': printsToken,
      'secrets get-secret': printsToken,
      '... kubeconfig remove': harmless,
      'purge --url|--key|--all|--soft': harmless,
      '... rebuild|rrdelete|rrpurge': DESTROYS,
      '... droplet-action restore': DESTROYS,
    },
    { valued: '--ssh-command --command --context --region -o --output --format --name' },
  ),
  [SERVICES]: service({
    'config --list': printsToken,
    'context delete': DESTROYS,
    'orb publish': 'resource.publish',
    '... clear|reset|remove-secret': DESTROYS,
  }),
};
