import type { Options } from '../interpreter/options.ts';
import {
  concat,
  listed,
  literal,
  narrowed,
  originOf,
  pattern,
  texts,
  type Value,
  withOrigin,
} from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { isSecretName } from '../redact/secret-names.ts';
import { type Handler, type ProgramSpec, type ProgramTable, program } from './declare.ts';
import { namesOnly } from './filtered-text.ts';

/** More file-name filters than this are not followed. */
const MAX_NAME_FILTERS = 16;
/** A search made only of name characters, up to an optional `=`: `^[A-Z_]+=`. */
const STOPS_BEFORE_VALUE = /^\^?(?:\[[^\]]*\][*+]|\\w[*+]|[\w|()])+=?$/;
const WHOLE_SETTING_NAMES = /^\^(?:(\w+)|\(([\w|]+)\))=$/;
const MAY_HOLD_PASSWORD = /url|uri|dsn|conn|auth|key/i;

const GREP_OPTIONS: ProgramSpec = {
  valued: `-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -d -D --include
    --exclude --exclude-dir -g --glob --iglob -t --type -T --type-not -j --threads -M --max-depth --replace --sort`,
};

const grep: Handler = (invocation, options, operands) => {
  const given = options.values('-e --regexp -f --file');
  const patterns = given.length > 0 ? given : operands.slice(0, 1);
  const named = given.length > 0 || options.has('--files') ? operands : operands.slice(1);
  // ripgrep and its kin search folders without being asked, and their `-L` follows links.
  const isSearcher = !invocation.name.endsWith('grep');
  const recursive = isSearcher || options.has('-r -R --recursive --dereference-recursive');
  const searchesHere = named.length === 0 && recursive && !invocation.hasInput;
  const files = selectedFiles(searchesHere ? [literal('.')] : named, options);

  const listsFiles =
    options.has('-l --files-with-matches --files-without-match --files') || (!isSearcher && options.has('-L'));
  if (listsFiles) {
    const names = files.map((file) => (recursive && !file.glob ? pattern(childOf(file.text, '**/*')) : file));
    invocation.print(listed(concat(names, '\n'), { isFiltered: true }));
  } else if (!options.has('-q --quiet --silent -c --count')) {
    invocation.print(matchingLines(invocation.input(files, recursive), texts(patterns).join('|'), options));
  }
};

/** Narrows folders to the names that `--include` or `--glob` picks. */
function selectedFiles(files: readonly Value[], options: Options): Value[] {
  const names = texts(options.values('--include -g --glob --iglob')).filter((name) => !name.startsWith('!'));
  if (names.length === 0) return [...files];
  return files.flatMap((file) =>
    names.slice(0, MAX_NAME_FILTERS).map((name) => pattern(childOf(file.text, `**/${name}`))),
  );
}

function matchingLines(input: Value, search: string, options: Options): Value {
  const stopsBeforeValue = STOPS_BEFORE_VALUE.test(search) && !search.includes('[^\\');
  if (options.has('-o --only-matching') && stopsBeforeValue) return namesOnly(input);
  if (!options.has('-v --invert-match -A -B -C') && picksPlainSettings(search)) return namesOnly(input);
  const picksToken = originOf(input, 'environment') && !options.has('-v') && search.split(/\\?\|/).some(isSecretSearch);
  return narrowed(picksToken ? withOrigin(input, { kind: 'token', name: search }) : input);
}

/** `^PORT=` or `^(HOST|PORT)=` can show only those settings. An address may have a password in it. */
function picksPlainSettings(search: string): boolean {
  const [, one, several] = WHOLE_SETTING_NAMES.exec(search) ?? [];
  const names = (one ?? several)?.split('|');
  return names?.every((name) => !isSecretName(name) && !MAY_HOLD_PASSWORD.test(name)) ?? false;
}

function isSecretSearch(search: string): boolean {
  return isSecretName(search.replace(/[\^$=]/g, ''));
}

export const GREP_PROGRAMS: ProgramTable = {
  'grep egrep fgrep ggrep zgrep rg ag ack ugrep': program(GREP_OPTIONS, grep),
};
