import { parseEnv } from 'node:util';
import { isConnectionVariable } from '../interpreter/environment.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { isLiteral, literal, originOf, type Value } from '../interpreter/value.ts';
import { baseName, isKnown, UNKNOWN } from '../paths/resolve.ts';
import { words } from '../word-lists.ts';
import { type Address, hostKind, parseAddress } from './address.ts';
import {
  type EnvFile,
  envFileIn,
  envFilesOf,
  exportsWhatItReads,
  statedEnvironments,
  textOfFile,
} from './env-files.ts';
import { namesDeployment } from './environment-names.ts';
import { supplierOf } from './starters.ts';

const URL_VARIABLES = `
  DATABASE_URL DIRECT_URL DB_URL DATABASE_URI SQLALCHEMY_DATABASE_URI POSTGRES_URL POSTGRES_PRISMA_URL MYSQL_URL
  MONGODB_URI MONGO_URL MONGO_URI FLYWAY_URL LIQUIBASE_COMMAND_URL GOOSE_DBSTRING`;
const HOST_VARIABLES = 'DB_HOST DATABASE_HOST PGHOST POSTGRES_HOST MYSQL_HOST';
const NAME_VARIABLES = 'DB_DATABASE DB_NAME DATABASE_NAME PGDATABASE POSTGRES_DB MYSQL_DATABASE';

const HOST_VARIABLE = /HOST|SERVER/;
const REFERENCE = /\$\{(\w+)\}|\$(\w+)/g;
const MAX_VALUE_LENGTH = 2000;

/** A variable's value. It may be a secret, so only `whereabouts` is ever shown. */
export interface Setting extends Pick<Address, 'whereabouts'> {
  readonly text: string;
}

interface ReadFile extends EnvFile {
  readonly variables: Readonly<Record<string, string | undefined>>;
  /** False where the file's name or some of its text cannot be worked out. */
  readonly isWhole: boolean;
}

/**
 * The variables that a program sees: the call's own, and those of the `.env` files that are loaded for it. Where
 * something could have put another machine in the place of this one, the value is unknown.
 */
export class Settings {
  /** The name of the file that the call chooses, such as `.env.test`. */
  readonly environment: string | undefined;
  private readonly files: readonly ReadFile[];
  /** What any variable may be, where some come from a source that we cannot read. */
  private readonly unseen: Setting | undefined;

  /** `known` are the files that the program's own conventions point to, the one that wins first. */
  constructor(
    private readonly invocation: Invocation,
    known: readonly EnvFile[] = [],
  ) {
    this.files = envFilesOf(invocation, known).map((file) => this.read(file));
    const chosen = this.files.find(({ loading }) => loading === 'overriding' || loading === 'wrapper');
    this.environment = chosen && baseName(chosen.path);
    const supplier = supplierOf(invocation);
    const whereabouts = supplier?.isDeployed ? deployedBy(`the variables from ${supplier.program}`) : undefined;
    const isInDoubt =
      supplier !== undefined ||
      this.files.some(({ isWhole }) => !isWhole) ||
      statedEnvironments(invocation).some(namesDeployment);
    this.unseen = isInDoubt ? { text: UNKNOWN, whereabouts } : undefined;
  }

  /** The database that the usual variables name. If any of them names another machine, that one counts. */
  address(): Address {
    const urls = this.all(URL_VARIABLES).map(addressOf);
    const hosts = this.all(HOST_VARIABLES).map(({ text, whereabouts }) => ({ host: text, whereabouts }));
    const places = [...urls.map((url) => ({ ...url, host: url.host ?? 'localhost' })), ...hosts];
    const place =
      places.find(({ host }) => hostKind(host) === 'remote') ??
      places.find(({ whereabouts }) => whereabouts) ??
      places.find(({ host }) => hostKind(host) !== 'local') ??
      places[0];
    const name = urls[0]?.name ?? this.all(NAME_VARIABLES)[0]?.text;
    return { host: place?.host, name, whereabouts: place?.whereabouts };
  }

  /** The values of those of the space-separated variables that are set. */
  all(names: string): Setting[] {
    return words(names).flatMap((name) => {
      const setting = this.get(name);
      return setting?.text ? [setting] : [];
    });
  }

  /** What a word stands for. `"$DATABASE_URL"` is unknown to the shell's reader, though a file may have set it. */
  resolve(word: Value, { isInCode = false } = {}): Setting {
    const name = word.text === UNKNOWN ? originOf(word, 'secret-folder')?.name : undefined;
    if (name === undefined || !isConnectionVariable(name)) return { text: word.text };
    const files = this.files.filter(({ loading }) => isInCode || loading !== 'own');
    const setting = this.choose(name, files);
    if (setting?.whereabouts) return setting;
    if (setting && setting.text !== UNKNOWN && (isInCode || this.isPassedUnchanged(name, word))) return setting;
    return { text: UNKNOWN, whereabouts: namesDeployment(name) ? deployedBy(`$${name}`) : undefined };
  }

  private read(file: EnvFile): ReadFile {
    const [target] = this.invocation.targets(literal(file.path));
    const written = target && this.invocation.analysis.files.writtenAt(target.path);
    const isCopy = written !== undefined && !written.origins.some(({ narrowed }) => narrowed);
    const original = isCopy ? envFileIn(written) : undefined;
    const variables = parseEnv(textOfFile(this.invocation, original ?? file.path) ?? '') as Record<string, string>;
    const isWhole = isKnown(file.path) && (!written || isLiteral(written) || original !== undefined);
    return { ...file, variables, isWhole };
  }

  private get(name: string): Setting | undefined {
    const exported = this.invocation.context.exported(name);
    return this.choose(name, this.files, exported && this.fromCall(name, exported));
  }

  /** The value that wins, unless another that may have won instead names another machine. */
  private choose(name: string, files: readonly ReadFile[], fromCall?: Setting): Setting | undefined {
    this.invocation.analysis.spend(files.length);
    const offers = files
      .filter(({ variables }) => Object.hasOwn(variables, name))
      .map((file) => ({ loading: file.loading, ...this.fromFile(name, file) }))
      // A file that may not be loaded at all can raise a doubt, but never settle one.
      .filter(({ loading, whereabouts }) => loading !== 'possible' || whereabouts);
    const [first] = offers;
    const winner = first?.loading === 'overriding' ? first : (fromCall ?? first);
    if (winner?.whereabouts) return winner;
    if (this.unseen) return this.unseen;
    // `source` alone sets only the shell's own variables, and the program then loads its own file.
    const hasOtherOwn = offers.some(({ loading, text }) => loading === 'own' && text !== winner?.text);
    if (winner === first && first?.loading === 'shell' && hasOtherOwn && !exportsWhatItReads(this.invocation.analysis))
      return { text: UNKNOWN };
    const isSetFromOutside = winner === fromCall || first?.loading === 'overriding' || first?.loading === 'wrapper';
    const isSetHere = fromCall !== undefined && this.invocation.context.cause.source.includes(`${name}=`);
    const isRival = ({ loading }: Pick<EnvFile, 'loading'>): boolean =>
      !isSetFromOutside || (loading === 'shell' && !isSetHere);
    return offers.some((offer) => offer.whereabouts && isRival(offer)) ? { text: UNKNOWN } : winner;
  }

  private fromFile(name: string, { path, variables }: ReadFile): Setting {
    const textOf = (other: string): string => {
      this.invocation.analysis.spend(this.files.length);
      const file = this.files.find((each) => each.loading !== 'possible' && Object.hasOwn(each.variables, other));
      const text = this.invocation.context.exported(other)?.text ?? (file?.variables ?? variables)[other];
      return typeof text === 'string' ? text.slice(0, MAX_VALUE_LENGTH) : UNKNOWN;
    };
    const text = (variables[name] ?? '')
      .slice(0, MAX_VALUE_LENGTH)
      .replace(REFERENCE, (_whole, braced?: string, bare?: string) => textOf(braced ?? bare ?? ''));
    return settingOf(name, text, `${name} in ${baseName(path)}`);
  }

  private fromCall(name: string, value: Value): Setting {
    if (value.text !== UNKNOWN) return settingOf(name, value.text.slice(0, MAX_VALUE_LENGTH), name);
    const resolved = this.resolve(value);
    if (resolved.whereabouts || resolved.text !== UNKNOWN) return resolved;
    // As in `DATABASE_URL=$(grep DATABASE_URL .env.staging | cut …)`, or `DATABASE_URL=$PROD`.
    const written = this.assignmentOf(name);
    const path = envFileIn(value);
    const key = written.split(/\W+/).find(isConnectionVariable) ?? name;
    const picked = path === undefined ? undefined : this.fromFile(key, this.read({ path, loading: 'possible' }));
    if (picked?.whereabouts) return picked;
    const isDeployed = !picked?.text && namesDeployment(written);
    return { text: UNKNOWN, whereabouts: isDeployed ? deployedBy(`the value given to ${name}`) : undefined };
  }

  /** What was last written after `NAME=` in front of a command. */
  private assignmentOf(name: string): string {
    const { analysis } = this.invocation;
    const assignment = new RegExp(String.raw`\b${name}=("?\$\([^)]{0,500}\)|\S{1,500})`);
    for (let past = analysis.past; past; past = past.earlier) {
      analysis.spend(past.event.kind === 'run' ? past.cause.source.length : 1);
      const written = past.event.kind === 'run' ? assignment.exec(past.cause.source)?.[1] : undefined;
      if (written !== undefined) return written;
    }
    return '';
  }

  /** An edited address, such as `${DATABASE_URL%_test}`, has the origin of the plain one. */
  private isPassedUnchanged(name: string, { origins }: Value): boolean {
    const { analysis, context } = this.invocation;
    analysis.spend(analysis.assignments.length);
    if (origins.length > 1 || origins[0]?.narrowed || analysis.assignments.some(([each]) => each === name))
      return false;
    return context.cause.source.includes(`$${name}`) || context.cause.source.includes(`\${${name}}`);
  }
}

export function addressOf({ text, whereabouts }: Setting): Address {
  return { ...parseAddress(text), whereabouts };
}

function settingOf(name: string, text: string, shownBy: string): Setting {
  const host = HOST_VARIABLE.test(name) ? text : parseAddress(text).host;
  return { text, whereabouts: hostKind(host) === 'remote' ? `on another machine, by ${shownBy}` : undefined };
}

function deployedBy(shownBy: string): string {
  return `in a deployed environment, by ${shownBy}`;
}
