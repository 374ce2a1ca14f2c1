import { derivedFrom } from '../../interpreter/value.ts';
import { type CodeValue, isNothing, madeFrom, NOTHING, SERIALISED, valuesOf } from './code-value.ts';

/** A value is followed as this many possibilities, the last of which then stands for all the rest. */
const MAX_POSSIBILITIES = 16;
/** How deep inside lists and objects an argument's possibilities are looked for. */
const MAX_VARIANT_DEPTH = 2;

export function possibilitiesOf(subject: CodeValue): readonly CodeValue[] {
  return subject.possibilities ?? [subject];
}

/** A value that may be any of the given ones. A null among others is dropped, since nothing can be done with it. */
export function anyOf(options: readonly CodeValue[]): CodeValue {
  if (options.length === 1 && options[0]) return options[0];
  const kept: CodeValue[] = [];
  const rest: CodeValue[] = [];
  for (const option of options.flatMap(possibilitiesOf)) {
    if (isNothing(option) || kept.some((each) => isSame(each, option))) continue;
    (kept.length < MAX_POSSIBILITIES - 1 ? kept : rest).push(option);
  }
  if (rest.length > 0) kept.push(rest.reduce((all, each) => madeFrom(all, each)));
  if (kept.length <= 1) return kept[0] ?? NOTHING;
  return { value: derivedFrom(...valuesOf(kept)), possibilities: kept };
}

function isSame(one: CodeValue, other: CodeValue): boolean {
  if (one === other) return true;
  return (
    one.value.text === other.value.text &&
    one.name === other.name &&
    one.items === other.items &&
    one.fields === other.fields &&
    one.local === other.local &&
    one.stream === other.stream &&
    one.wipe === other.wipe &&
    one.receiver?.value.text === other.receiver?.value.text &&
    one.value.origins.length === other.value.origins.length &&
    one.value.origins.every(({ kind }, index) => other.value.origins[index]?.kind === kind)
  );
}

/** Every way to pick one from each list. Where those are too many, just enough ways for each to be picked once. */
function combinations(lists: readonly (readonly CodeValue[])[]): CodeValue[][] {
  const product = lists.reduce((count, { length }) => count * length, 1);
  const isComplete = product <= MAX_POSSIBILITIES;
  const count = isComplete ? product : lists.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: count }, (_, index) => {
    let rest = index;
    return lists.map((options) => {
      const picked = options[rest % options.length] ?? NOTHING;
      if (isComplete) rest = Math.floor(rest / options.length);
      return picked;
    });
  });
}

/** Works something out for each possibility of its operands. */
export function across(operands: readonly CodeValue[], work: (picked: readonly CodeValue[]) => CodeValue): CodeValue {
  if (!operands.some(({ possibilities }) => possibilities)) return work(operands);
  return anyOf(combinations(operands.map(possibilitiesOf)).map(work));
}

/** The forms that a value can take, in which the members of lists and objects are settled too. */
export function variantsOf(subject: CodeValue, count: (members: number) => void, depth = 0): readonly CodeValue[] {
  if (subject.possibilities)
    return subject.possibilities.flatMap((each) => variantsOf(each, count, depth)).slice(0, MAX_POSSIBILITIES * 2);
  const { items = [], fields } = subject;
  if (depth > MAX_VARIANT_DEPTH || subject.isInstance || subject.local || (items.length === 0 && !fields?.size))
    return [subject];
  const members = [...items, ...(fields?.values() ?? [])];
  count(members.length);
  const options = members.map((each) => variantsOf(each, count, depth + 1));
  if (options.every(({ length }) => length === 1)) return [subject];
  const keys = [...(fields?.keys() ?? [])];
  return combinations(options).map((picked) => {
    count(members.length);
    return {
      ...subject,
      items: subject.items && picked.slice(0, items.length),
      fields: fields && new Map(keys.map((key, index) => [key, picked[items.length + index] ?? NOTHING])),
    };
  });
}

/** What a loop over something goes through. A listing or a stream stands for each of its own members. */
export function elementsOf(subject: CodeValue): readonly CodeValue[] {
  const lists = possibilitiesOf(subject).map((each) => {
    if (each.items) return each.items;
    if (!each.fields || each.isInstance || each.name === SERIALISED) return [each];
    return [...each.fields.keys()].map((key) => ({ value: { text: key, origins: [] } }));
  });
  return lists.length === 1 && lists[0] ? lists[0] : [...new Set(lists.flat())];
}
