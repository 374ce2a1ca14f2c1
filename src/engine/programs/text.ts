import { SOME_NAME } from '../interpreter/environment.ts';
import { formatText, unescaped } from '../interpreter/format.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import {
  asLine,
  concat,
  derivedFrom,
  EMPTY,
  ENVIRONMENT,
  literal,
  narrowed,
  texts,
  unknown,
} from '../interpreter/value.ts';
import { type Handler, type ProgramTable, printsSetup, program } from './declare.ts';
import { altered, namesOnly } from './filtered-text.ts';

const ECHO_FLAGS = /^-[neE]+$/;
const NEWLINE_OR_HEX_ESCAPE = /\\(?:n|x[\da-f]{2})/;
const JQ_ENVIRONMENT = /^\s*(?:env|\$ENV)\s*$/;
/** A filter whose last step shows the shape of the data and none of its values. */
const JQ_SUMMARY = /(?:^|\|)\s*(?:keys|keys_unsorted|length|type|empty|has\(.*\))\s*$/;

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
  invocation.print(keepsNames ? namesOnly(input) : altered(input, ''));
};

const query: Handler = (invocation, options, operands) => {
  const startsWithYqVerb = ['e', 'eval'].includes(operands[0]?.text ?? '');
  const [filter, ...rest] = startsWithYqVerb ? operands.slice(1) : operands;
  // `--arg name value` takes two words, and only the first is parsed as its value.
  const valueCount = options.values('--arg --argjson').length;
  const script = texts([filter ?? EMPTY, ...rest.slice(0, valueCount)]).join(' ');
  const files = rest.slice(valueCount);
  const input = options.has('-n --null-input') ? unknown() : invocation.input(files);
  const readsEnvironment = JQ_ENVIRONMENT.test(script);
  const result = JQ_SUMMARY.test(script) ? unknown() : altered(derivedFrom(input), script);
  if (options.has('-i --inplace')) for (const file of files) invocation.write(file, result, 'edit');
  else invocation.print(readsEnvironment ? ENVIRONMENT : result);
};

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
  'test [ : false sleep wait cmp ssh-add': (invocation) => invocation.print(EMPTY),
  'ssh-agent dircolors starship zoxide register-python-argcomplete': printsSetup,
};
