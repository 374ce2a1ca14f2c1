import type { Analysis } from '../interpreter/analysis.ts';
import type { ScriptFile, Step } from '../interpreter/effect.ts';
import { withCallers } from '../interpreter/history.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { scriptTypeOfPath } from '../interpreter/languages.ts';
import { isLiteral, literal, originOf, texts, type Value } from '../interpreter/value.ts';
import { baseName, UNKNOWN } from '../paths/resolve.ts';
import { words } from '../word-lists.ts';

/** How a file's variables reach a program. */
export type Loading =
  /** A loader puts them in the place of any that are set. */
  | 'overriding'
  /** A program that starts this one loads them. */
  | 'wrapper'
  /** A shell has read them, and may or may not have exported them. */
  | 'shell'
  /** The program loads them itself. */
  | 'own'
  /** Something points to the file, but nothing is seen to load it. */
  | 'possible';

export interface EnvFile {
  readonly path: string;
  readonly loading: Loading;
}

const PRECEDENCE: readonly Loading[] = ['overriding', 'wrapper', 'shell', 'possible', 'own'];
const ENV_FILE = /^\.env(?:\.|$)|\.env$/;
const ENV_FILE_OPTION = /^--env-file(?:-if-exists)?(?:=(.*))?$/s;
const LOADS_INTO_SHELL = /^(?:source|\.)\s|\|\s*xargs(?: -0| -d \S+)?$/;
const PASSED_TO_XARGS = /\|\s*xargs\b/;
/** The libraries that load `.env` when they are imported, and those that may be asked to. */
const LOADS_ON_IMPORT = /dotenv\/(?:config|load)|@prisma\/client/;
const ENV_LIBRARY = /dotenv|loadEnvFile/i;
const PATH_VARIABLES = 'DOTENV_CONFIG_PATH DOTENV_PATH DOTENV_FILE ENV_FILE UV_ENV_FILE PIPENV_DOTENV_LOCATION';
const ENVIRONMENT_VARIABLES = `
  NODE_ENV APP_ENV RAILS_ENV RACK_ENV MIX_ENV FLASK_ENV DJANGO_ENV DJANGO_SETTINGS_MODULE ASPNETCORE_ENVIRONMENT
  DOTNET_ENVIRONMENT ENVIRONMENT STAGE`;
/** Past this many, the files that one program loads count as one that cannot be worked out. */
const MAX_FILES = 32;

const loadedBy = new WeakMap<Step | Analysis, EnvFile[]>();
const librariesOf = new WeakMap<ScriptFile, { loadsOnImport: boolean; mayLoad: boolean }>();

/** Whether a word is what a `.env` file holds, as in `env $(cat .env)`. Returns the file. */
export function envFileIn(word: Value): string | undefined {
  const path = word.text === UNKNOWN ? originOf(word, 'config', 'file')?.name : undefined;
  return path !== undefined && ENV_FILE.test(baseName(path)) ? path : undefined;
}

/** The text of a file, as the call has left it. */
export function textOfFile(invocation: Invocation, path: string): string | undefined {
  const { analysis, context } = invocation;
  const [target] = invocation.targets(literal(path));
  const written = target && analysis.files.writtenAt(target.path);
  const text = isLiteral(written) ? written.text : target && analysis.files.textOnDisk(target, context);
  analysis.spend(text?.length ?? 0);
  return text;
}

/** Notes that a program loads files for itself and for those that it starts, the one that wins first. */
export function noteEnvFiles(invocation: Invocation, paths: readonly string[], loading: Loading): void {
  const loader = invocation.context.cause.step ?? invocation.analysis;
  const added = paths
    .flatMap((path) => invocation.targets(literal(path)).slice(0, 1))
    .map(({ path }) => ({ path, loading }));
  const kept = loadedBy.get(loader) ?? [];
  const all = loading === 'overriding' ? [...added, ...kept] : [...kept, ...added];
  loadedBy.set(loader, all.length > MAX_FILES ? [{ path: UNKNOWN, loading }] : all);
}

/** The files of an environment, by the convention of Rails, Next.js and dotenv-flow; the one that wins first. */
export function cascadeOf(environment: string | undefined): string[] {
  return [...(environment ? [`.env.${environment}.local`, `.env.${environment}`] : []), '.env.local', '.env'];
}

/** The environments that the call's variables name. */
export function statedEnvironments({ context }: Invocation): string[] {
  return words(ENVIRONMENT_VARIABLES).flatMap((name) => context.exported(name)?.text || []);
}

/** Every file whose variables may reach a program, the one that wins first. */
export function envFilesOf(invocation: Invocation, known: readonly EnvFile[]): EnvFile[] {
  const { analysis, context } = invocation;
  const steps = withCallers(context.cause.step).reverse();
  const pointedTo = [
    ...words(PATH_VARIABLES).flatMap((name) => context.exported(name)?.text || []),
    ...statedEnvironments(invocation).map((environment) => `.env.${environment}`),
  ];
  const files = [
    ...steps.flatMap((step) => [...filesInArguments(invocation, step), ...(loadedBy.get(step) ?? [])]),
    ...(loadedBy.get(analysis) ?? []),
    ...filesReadSoFar(analysis),
    ...pointedTo.map((path): EnvFile => ({ path, loading: 'possible' })),
    ...known,
    ...filesOfScript(invocation),
  ];
  return PRECEDENCE.flatMap((loading) => files.filter((file) => file.loading === loading));
}

/** Those of `node --env-file=FILE`, `node -r dotenv/config` and Bun. */
function filesInArguments(invocation: Invocation, step: Step): EnvFile[] {
  invocation.analysis.spend(step.args.length);
  const args = texts(step.args);
  const paths = args.flatMap((arg, at) => {
    const option = ENV_FILE_OPTION.exec(arg);
    return option ? [option[1] ?? args[at + 1] ?? '.env'] : [];
  });
  // A loader has noted its own files, in its own order.
  if (loadedBy.get(step)?.some(({ loading }) => loading !== 'own') && step.program.startsWith('dotenv')) return [];
  paths.reverse();
  if (args.some((arg) => arg.endsWith('dotenv/config'))) paths.push(preloadedFile(invocation));
  if (step.program === 'bun' && paths.length === 0) paths.push('.env.local', '.env');
  return paths.map((path) => ({ path, loading: 'wrapper' }));
}

/** The file that `dotenv/config` loads. */
function preloadedFile({ context }: Invocation): string {
  const option = 'dotenv_config_path=';
  const argument = context.cause.step?.args.find(({ text }) => text.startsWith(option));
  return argument?.text.slice(option.length) ?? context.exported('DOTENV_CONFIG_PATH')?.text ?? '.env';
}

/** As with `source .env` or `export $(cat .env | xargs)`, whose variables the shell's reader cannot name. */
function filesReadSoFar(analysis: Analysis): EnvFile[] {
  const files = new Map<string, EnvFile>();
  for (let past = analysis.past; past; past = past.earlier) {
    analysis.spend(1);
    if (past.event.kind !== 'read') continue;
    const { path } = past.event.target;
    if (!ENV_FILE.test(baseName(path)) || files.get(path)?.loading === 'shell') continue;
    analysis.spend(past.cause.source.length);
    files.set(path, { path, loading: LOADS_INTO_SHELL.test(past.cause.source) ? 'shell' : 'possible' });
  }
  return [...files.values()];
}

/** True where the call is seen to export what it reads from a file, as with `set -a` or `export $(cat .env | xargs)`. */
export function exportsWhatItReads(analysis: Analysis): boolean {
  for (let past = analysis.past; past; past = past.earlier) {
    analysis.spend(past.cause.source.length);
    if (PASSED_TO_XARGS.test(past.cause.source)) return true;
  }
  return analysis.hasExportedAll;
}

/** The file that a program on disk loads without naming it. */
function filesOfScript(invocation: Invocation): EnvFile[] {
  const { analysis, context } = invocation;
  const { script, step } = context.cause;
  if (!script || scriptTypeOfPath(script.path)?.kind !== 'code') return [];
  let libraries = librariesOf.get(script);
  if (!libraries) {
    const source = analysis.files.textOnDisk({ path: script.path, glob: false }, context) ?? '';
    libraries = { loadsOnImport: LOADS_ON_IMPORT.test(source), mayLoad: ENV_LIBRARY.test(source) };
    librariesOf.set(script, libraries);
  }
  if (libraries.loadsOnImport) return [preloadedFile(invocation), '.env'].map((path) => ({ path, loading: 'own' }));
  const hasNamedItsFiles = loadedBy.has(step ?? analysis);
  return libraries.mayLoad && !hasNamedItsFiles ? [{ path: '.env', loading: 'possible' }] : [];
}
