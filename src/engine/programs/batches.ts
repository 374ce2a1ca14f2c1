import { shellQuoted } from '../../formats/shell-words.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import {
  concat,
  EMPTY,
  listed,
  literal,
  originOf,
  split,
  unknown,
  type Value,
  withText,
} from '../interpreter/value.ts';
import { UNKNOWN } from '../paths/resolve.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

/** A command is followed for this many items, and once more for an unknown one. */
const MAX_ITEMS = 64;
/** Filling in could multiply a word's length by the item's; past this, the word is unknown. */
const MAX_FILLED_LENGTH = 10_000_000;
const QUOTED_ITEM = /^(["'])(.*)\1$/s;
/** What xargs takes for one item: a run of quoted text and of characters other than blanks. */
const ITEM = /(?:"[^"\n]*"|'[^'\n]*'|\S){1,4096}/g;
/** GNU parallel's `{1}`, `{.}`, `{/}` and `{//}`, which are taken for the whole item. */
const PLACEHOLDER_VARIANT = /\{\d?(?:\.|\/|\/\/|\/\.)?\}/g;

/** Puts an item in the place of `{}` in each word of a command. */
export function fillPlaceholder(command: readonly Value[], placeholder: string, item: Value): Value[] {
  return command.map((word) => {
    if (placeholder === '' || !word.text.includes(placeholder)) return word;
    const isTooLong = word.text.length * item.text.length > MAX_FILLED_LENGTH;
    const filled = isTooLong ? UNKNOWN : word.text.replaceAll(placeholder, () => item.text);
    return withText(concat([word, item]), filled);
  });
}

/** Without a separator, items are split as words are. */
function itemsOf(input: Value, separator?: string): Value[] {
  const marked = originOf(input, 'listing') ? input : listed(input);
  const items = separator
    ? split(marked, separator)
    : (marked.text.match(ITEM) ?? []).map((text) => withText(marked, text));
  return items.map((item) => withText(item, item.text.replace(QUOTED_ITEM, '$2')));
}

function firstItems(items: readonly Value[]): readonly Value[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), unknown(items[0]?.origins)] : items;
}

const xargs: Handler = (invocation, options, operands) => {
  const input = invocation.input(options.values('-a --arg-file'));
  const command = operands.length > 0 ? operands : [literal('echo')];
  const replaces = options.has('-I -i -J --replace');
  const delimiter = options.value('-d --delimiter')?.text;
  const byLine = replaces || options.has('-0 --null -d --delimiter');
  const lines = delimiter?.length === 1 ? withText(input, input.text.replaceAll(delimiter, '\n')) : input;
  const items = itemsOf(lines, byLine ? '\n' : undefined);
  const launch = { stdin: EMPTY };
  if (!replaces) {
    const isOneByOne = options.value('-n --max-args')?.text === '1' && items.length > 1 && items.length <= MAX_ITEMS;
    for (const batch of isOneByOne ? items.map((item) => [item]) : [items])
      invocation.run([...command, ...batch], launch);
    return;
  }
  const placeholder = options.value('-I -i -J --replace')?.text || '{}';
  for (const item of firstItems(items)) invocation.run(fillPlaceholder(command, placeholder, item), launch);
};

function runInParallel(invocation: Invocation, template: readonly Value[], item: Value, placeholder: string): void {
  if (template.length === 0) {
    invocation.shell(item);
    return;
  }
  const line = concat(template, ' ');
  const text = line.text.replace(PLACEHOLDER_VARIANT, placeholder);
  const quoted = withText(item, item.glob ? item.text : shellQuoted(item.text));
  const complete = withText(line, text.includes(placeholder) ? text : `${text} ${placeholder}`);
  invocation.shell(concat(fillPlaceholder([complete], placeholder, quoted)));
}

function quotedWord(word: Value): Value {
  return word.text === '{}' ? word : withText(word, shellQuoted(word.text));
}

const parallel: Handler = (invocation, options, operands) => {
  // `:::` comes before items, and `::::` before files of them.
  const isSeparator = ({ text }: Value): boolean => text.startsWith(':::');
  const separatorAt = operands.findIndex(isSeparator);
  const template = separatorAt < 0 ? operands : operands.slice(0, separatorAt);
  const given = operands.slice(template.length).filter((word) => !isSeparator(word));
  if (options.has('--pipe --pipepart --pipe-part --semaphore') || invocation.name === 'sem') {
    invocation.shell(concat(template, ' '));
    return;
  }
  const comesFromFiles = separatorAt < 0 || operands[separatorAt]?.text.startsWith('::::');
  const items = comesFromFiles
    ? itemsOf(invocation.input([...given, ...options.values('-a --arg-file')]), '\n')
    : given;
  const words = options.has('-q --quote') ? template.map(quotedWord) : template;
  for (const item of firstItems(items)) runInParallel(invocation, words, item, options.value('-I')?.text ?? '{}');
};

export const BATCH_PROGRAMS: ProgramTable = {
  'xargs gxargs': program(
    {
      valued:
        '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S --process-slot-var',
      flags: `-0 --null --eof --replace --max-lines -o --open-tty -p --interactive -r --no-run-if-empty --show-limits -t
        --verbose -x --exit`,
      abbreviates: '',
      attached: '-i -e -l',
      stopsAtOperand: true,
    },
    xargs,
  ),
  'parallel sem': program(
    {
      valued: `-j --jobs -P --max-procs -a --arg-file -I -n --max-args -N -L -S --sshlogin --slf --sshloginfile --delay
        --timeout --joblog --halt -C --colsep -d --delimiter --results --retries --load --memfree --nice --tmpdir --wd
        --workdir --env --header --tagstring --block --id -s --max-chars -E`,
      flags: `-0 --null -k --keep-order -q --quote -u --ungroup --group --line-buffer --lb --tag --bar --eta --progress -v -t
        --verbose -X -m --xargs --pipe --pipepart --pipe-part --semaphore --link --plus --will-cite --gnu -r --shuf --resume
        --no-run-if-empty --resume-failed --dry-run --dryrun --files --fg --bg --wait`,
      stopsAtOperand: true,
    },
    parallel,
  ),
};
