import type { Invocation } from '../interpreter/invocation.ts';
import { EMPTY, literal } from '../interpreter/value.ts';
import { readSql } from '../readers/sql.ts';
import { oneOf, words } from '../word-lists.ts';

// Requests that destroy by what they say, whatever their method.

/** `texts` are the parts of the body and the address's parameters. */
type QueryReader = (invocation: Invocation, texts: readonly string[]) => void;

const QUERY_FIELD = /(?:^|&)(?:q|query|sql|stmt|statement|update)=([^&]*)/g;
/** A JSON string, and the colon that follows it if it is a key. */
const JSON_STRING = /"((?:[^"\\]|\\.)*)"?(\s*:)?/gs;
const isQueryKey = oneOf('q query sql stmt statement');
const SPARQL_WIPE = /^\s*(?:drop|clear)\s+(?:silent\s+)?(?:all|default|named|graph)\b/i;
const SOLR_REMOVAL = /(?:^|&)(?:action=delete(?:shard|backup)?|delete(?:index|datadir|instancedir)=true)(?:&|$)/i;
const SOLR_DELETE_ALL = /\bdelete\W{1,20}query\W{1,8}\*:\*\s*["'<]/;
const MUTATION_FIELD = /\b(?:(?:delete|destroy)([A-Z]\w{1,30})|([a-z]\w{1,30})(?:Delete|Destroy|Terminate))\s*\(/g;
/** These name a hosted resource wherever the request goes. */
const HOSTING_MUTATION = /\b(?:(?:project|volume|service|environment)Delete|deleteRepository)\b/;
const isHostedResource = oneOf(`
  app addon volume machine pod organization team workspace database plugin cluster pipeline environment domain
  customdomain certificate ref branchprotectionrule repositoryruleset containerrepository package packageversion
  projectv2 dashboard site stack`);

const sql: QueryReader = (invocation, texts) => {
  for (const query of texts.flatMap(queriesIn)) readSql(invocation, literal(query));
};

const cypher: QueryReader = (invocation, texts) => {
  for (const query of texts.flatMap(queriesIn)) {
    const command = ['cypher-shell', '--', query].map(literal);
    invocation.capture((launch) => invocation.run(command, { ...launch, stdin: EMPTY }));
  }
};

const sparql: QueryReader = (invocation, texts) => {
  if (texts.flatMap(queriesIn).some((query) => SPARQL_WIPE.test(query))) invocation.act('resource.data');
};

const solr: QueryReader = (invocation, texts) => {
  const destroys = (text: string): boolean => SOLR_REMOVAL.test(text) || SOLR_DELETE_ALL.test(percentDecoded(text));
  if (texts.some(destroys)) invocation.act('resource.data');
};

const hostingGraphQl: QueryReader = (invocation, texts) => {
  const fields = texts.filter(isMutation).flatMap((text) => [...text.matchAll(MUTATION_FIELD)]);
  const nouns = fields.map(([, afterVerb, beforeVerb]) => (afterVerb ?? beforeVerb ?? '').toLowerCase());
  if (nouns.some(isHostedResource)) invocation.act('resource.infrastructure');
};

/** Readers, by the ports, domains and paths that show an address to take their language. */
const QUERY_ENDPOINTS: Readonly<Record<string, QueryReader>> = {
  // ClickHouse, InfluxDB and QuestDB.
  ':8123 clickhouse :8086 influx :9000/exec': sql,
  // CrateDB, Trino, rqlite, Druid, Hasura and hosted databases.
  [`/_sql /v1/statement /db/execute /druid/v2/sql /v2/query /database/query /d1/database/ .turso.io .neon.tech/sql
    .snowflakecomputing.com /sql/statements bigquery.googleapis.com`]: sql,
  ':7474 :7473 .neo4j.io /tx/commit /query/v2 /opencypher': cypher,
  '/sparql :3030 :7200': sparql,
  '/solr/ :8983': solr,
  [`backboard.railway. api.fly.io api.github.com gitlab.com/api api.runpod.io graphql.buildkite.com api.newrelic.com
    .app.spacelift.io`]: hostingGraphQl,
};

/** Reports what the queries in a request destroy. */
export function readQueries(invocation: Invocation, urls: readonly string[], body: readonly string[]): void {
  if (body.some((text) => isMutation(text) && HOSTING_MUTATION.test(text))) invocation.act('resource.infrastructure');
  const places = urls.map((url) => url.replace(/\?.*/s, '').toLowerCase());
  const parameters = urls.flatMap((url) => /\?(.*)/s.exec(url)?.[1] ?? []);
  if (body.length + parameters.length === 0) return;
  for (const [signs, read] of Object.entries(QUERY_ENDPOINTS)) {
    const isMeant = words(signs).some((sign) => places.some((place) => place.includes(sign)));
    if (isMeant) read(invocation, [...parameters, ...body]);
  }
}

function isMutation(text: string): boolean {
  return /\bmutation\b/.test(text);
}

/** The queries in JSON or a form; any other text is itself one. */
function queriesIn(text: string): string[] {
  if (/^\s*[[{]/.test(text)) return queriesInJson(text);
  const fields = [...text.matchAll(QUERY_FIELD)].map(([, query = '']) => percentDecoded(query));
  return fields.length > 0 ? fields : [text];
}

/** Parts of the text may be unknown, so it is not parsed. In a bare list, each string is a statement. */
function queriesInJson(json: string): string[] {
  const queries: string[] = [];
  let isQuery = true;
  for (const [, text = '', colon] of json.matchAll(JSON_STRING)) {
    if (colon) isQuery = isQueryKey(text);
    else if (isQuery) queries.push(text.replace(/\\(.)/gs, (_, next: string) => ('nrt'.includes(next) ? '\n' : next)));
  }
  return queries;
}

function percentDecoded(text: string): string {
  return text
    .replaceAll('+', ' ')
    .replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
