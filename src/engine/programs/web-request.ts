import type { Invocation } from '../interpreter/invocation.ts';
import type { Operation } from '../interpreter/operation.ts';
import type { Value } from '../interpreter/value.ts';
import {
  concat,
  derivedFrom,
  hasKnownText,
  literal,
  texts,
  unknownFrom,
  withoutOrigins,
  withText,
} from '../interpreter/value.ts';
import { readSql } from '../readers/sql.ts';

interface WebRequest {
  readonly method?: string;
  readonly urls: readonly Value[];
  /** Everything else that leaves the machine, credentials used to log in aside. */
  readonly sent?: readonly Value[];
}

/** A repository in GitHub's API, by its full address or as `gh api` takes it. */
const GITHUB_REPOSITORY = String.raw`(?:^|api\.github\.com)/?repos/[^/]+/[^/]+`;

/** Web APIs where a `DELETE` is known to destroy more than one record. The first match wins. */
const DESTRUCTIVE_ENDPOINTS: readonly { readonly address: RegExp; readonly operation: Operation }[] = [
  { address: new RegExp(`${GITHUB_REPOSITORY}/?$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/releases/[^/]+/?$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/branches/.+/protection/?$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/rulesets/[0-9]+/?$`), operation: 'resource.repository' },
  { address: new RegExp(`${GITHUB_REPOSITORY}/git/refs/`), operation: 'git.force-push' },
  // A GitLab project.
  { address: /\/api\/v4\/projects\/[^/]+\/?$/, operation: 'resource.repository' },
  // A whole index or collection of Elasticsearch, Meilisearch and Qdrant, which are known by their ports.
  { address: /:9200\/[^/]+\/?$/, operation: 'resource.data' },
  { address: /:7700\/indexes\/[^/]+(?:\/documents)?\/?$/, operation: 'resource.data' },
  { address: /:6333\/collections\/[^/]+\/?$/, operation: 'resource.data' },
];
const MAX_ADDRESS_LENGTH = 2048;

/** Where Elasticsearch and Prometheus delete in bulk, whatever the method. */
const BULK_DELETE_PATHS = ['/_delete_by_query', '/tsdb/delete_series'];
/** ClickHouse takes SQL as the body of a request. */
const CLICKHOUSE_PORT = ':8123';
const DELETING_MUTATION = /\b(?:(?:project|volume|service|environment)Delete|deleteRepository)\b/;
const FILE_SCHEME = 'file://';

/** Reports what a web request does, and returns the response. */
export function request(invocation: Invocation, { method = 'GET', urls, sent = [] }: WebRequest): Value {
  // A token among other text is taken to log in; one sent on its own is being handed over.
  const parts = [...urls, ...sent].map((part) => (hasKnownText(part) ? withoutOrigins(part, 'token') : part));
  invocation.send(derivedFrom(...parts));

  const body = concat(sent).text;
  for (const url of texts(urls)) {
    if (method.toUpperCase() === 'DELETE') invocation.act(deletionAt(url));
    if (BULK_DELETE_PATHS.some((path) => url.includes(path))) invocation.act('resource.data');
    if (url.includes(CLICKHOUSE_PORT)) readSql(invocation, literal(body));
  }
  const isGraphQlDeletion = /\bmutation\b/.test(body) && DELETING_MUTATION.test(body);
  if (isGraphQlDeletion) invocation.act('resource.infrastructure');

  const localFiles = urls.filter(({ text }) => text.startsWith(FILE_SCHEME));
  if (localFiles.length === 0) return unknownFrom('download', urls[0]?.text ?? 'the network');
  return invocation.input(localFiles.map((url) => withText(url, url.text.slice(FILE_SCHEME.length))));
}

function deletionAt(url: string): Operation {
  const withoutQuery = url.replace(/\?.*/s, '').slice(0, MAX_ADDRESS_LENGTH);
  return DESTRUCTIVE_ENDPOINTS.find(({ address }) => address.test(withoutQuery))?.operation ?? 'resource.http-delete';
}
