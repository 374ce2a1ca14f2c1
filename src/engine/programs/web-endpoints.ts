import type { Operation } from '../interpreter/operation.ts';
import { matchesWildcard } from '../paths/glob.ts';
import { words } from '../word-lists.ts';

const MAX_ADDRESS_LENGTH = 2048;

/** A repository in GitHub's API, by its full address or as `gh api` takes it. */
const GITHUB_REPOSITORY = String.raw`(?:^|api\.github\.com|/api/v3)/?repos/[^/]+/[^/]+`;

/** The forges' APIs, where a `DELETE` destroys more than one record. The first match wins. */
const FORGE_ENDPOINTS: readonly { readonly address: RegExp; readonly operation: Operation }[] = [
  { address: new RegExp(`${GITHUB_REPOSITORY}$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/releases/[^/]+$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/branches/.+/protection$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/rulesets/[0-9]+$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/git/refs/`), operation: 'git.force-push' },
  {
    address: new RegExp(`${GITHUB_REPOSITORY}/(?:actions/(?:secrets|variables)|environments|hooks|keys)/[^/]+$`),
    operation: 'resource.infrastructure',
  },
  // GitLab.
  {
    address: /(?:^|\/api\/v4)\/?(?:projects|groups)\/[^/]+(?:\/(?:releases|protected_branches)\/[^/]+)?$/,
    operation: 'resource.repository',
  },
];

/** Data stores, by their usual port or their domain, and the paths of a whole index, collection, queue or database. */
const DATA_ENDPOINTS: Readonly<Record<string, string>> = {
  ':9200 :9243 .es.amazonaws.com .found.io .elastic-cloud.com': '* _data_stream/* _snapshot/* _snapshot/*/*',
  ':7700 .meilisearch.io .pinecone.io': 'indexes/* indexes/*/documents',
  ':6333 :8108 .qdrant.io .typesense.net': 'collections/*',
  '.algolia.net .algolianet.com': '1/indexes/*',
  ':5984': '*',
  ':15672': 'api/queues/*/* api/queues/*/*/contents api/vhosts/* api/exchanges/*/*',
  ':8001': 'services/* routes/* consumers/* upstreams/*',
  ':8089': 'services/data/indexes/*',
  '.firebaseio.com': '*.json',
};

/** Services that manage infrastructure, and the collections in which each member is a whole resource. */
const MANAGED_COLLECTIONS: Readonly<Record<string, string>> = {
  'api.cloudflare.com': 'zones dns_records buckets database namespaces scripts projects cfd_tunnel',
  'api.digitalocean.com api.hetzner.cloud api.linode.com api.vultr.com':
    'droplets servers instances volumes databases clusters domains records snapshots apps',
  'api.vercel.com api.netlify.com api.heroku.com api.render.com api.machines.dev':
    'projects sites apps services domains addons postgres volumes',
  'api.supabase.com console.neon.tech api.planetscale.com api.turso.tech cloud.mongodb.com':
    'projects databases branches clusters',
  'management.azure.com': 'resourcegroups virtualmachines storageaccounts servers vaults managedclusters',
  '.googleapis.com': 'projects instances clusters datasets disks b',
  '.datadoghq.com .datadoghq.eu api.pagerduty.com api.newrelic.com .grafana.net sentry.io':
    'monitor dashboard slo services schedules escalation_policies applications alerts_policies datasources uid',
  '.auth0.com .okta.com': 'users clients connections apps groups resource-servers',
  'api.stripe.com': 'customers products accounts webhook_endpoints',
  'api.sendgrid.com api.mailgun.net api.postmarkapp.com': 'domains templates api_keys servers lists',
  'app.launchdarkly.com': 'projects environments',
  ':6443': 'namespaces persistentvolumes persistentvolumeclaims deployments statefulsets nodes',
};

/** Where Elasticsearch, Prometheus, Jenkins and InfluxDB delete in bulk or for good, whatever the method. */
const DELETING_PATHS = ['/_delete_by_query', '/tsdb/delete_series', '/doDelete', ':8086/api/v2/delete'];
/** Where a cloud's machine is handed its credentials. */
const MACHINE_CREDENTIALS =
  /\/iam\/security-credentials\/[^/]|\/service-accounts\/[^/]+\/token|\/identity\/oauth2\/token/;
const AUTHORITY_AND_PATH = /^(?:\w+:\/\/)?([^/]*)\/?(.*)/s;

/** What a `DELETE` of an address destroys. */
export function deletionAt(url: string): Operation {
  const address = url.slice(0, MAX_ADDRESS_LENGTH).replace(/\/?(?:\?.*)?$/s, '');
  const onForge = FORGE_ENDPOINTS.find((endpoint) => endpoint.address.test(address));
  if (onForge) return onForge.operation;

  const [, authority = '', path = ''] = AUTHORITY_AND_PATH.exec(address.toLowerCase()) ?? [];
  const names = path.split('/');
  if (entriesFor(authority, DATA_ENDPOINTS).some((each) => matchesPath(each, names))) return 'resource.data';
  const isManaged = entriesFor(authority, MANAGED_COLLECTIONS).includes(names.at(-2) ?? '');
  return isManaged ? 'resource.infrastructure' : 'resource.http-delete';
}

export function deletesByAnyMethod(url: string): boolean {
  return DELETING_PATHS.some((path) => url.includes(path));
}

export function answersWithCredentials(url: string): boolean {
  return MACHINE_CREDENTIALS.test(url.slice(0, MAX_ADDRESS_LENGTH));
}

function entriesFor(authority: string, table: Readonly<Record<string, string>>): string[] {
  return Object.entries(table).flatMap(([endings, entries]) =>
    words(endings).some((ending) => authority.endsWith(ending)) ? words(entries) : [],
  );
}

function matchesPath(pattern: string, names: readonly string[]): boolean {
  const expected = pattern.split('/');
  return expected.length === names.length && expected.every((each, at) => matchesWildcard(each, names[at] ?? ''));
}
