import { SOME_NAME } from '../interpreter/environment.ts';
import { formatText, unescaped } from '../interpreter/format.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import { NULL_STREAM } from '../interpreter/streams.ts';
import {
  asLine,
  concat,
  derivedFrom,
  EMPTY,
  ENVIRONMENT,
  literal,
  narrowed,
  split,
  texts,
  unknown,
  withText,
} from '../interpreter/value.ts';
import { type Handler, type ProgramTable, printsSetup, program } from './declare.ts';
import { altered, editInPlace, namesOnly } from './filtered-text.ts';
import { query } from './jq.ts';

const ECHO_FLAGS = /^-[neE]+$/;
const NEWLINE_OR_HEX_ESCAPE = /\\(?:n|x[\da-f]{2})/;

const echo = (invocation: Invocation): void => {
  const { args } = invocation;
  const firstWordAt = args.findIndex(({ text }) => !ECHO_FLAGS.test(text));
  const flagCount = firstWordAt < 0 ? args.length : firstWordAt;
  const flags = texts(args.slice(0, flagCount)).join('');
  const line = concat(args.slice(flagCount), ' ');
  // The `echo` of sh and zsh reads escapes without being asked.
  const readsEscapes =
    flags.includes('e') || (invocation.context.dialect === 'bash' && NEWLINE_OR_HEX_ESCAPE.test(line.text));
  invocation.print(concat([readsEscapes ? unescaped(line) : line, literal(flags.includes('n') ? '' : '\n')]));
};

const cut: Handler = (invocation, options, files) => {
  const input = invocation.input(files);
  const keepsNames = options.value('-d --delimiter')?.text === '=' && options.value('-f --fields')?.text === '1';
  invocation.print(keepsNames && !options.has('--complement') ? namesOnly(input) : altered(input, ''));
};

const sort: Handler = (invocation, options, files) => {
  for (const compressor of options.values('--compress-program')) invocation.run([compressor], { stdout: NULL_STREAM });
  const listed = options.values('--files0-from').flatMap((list) => split(invocation.read(list), '\n'));
  invocation.output(options.value('-o --output'), invocation.input([...files, ...listed]));
};

const shuffle: Handler = (invocation, options, operands) => {
  const lines = options.has('-e --echo -i --input-range')
    ? concat([...operands, EMPTY], '\n')
    : invocation.input(operands);
  invocation.output(options.value('-o --output'), narrowed(options.has('-i --input-range') ? unknown() : lines));
};

/** A second operand is the output. */
const uniq: Handler = (invocation, _options, [file, output]) =>
  invocation.output(output, narrowed(invocation.input(file ? [file] : [])));

const splitFile: Handler = (invocation, options, [file, prefix = literal('x')]) => {
  const content = invocation.input(file ? [file] : []);
  const filter = options.value('--filter');
  if (filter) invocation.shell(filter, { stdin: content });
  else invocation.write(withText(prefix, `${prefix.text}aa`), derivedFrom(content));
};

const compare: Handler = (invocation, options, files) =>
  transforms(invocation, options, [...files, ...options.values('--from-file --to-file')]);

const convertsLineEnds: Handler = (invocation, options, files) => {
  const [source, destination] = files;
  if (source && destination && options.has('-n --newfile')) invocation.copy(source, destination);
  else if (files.length === 0 || options.has('-O --to-stdout')) transforms(invocation, options, files);
  else for (const file of files) editInPlace(invocation, file, invocation.name);
};

const converts: Handler = (invocation, options, files) =>
  invocation.output(options.value('-o --output'), invocation.input(files));

/** With a command, the agent runs that, and prints nothing. */
const sshAgent: Handler = (invocation, _options, command) =>
  command.length > 0 ? invocation.run(command) : printsSetup(invocation);

const printEnvironment: Handler = (invocation, _options, names) => {
  if (names.length === 0) invocation.print(ENVIRONMENT);
  for (const name of names) invocation.print(asLine(invocation.variable(name.text)));
};

const passesThrough: Handler = (invocation, _options, files) => invocation.print(invocation.input(files));
const filters: Handler = (invocation, _options, files) => invocation.print(narrowed(invocation.input(files)));
const transforms: Handler = (invocation, _options, files) =>
  invocation.print(derivedFrom(invocation.inputTrees(files)));
const printsSomeName = (invocation: Invocation): void => invocation.print(literal(`${SOME_NAME}\n`));

export const TEXT_PROGRAMS: ProgramTable = {
  echo,
  'printf print': (invocation) => invocation.print(formatText(invocation.args)),
  yes: (invocation) => invocation.print(concat([...invocation.args, literal('\n')], ' ')),
  'cat gcat': program(
    {
      flags: `-A --show-all -b --number-nonblank -e -E --show-ends -n --number -s --squeeze-blank -t -T --show-tabs -u -v
        --show-nonprinting -l`,
    },
    passesThrough,
  ),
  'bat batcat': program({ valued: '-l --language -r --line-range --style --theme --paging --color' }, passesThrough),
  'less more most zless': program({}, passesThrough),
  pv: program({ valued: '-o --output -s --size -L --rate-limit -N --name' }, converts),
  'head tail ghead gtail': program(
    {
      valued: '-n --lines -c --bytes -b -s --sleep-interval --pid --max-unchanged-stats',
      flags: '-q --quiet --silent -v --verbose -z --zero-terminated -f --follow -F --retry -r --debug',
      abbreviates: '',
    },
    filters,
  ),
  'tac gtac': program({ valued: '-s --separator', flags: '-b --before -r --regex' }, filters),
  nl: program({ valued: '-b -d -f -h -i -l -n -s -v -w', flags: '-p' }, filters),
  look: program({}, filters),
  'uniq guniq': program(
    {
      valued: '-f --skip-fields -s --skip-chars -w --check-chars',
      flags: '-c --count -d --repeated -D --all-repeated --group -i --ignore-case -u --unique -z --zero-terminated',
      abbreviates: '',
    },
    uniq,
  ),
  'shuf gshuf': program(
    {
      valued: '-i --input-range -n --head-count -o --output --random-source',
      flags: '-e --echo -r --repeat -z --zero-terminated',
      abbreviates: '',
    },
    shuffle,
  ),
  'sort gsort': program(
    {
      valued: `-k --key -t --field-separator -o --output -S --buffer-size -T --temporary-directory --random-source --sort
        --batch-size --compress-program --files0-from --parallel`,
      flags: `-b --ignore-leading-blanks -d --dictionary-order -f --ignore-case -g --general-numeric-sort -i -M --month-sort
        --ignore-nonprinting -h --human-numeric-sort -n --numeric-sort -R --random-sort -r --reverse -V --version-sort
        --debug -m --merge -s --stable -u --unique -z --zero-terminated -c -C --check`,
      abbreviates: '',
    },
    sort,
  ),
  'split gsplit': program(
    {
      valued: '-a --suffix-length --additional-suffix -b --bytes -C --line-bytes --filter -l --lines -n --number -t -p',
      flags: '-d --numeric-suffixes -x --hex-suffixes -e --elide-empty-files -u --unbuffered --verbose',
    },
    splitFile,
  ),
  'od hexdump hd strings column fold fmt pr paste join comm expand unexpand envsubst xmllint plutil pygmentize highlight':
    program({}, transforms),
  'tsort ptx ul col colrm': program({}, transforms),
  'dos2unix unix2dos': program({ valued: '-c --convmode', dryRun: '-i --info' }, convertsLineEnds),
  'diff gdiff sdiff colordiff delta': program(
    {
      valued: `-x --exclude -X --exclude-from -I --ignore-matching-lines -U -C -W --width -F -L --label -S -D --from-file
        --to-file`,
      flags: `-q --brief -s --report-identical-files -c --context -u --unified -e -n -y --side-by-side -p -t -T -r -N -i -E
        --suppress-common-lines --recursive --new-file --ignore-case -Z -b --ignore-space-change -w --ignore-all-space -B
        --ignore-blank-lines -a --text --strip-trailing-cr -d --minimal --color`,
      dryRun: '-q --brief',
    },
    compare,
  ),
  iconv: program({ valued: '-f --from-code -t --to-code -o --output', flags: '-c -s --silent -l --list' }, converts),
  tree: program({ valued: '-o -L -I -P' }, (invocation, options) => invocation.output(options.value('-o'), unknown())),
  'cut gcut': program(
    {
      valued: '-d --delimiter -f --fields -c --characters -b --bytes --output-delimiter',
      flags: '-n --complement -s --only-delimited -z --zero-terminated -w',
      abbreviates: '',
    },
    cut,
  ),
  'jq yq gojq jaq': query,
  printenv: program({}, printEnvironment),
  'wc md5 md5sum sha1sum sha256sum sha512sum shasum cksum b2sum date uuidgen seq nproc uname hostname id':
    printsSomeName,
  whoami: (invocation) => invocation.print(invocation.variable('USER')),
  'pbcopy xclip xsel wl-copy clip': program(
    { valued: '-selection -sel', noClusters: true },
    (invocation, _options, files) => invocation.emit({ kind: 'show', content: invocation.input(files) }),
  ),
  'which whereis': program({}, (invocation, _options, [name]) => invocation.print(literal(`/usr/bin/${name?.text}\n`))),
  'test [ : false sleep wait cmp ssh-add': (invocation) => invocation.print(EMPTY),
  'ssh-agent': program({ valued: '-a -E -O -P -t', flags: '-c -s -D -d -k', stopsAtOperand: true }, sshAgent),
  'dircolors starship zoxide register-python-argcomplete': printsSetup,
};
