import { SOME_NAME } from '../interpreter/environment.ts';
import { formatText, unescaped } from '../interpreter/format.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import {
  concat,
  derivedFrom,
  ENVIRONMENT,
  listed,
  literal,
  narrowed,
  originOf,
  pattern,
  texts,
  unknown,
  type Value,
  withOrigin,
  withoutOrigins,
  withText,
} from '../interpreter/value.ts';
import { childOf, UNKNOWN } from '../paths/resolve.ts';
import { isSecretName } from '../redact/secret-names.ts';
import { type Handler, type ProgramSpec, type ProgramTable, printsSetup, program } from './declare.ts';

const GREP_OPTIONS: ProgramSpec = {
  valued: `-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context -d -D --include
    --exclude --exclude-dir -g --glob --iglob -t --type -T --type-not -j --threads -M --max-depth --replace --sort`,
};

/** Text changed in a way that we do not work out: it may still be much the same. */
export function altered(input: Value, script: string): Value {
  const text =
    input.text.endsWith(UNKNOWN) || input.text === '' ? input.text || UNKNOWN : input.text.trimEnd() + UNKNOWN;
  return withOrigin(narrowed(withText(input, text)), { kind: 'edit-script', name: script });
}

/** What is left when a filter keeps only the names of `name=value` lines. */
export function namesOnly(input: Value): Value {
  return derivedFrom(withoutOrigins(input, 'config', 'environment', 'token'));
}

const echo = (invocation: Invocation): void => {
  const firstWord = invocation.args.findIndex(({ text }) => !/^-[neE]+$/.test(text));
  const flags = texts(firstWord < 0 ? invocation.args : invocation.args.slice(0, firstWord)).join('');
  const line = concat(firstWord < 0 ? [] : invocation.args.slice(firstWord), ' ');
  // The `echo` of sh and zsh reads escapes without being asked.
  const readsEscapes =
    flags.includes('e') || (invocation.context.dialect === 'bash' && /\\(?:n|x[\da-f]{2})/.test(line.text));
  invocation.print(concat([readsEscapes ? unescaped(line) : line, literal(flags.includes('n') ? '' : '\n')]));
};

const grep: Handler = (invocation, options, operands) => {
  const given = options.values('-e --regexp -f --file');
  const patterns = given.length > 0 ? given : operands.slice(0, 1);
  const named = given.length > 0 || options.has('--files') ? operands : operands.slice(1);
  const isSearcher = !invocation.name.endsWith('grep');
  const recursive = isSearcher || options.has('-r -R --recursive --dereference-recursive');
  const searchesHere = named.length === 0 && recursive && !invocation.hasInput;
  const files = selectedFiles(searchesHere ? [literal('.')] : named, options);

  if (options.has(`-l --files-with-matches --files-without-match --files ${isSearcher ? '' : '-L'}`)) {
    const names = files.map((file) => (recursive && !file.glob ? pattern(childOf(file.text, '**/*')) : file));
    invocation.print(listed(concat(names, '\n'), true));
  } else if (!options.has('-q --quiet --silent -c --count')) {
    invocation.print(matchingLines(invocation.input(files, recursive), texts(patterns).join('|'), options));
  }
};

/** Narrows folders to the names that `--include` or `--glob` picks. */
function selectedFiles(files: readonly Value[], options: Options): Value[] {
  const names = texts(options.values('--include -g --glob --iglob')).filter((name) => !name.startsWith('!'));
  if (names.length === 0) return [...files];
  return files.flatMap((file) => names.slice(0, 16).map((name) => pattern(childOf(file.text, `**/${name}`))));
}

function matchingLines(input: Value, search: string, options: Options): Value {
  const stopsBeforeValue = /^\^?(?:\[[^\]]*\][*+]|\\w[*+]|[\w|()])+=?$/.test(search) && !search.includes('[^\\');
  if (options.has('-o --only-matching') && stopsBeforeValue) return namesOnly(input);
  if (!options.has('-v --invert-match -A -B -C') && picksPlainSettings(search)) return namesOnly(input);
  const picksToken = originOf(input, 'environment') && !options.has('-v') && search.split(/\\?\|/).some(isSecretSearch);
  return narrowed(picksToken ? withOrigin(input, { kind: 'token', name: search }) : input);
}

/** `^PORT=` or `^(HOST|PORT)=` can show only those settings. An address may have a password in it. */
function picksPlainSettings(search: string): boolean {
  const [, one, several] = /^\^(?:(\w+)|\(([\w|]+)\))=$/.exec(search) ?? [];
  return (
    (one ?? several)?.split('|').every((name) => !isSecretName(name) && !/url|uri|dsn|conn|auth|key/i.test(name)) ??
    false
  );
}

function isSecretSearch(search: string): boolean {
  return isSecretName(search.replace(/[\^$=]/g, ''));
}

const cut: Handler = (invocation, options, files) => {
  const input = invocation.input(files);
  const keepsNames = options.value('-d --delimiter')?.text === '=' && options.value('-f --fields')?.text === '1';
  invocation.print(keepsNames ? namesOnly(input) : altered(input, ''));
};

const query: Handler = (invocation, options, operands) => {
  const [filter, ...rest] = /^(?:e|eval)$/.test(operands[0]?.text ?? '') ? operands.slice(1) : operands;
  // `--arg name value` takes two words, and only the first is parsed as its value.
  const valueCount = options.values('--arg --argjson').length;
  const script = texts([filter ?? literal(''), ...rest.slice(0, valueCount)]).join(' ');
  const files = rest.slice(valueCount);
  const input = options.has('-n --null-input') ? unknown() : invocation.input(files);
  const readsEnvironment = /^\s*(?:env|\$ENV)\s*$/.test(script);
  const result = /(?:^|\|)\s*(?:keys|keys_unsorted|length|type|empty|has\(.*\))\s*$/.test(script)
    ? unknown()
    : altered(derivedFrom(input), script);
  if (options.has('-i --inplace')) for (const file of files) invocation.write(file, result, 'edit');
  else invocation.print(readsEnvironment ? ENVIRONMENT : result);
};

const printEnvironment: Handler = (invocation, _options, names) => {
  if (names.length === 0) invocation.print(ENVIRONMENT);
  for (const name of names) invocation.print(concat([invocation.variable(name.text), literal('\n')]));
};

const passesThrough: Handler = (invocation, _options, files) => invocation.print(invocation.input(files));
const filters: Handler = (invocation, _options, files) => invocation.print(narrowed(invocation.input(files)));
const transforms: Handler = (invocation, _options, files) =>
  invocation.print(derivedFrom(invocation.input(files, true)));
const printsSomeName = (invocation: Invocation): void => invocation.print(literal(`${SOME_NAME}\n`));

export const TEXT_PROGRAMS: ProgramTable = {
  echo,
  'printf print': (invocation) => invocation.print(formatText(invocation.args)),
  yes: (invocation) => invocation.print(concat([...invocation.args, literal('\n')], ' ')),
  'cat gcat bat batcat less more most pv': program({ valued: '--language --line-range --style' }, passesThrough),
  'head tail ghead gtail': program({ valued: '-n --lines -c --bytes -s --pid' }, filters),
  'tac nl uniq shuf look': program({}, filters),
  sort: program({ valued: '-k --key -t --field-separator -o --output -S -T' }, (invocation, options, files) =>
    invocation.output(options.value('-o --output'), invocation.input(files)),
  ),
  'od hexdump hd strings column fold fmt pr paste join comm expand unexpand envsubst dos2unix xmllint plutil pygmentize highlight':
    program({}, transforms),
  'diff sdiff colordiff delta': program({ valued: '-x --exclude -I -U', dryRun: '-q --brief' }, transforms),
  iconv: program({ valued: '-f -t -o' }, (invocation, options, files) =>
    invocation.output(options.value('-o'), invocation.input(files)),
  ),
  'grep egrep fgrep ggrep zgrep rg ag ack ugrep': program(GREP_OPTIONS, grep),
  cut: program({ valued: '-d --delimiter -f --fields -c --characters -b --bytes' }, cut),
  'jq yq gojq jaq': program({ valued: '--arg --argjson --indent -f --from-file -o' }, query),
  printenv: program({}, printEnvironment),
  'wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum date uuidgen seq nproc uname hostname id':
    printsSomeName,
  whoami: (invocation) => invocation.print(invocation.variable('USER')),
  'pbcopy xclip xsel wl-copy clip': program(
    { valued: '-selection -sel', noClusters: true },
    (invocation, _options, files) => invocation.emit({ kind: 'show', content: invocation.input(files) }),
  ),
  'which whereis': program({}, (invocation, _options, [name]) => invocation.print(literal(`/usr/bin/${name?.text}\n`))),
  'test [ : false sleep wait cmp ssh-add': (invocation) => invocation.print(literal('')),
  'ssh-agent dircolors starship zoxide register-python-argcomplete': printsSetup,
};
