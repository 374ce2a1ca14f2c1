import { words } from '../../text/lists.ts';
import type { Program } from '../invocation.ts';
import type { ProgramTable } from './declare.ts';

/** Each table is set up only when a call names one of its programs. */
const TABLES: Readonly<Record<string, () => ProgramTable>> = {
  agents: () => require('./agents.ts').AGENT_PROGRAMS,
  archives: () => require('./archives.ts').ARCHIVE_PROGRAMS,
  batches: () => require('./batches.ts').BATCH_PROGRAMS,
  clouds: () => require('./clouds.ts').CLOUD_PROGRAMS,
  containers: () => require('./containers.ts').CONTAINER_PROGRAMS,
  databases: () => require('./databases.ts').DATABASE_PROGRAMS,
  disks: () => require('./disks.ts').DISK_PROGRAMS,
  editors: () => require('./editors.ts').EDITOR_PROGRAMS,
  encodings: () => require('./encodings.ts').ENCODING_PROGRAMS,
  files: () => require('./files.ts').FILE_PROGRAMS,
  find: () => require('./find.ts').SEARCH_PROGRAMS,
  forges: () => require('./forges.ts').FORGE_PROGRAMS,
  git: () => require('./git/index.ts').GIT_PROGRAMS,
  http: () => require('./http.ts').HTTP_PROGRAMS,
  interpreters: () => require('./interpreters.ts').INTERPRETER_PROGRAMS,
  packages: () => require('./packages.ts').PACKAGE_PROGRAMS,
  remote: () => require('./remote.ts').REMOTE_PROGRAMS,
  services: () => require('./services.ts').SERVICE_PROGRAMS,
  system: () => require('./system.ts').SYSTEM_PROGRAMS,
  text: () => require('./text.ts').TEXT_PROGRAMS,
  windowsFiles: () => require('./windows/files.ts').WINDOWS_FILE_PROGRAMS,
  windowsManagement: () => require('./windows/management.ts').WINDOWS_MANAGEMENT_PROGRAMS,
  windowsShells: () => require('./windows/shells.ts').WINDOWS_SHELL_PROGRAMS,
  wrappers: () => require('./wrappers.ts').WRAPPER_PROGRAMS,
};

/** The result of `namesByTable`, which the build works out ahead. */
declare const NAMES_BY_TABLE: Readonly<Record<string, string>> | undefined;

/** The names in each table, each between two spaces. */
export function namesByTable(): Record<string, string> {
  const names = (table: ProgramTable): string => ` ${Object.keys(table).flatMap(words).join(' ')} `;
  return Object.fromEntries(Object.entries(TABLES).map(([title, load]) => [title, names(load())]));
}

let index = typeof NAMES_BY_TABLE === 'undefined' ? undefined : NAMES_BY_TABLE;
const found = new Map<string, Program | undefined>();

export function programNamed(name: string): Program | undefined {
  if (found.has(name)) return found.get(name);
  index ??= namesByTable();
  const title = Object.keys(index).find((each) => index?.[each]?.includes(` ${name} `));
  if (title === undefined) return undefined;
  const table = TABLES[title]?.() ?? {};
  const key = Object.keys(table).find((names) => names.includes(name) && words(names).includes(name));
  if (key !== undefined) found.set(name, table[key]);
  return found.get(name);
}
