import type { Invocation } from '../interpreter/invocation.ts';
import type { OptionSpec } from '../interpreter/options.ts';
import { concat, derivedFrom, EMPTY, ENVIRONMENT, texts, unknown, type Value } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { altered } from './filtered-text.ts';

const JQ_ENVIRONMENT = /^\s*(?:env|\$ENV)\s*$/;
/** A filter whose last step shows the shape of the data and none of its values. */
const JQ_SUMMARY = /(?:^|\|)\s*(?:keys|keys_unsorted|length|type|empty|has\(.*\))\s*$/;
const JQ_VARIABLE = /(?:^|[\s(|,])(?:env|\$ENV)\.(\w+)/g;

const isYqVerb = oneOf('e eval ea eval-all');
const takesNameAndValue = oneOf('--arg --argjson --rawfile --slurpfile');
const QUERY_OPTIONS: OptionSpec = {
  valued: '--indent -f --from-file -L -o --output-format -p --input-format -I',
  flags: `-n --null-input -R --raw-input -s --slurp -c --compact-output -r --raw-output --raw-output0 -j --join-output -a
    --ascii-output -S --sort-keys -C --color-output -M --monochrome-output --tab --unbuffered --stream --seq -e
    --exit-status --args --jsonargs -i --inplace --in-place -y -Y -P -h`,
};

/** Takes out jq's options of two values, a name and what it stands for. `files` are those that they load. */
function withoutNamedValues(args: readonly Value[]): { rest: Value[]; files: Value[] } {
  const rest: Value[] = [];
  const files: Value[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? EMPTY;
    if (word.text === '--rawfile' || word.text === '--slurpfile') files.push(args[at + 2] ?? EMPTY);
    if (takesNameAndValue(word.text)) at += 2;
    else rest.push(word);
  }
  return { rest, files };
}

export function query(invocation: Invocation): void {
  const { rest, files: loaded } = withoutNamedValues(invocation.args);
  const options = invocation.options(QUERY_OPTIONS, rest);
  if (options.isExcusedBy('-h --help --version')) return;
  const operands = isYqVerb(options.operands[0]?.text ?? '') ? options.operands.slice(1) : options.operands;
  const hasFilter =
    !options.has('-f --from-file') && !(invocation.name === 'yq' && operands.length === 1 && !invocation.hasInput);
  const filter = hasFilter ? (operands[0]?.text ?? '') : '';
  const files = options.has('--args --jsonargs') ? [] : operands.slice(hasFilter ? 1 : 0);
  const input = options.has('-n --null-input') && !filter.includes('input') ? unknown() : invocation.input(files);
  const variables = [...filter.matchAll(JQ_VARIABLE)].map(([, name = '']) => invocation.variable(name));
  const sources = concat([input, ...loaded.map((file) => invocation.read(file)), ...variables]);
  const isFile = new Set(files);
  // The values may be all that is known of a change to a settings file.
  const script = texts(invocation.args.filter((word) => !word.text.startsWith('-') && !isFile.has(word))).join(' ');
  const result = JQ_SUMMARY.test(filter) ? unknown() : altered(derivedFrom(sources), script);
  if (options.has('-i --inplace --in-place')) for (const file of files) invocation.write(file, result, 'edit');
  else invocation.print(JQ_ENVIRONMENT.test(filter) ? ENVIRONMENT : result);
}
