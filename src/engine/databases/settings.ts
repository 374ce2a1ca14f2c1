import { parseEnv } from 'node:util';
import type { ScriptFile, Step } from '../interpreter/effect.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { scriptTypeOfPath } from '../interpreter/languages.ts';
import { isLiteral, literal, texts } from '../interpreter/value.ts';
import { baseName, UNKNOWN } from '../paths/resolve.ts';
import { oneOf, words } from '../word-lists.ts';
import { type Address, hostKind, parseAddress } from './address.ts';

const URL_VARIABLES = `
  DATABASE_URL DIRECT_URL DB_URL DATABASE_URI SQLALCHEMY_DATABASE_URI POSTGRES_URL POSTGRES_PRISMA_URL MYSQL_URL
  MONGODB_URI MONGO_URL MONGO_URI FLYWAY_URL LIQUIBASE_COMMAND_URL GOOSE_DBSTRING`;
const HOST_VARIABLES = 'DB_HOST DATABASE_HOST PGHOST POSTGRES_HOST MYSQL_HOST';
const NAME_VARIABLES = 'DB_DATABASE DB_NAME DATABASE_NAME PGDATABASE POSTGRES_DB MYSQL_DATABASE';

const isEnvLoader = oneOf('dotenv dotenvx env-cmd');
const ENV_FILE = /^\.env(?:\.|$)|\.env$/;
/** The libraries through which a program loads `.env` by itself. */
const ENV_LIBRARY = /dotenv|loadEnvFile|@prisma\/client/i;
const REFERENCE = /\$\{(\w+)\}|\$(\w+)/g;
const MAX_VALUE_LENGTH = 2000;

const loadsEnvFile = new WeakMap<ScriptFile, boolean>();

/** The variables that a program sees: the call's own, and then those of the `.env` files that are loaded for it. */
export class Settings {
  /** The name of the file that the call chooses, such as `.env.test`. */
  readonly environment: string | undefined;
  private readonly files: Readonly<Record<string, string | undefined>>[];

  /** `ownFiles` are those that the program loads by itself, the one that wins first. */
  constructor(
    private readonly invocation: Invocation,
    ownFiles: readonly string[] = [],
  ) {
    const chosen = filesOfLoaders(invocation.context.cause.step);
    const paths = new Set([...chosen, ...this.filesReadSoFar(), ...ownFiles, ...filesOfScript(invocation)]);
    this.environment = chosen[0] && baseName(chosen[0]);
    this.files = [...paths].map((path) => parseEnv(this.textOf(path) ?? '') as Record<string, string>);
  }

  /** The database that the usual variables name. If any of them names another machine, that one counts. */
  address(): Address {
    const fromUrls = this.values(URL_VARIABLES).map(parseAddress);
    const hosts = this.values(HOST_VARIABLES);
    const name = fromUrls[0]?.name ?? this.values(NAME_VARIABLES)[0];
    const allHosts = [...fromUrls.map(({ host }) => host ?? 'localhost'), ...hosts];
    return { host: allHosts.find((host) => hostKind(host) !== 'local') ?? allHosts[0], name };
  }

  /** The text of a file, as the call has left it. */
  textOf(path: string): string | undefined {
    const { analysis, context } = this.invocation;
    const [target] = this.invocation.targets(literal(path));
    const written = target && analysis.files.writtenAt(target.path);
    const text = isLiteral(written) ? written.text : target && analysis.files.textOnDisk(target, context);
    analysis.spend(text?.length ?? 0);
    return text;
  }

  private values(names: string): string[] {
    const expand = (text: string): string =>
      text.replace(REFERENCE, (_whole, braced?: string, bare?: string) => this.value(braced ?? bare ?? '') ?? UNKNOWN);
    return words(names).flatMap((name) => {
      const text = this.value(name);
      return text ? [expand(text)] : [];
    });
  }

  private value(name: string): string | undefined {
    const fromFile = this.files.find((file) => Object.hasOwn(file, name))?.[name];
    return (this.invocation.context.exported(name)?.text ?? fromFile)?.slice(0, MAX_VALUE_LENGTH);
  }

  /** As with `export $(cat .env | xargs)`, whose variables the shell's reader cannot name. */
  private filesReadSoFar(): string[] {
    const { analysis } = this.invocation;
    const paths: string[] = [];
    for (let past = analysis.past; past; past = past.earlier) {
      analysis.spend(1);
      if (past.event.kind === 'read' && ENV_FILE.test(baseName(past.event.target.path)))
        paths.push(past.event.target.path);
    }
    return paths;
  }
}

/** The files that `dotenv -e FILE`, `node --env-file=FILE` and the like load for the programs under them. */
function filesOfLoaders(innermost: Step | undefined): string[] {
  const paths: string[] = [];
  for (let step = innermost; step; step = step.parent) {
    const args = texts(step.args);
    const loadsByDefault = isEnvLoader(step.program) || step.program === 'bun';
    if (!loadsByDefault && !args.some((arg) => arg.startsWith('--env-file'))) continue;
    const named = args.map((arg) => arg.replace(/^--[\w-]+=/, '')).filter((arg) => ENV_FILE.test(baseName(arg)));
    for (const path of named.length > 0 ? named : ['.env']) paths.push(path);
  }
  return paths;
}

/** The file that a program on disk loads for itself. */
function filesOfScript({ analysis, context }: Invocation): string[] {
  const { script } = context.cause;
  if (!script || scriptTypeOfPath(script.path)?.kind !== 'code') return [];
  if (!loadsEnvFile.has(script)) {
    const source = analysis.files.textOnDisk({ path: script.path, glob: false }, context) ?? '';
    loadsEnvFile.set(script, ENV_LIBRARY.test(source));
  }
  return loadsEnvFile.get(script) ? ['.env'] : [];
}
