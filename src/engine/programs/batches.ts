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
/** GNU parallel's `{1}`, `{.}`, `{/}` and `{//}`, which are taken for the whole item. */
const PLACEHOLDER_VARIANT = /\{(?:\d|\.|\/|\/\/)\}/g;

/** Puts an item in the place of `{}` in each word of a command. */
export function fillPlaceholder(command: readonly Value[], placeholder: string, item: Value): Value[] {
  return command.map((word) => {
    if (placeholder === '' || !word.text.includes(placeholder)) return word;
    const isTooLong = word.text.length * item.text.length > MAX_FILLED_LENGTH;
    const filled = isTooLong ? UNKNOWN : word.text.replaceAll(placeholder, () => item.text);
    return withText(concat([word, item]), filled);
  });
}

function itemsOf(input: Value, separator: string | RegExp): Value[] {
  const marked = originOf(input, 'listing') ? input : listed(input);
  return split(marked, separator).map((item) => withText(item, item.text.replace(QUOTED_ITEM, '$2')));
}

function firstItems(items: readonly Value[]): readonly Value[] {
  return items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), unknown(items[0]?.origins)] : items;
}

const xargs: Handler = (invocation, options, operands) => {
  const input = invocation.input(options.values('-a --arg-file'));
  const command = operands.length > 0 ? operands : [literal('echo')];
  const replaces = options.has('-I -i -J --replace');
  const byLine = replaces || options.has('-0 --null -d --delimiter');
  const items = itemsOf(input, byLine ? '\n' : /\s+/);
  const launch = { stdin: EMPTY };
  if (!replaces) {
    invocation.run([...command, ...items], launch);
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

const parallel: Handler = (invocation, options, operands) => {
  // `:::` comes before items, and `::::` before files of them.
  const isSeparator = ({ text }: Value): boolean => text.startsWith(':::');
  const separatorAt = operands.findIndex(isSeparator);
  const template = separatorAt < 0 ? operands : operands.slice(0, separatorAt);
  const given = operands.slice(template.length).filter((word) => !isSeparator(word));
  const comesFromFiles = separatorAt < 0 || operands[separatorAt]?.text === '::::';
  const items = comesFromFiles ? itemsOf(invocation.input([...given, ...options.values('-a')]), '\n') : given;
  for (const item of firstItems(items)) runInParallel(invocation, template, item, options.value('-I')?.text ?? '{}');
};

export const BATCH_PROGRAMS: ProgramTable = {
  'xargs gxargs': program(
    {
      valued: '-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s --max-chars -R -S',
      attached: '-i -e -l',
      stopsAtOperand: true,
    },
    xargs,
  ),
  parallel: program(
    {
      valued: '-j --jobs -P -a -I -n -N -L -S --sshlogin --delay --timeout --joblog --halt --colsep',
      stopsAtOperand: true,
    },
    parallel,
  ),
};
