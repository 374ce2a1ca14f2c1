import { COSTS } from '../../../interpreter/limits.ts';
import { derivedFrom, holdsSecret, isLiteral, literal } from '../../../interpreter/value.ts';
import { oneOf } from '../../../word-lists.ts';
import { across, anyOf, elementsOf } from '../alternatives.ts';
import type { CodeEnvironment, FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  boundedList,
  fromValue,
  listOf,
  madeFrom,
  NOTHING,
  OPAQUE,
  objectOf,
  PARSED_LANGUAGES,
  partOf,
  SERIALISED,
} from '../code-value.ts';
import { fieldValues } from '../settings.ts';

const isMutator = oneOf('append push add extend insert unshift update set attach');

/** What an object holds after a method that adds to it; undefined for any other method. */
export function changedBy(
  environment: CodeEnvironment,
  method: string,
  owners: CodeValue,
  args: CodeValue,
): CodeValue | undefined {
  if (!isMutator(method)) return undefined;
  const { items: given = [] } = args;
  const changed = across([owners], ([owner = OPAQUE]) => {
    const { items, fields } = owner;
    environment.spend(((items?.length ?? 0) + (fields?.size ?? 0)) * COSTS.codeListMember);
    if (items && method === 'unshift') return boundedList([...given, ...items]);
    if (items && method === 'insert')
      return boundedList(items.toSpliced(Number(given[0]?.value.text), 0, given[1] ?? OPAQUE));
    if (items)
      return boundedList([
        ...items,
        ...(method === 'extend' || method === 'update' ? given.flatMap(elementsOf) : given),
      ]);
    if (fields && method === 'update' && !owner.isInstance) return merged([owner, ...given, args]);
    // A form or a message carries whatever was put into it.
    const isCarrier =
      args.value.origins.length > 0 && /(?:Form|Params|Multipart|Map|Message)\w*\(\)$/.test(owner.name ?? '');
    return isCarrier ? { ...owner, value: derivedFrom(owner.value, args.value) } : owner;
  });
  return changed === owners ? undefined : changed;
}

function merged(objects: readonly CodeValue[]): CodeValue {
  const fields = new Map(objects.flatMap((each) => [...(each.fields ?? [])]));
  return { ...objectOf(fields), value: listOf(objects).value };
}

/** The object of `Object.entries(object)` or of `object.items()`. */
function subjectOf({ receiver, args }: FunctionCall): CodeValue {
  return (receiver?.name === 'Object' ? args[0] : receiver) ?? OPAQUE;
}

function pairsOf(functionCall: FunctionCall): CodeValue[][] {
  const subject = subjectOf(functionCall);
  const { fields, items } = subject;
  functionCall.environment.spend((fields?.size ?? items?.length ?? 0) * COSTS.codeOperand);
  if (items) return items.map((item) => [OPAQUE, item]);
  if (!fields?.size) return [[OPAQUE, madeFrom(subject)]];
  return [...fields].map(([key, value]) => [fromValue(literal(key)), value]);
}

const entries: FunctionReader = (functionCall) => listOf(pairsOf(functionCall).map((pair) => listOf(pair)));
const values: FunctionReader = (functionCall) => listOf(pairsOf(functionCall).map(([, value = OPAQUE]) => value));
const keys: FunctionReader = (functionCall) =>
  subjectOf(functionCall).fields?.size ? listOf(pairsOf(functionCall).map(([key = OPAQUE]) => key)) : undefined;

/** `settings.get('NAME', fallback)` */
const getSetting: FunctionReader = ({ environment, receiver, args: [key, fallback] }) => {
  if (!receiver || !key || receiver.fields?.has(key.value.text)) return undefined;
  const setting = environment.setting(receiver, key.value.text);
  return setting && fallback ? anyOf([setting, fallback]) : setting;
};

/** Python goes through a dictionary by its keys. */
const keysOfDictionary: FunctionReader = ({ environment, args: [subject] }) => {
  if (subject?.name === 'os.environ') return listOf([OPAQUE]);
  if (!subject?.fields || subject.items || subject.isInstance || subject.name === SERIALISED) return undefined;
  environment.spend(subject.fields.size * COSTS.codeListMember);
  return boundedList(subject.fields.size > 0 ? elementsOf(subject) : [OPAQUE]);
};

const get: FunctionReader = ({ environment, receiver, args: [key, fallback] }) => {
  if (!receiver?.fields?.size) return receiver && holdsSecret(receiver.value) ? partOf(receiver) : undefined;
  environment.spend(receiver.fields.size * COSTS.codeListMember);
  if (!isLiteral(key?.value)) return anyOf(fieldValues(receiver));
  return receiver.fields.get(key.value.text) ?? fallback ?? NOTHING;
};

/** A reader of lists, whose work is counted by their members. */
function onLists(read: (lists: (readonly CodeValue[])[]) => CodeValue): FunctionReader {
  return ({ environment, args }) => {
    const lists = args.map(elementsOf);
    const longest = lists.reduce((most, { length }) => Math.max(most, length), 0);
    environment.spend(longest * lists.length * COSTS.codeOperand);
    return read(lists);
  };
}

const enumerate = onLists(([members = []]) => listOf(members.map((each) => listOf([OPAQUE, each]))));

/** A list of unknown length has one member that stands for all, so the last member is repeated. */
const zip = onLists((lists) => {
  const length = lists.reduce((most, each) => Math.max(most, each.length), 0);
  return listOf(
    Array.from({ length }, (_, index) => listOf(lists.map((each) => each[index] ?? each.at(-1) ?? OPAQUE))),
  );
});

/** A method that only a list of known members has worked out. */
function onItems(read: (items: readonly CodeValue[], args: readonly CodeValue[]) => CodeValue): FunctionReader {
  return ({ environment, receiver, args }) => {
    if (!receiver?.items) return undefined;
    const result = read(receiver.items, args);
    environment.spend((receiver.items.length + (result.items?.length ?? 0)) * COSTS.codeListMember);
    return result;
  };
}

const flattened = (items: readonly CodeValue[]): CodeValue[] => items.flatMap((each) => each.items ?? [each]);

const sameAsArgument: FunctionReader = ({ args: [first] }) => first ?? listOf([]);
const sameAsReceiver: FunctionReader = ({ receiver }) => receiver;

const merge: FunctionReader = ({ environment, args, fields }) => {
  const result = merged([...args, objectOf(fields ?? new Map())]);
  environment.spend((result.fields?.size ?? 0) * COSTS.codeListMember);
  return result;
};

/** A generator that is used in a `with` gives what it yields. */
const enter: FunctionReader = ({ receiver }) => (receiver?.items ? anyOf(receiver.items) : receiver);

const newArgumentParser: FunctionReader = () => ({ ...objectOf(new Map()), name: 'ArgumentParser()' });

/** An option holds the word after it on the command line, or its default where it is not given. */
const addArgument: FunctionReader = ({ environment, invocation, receiver, args, option }) => {
  if (!(receiver?.fields instanceof Map)) return undefined;
  environment.spend(invocation.args.length * COSTS.codeOperand);
  const written = (option('dest') ?? args.at(-1))?.value.text ?? '';
  const names = args.map(({ value }) => value.text);
  const at = invocation.args.findLastIndex(({ text }) => names.includes(text));
  const isUnused = invocation.args.every(({ text }) => !written.startsWith(text.split('=')[0] ?? ''));
  const given = at >= 0 && !option('action') && !option('nargs') ? invocation.args[at + 1] : undefined;
  const found = given ? fromValue(given) : isUnused && at < 0 && written.startsWith('-') && option('default');
  if (found) receiver.fields.set(written.replace(/^-+/, '').replaceAll('-', '_'), found);
  return OPAQUE;
};

/** Lists, dictionaries and objects in Python and JavaScript. */
export const COLLECTION_FUNCTIONS: readonly KnownFunction[] = [
  { languages: PARSED_LANGUAGES, onAnyOwner: ['items', 'entries'], read: entries },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['values'], read: values },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['keys'], read: keys },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['get'], read: get },
  { languages: [...PARSED_LANGUAGES, 'ruby'], onAnyOwner: ['get', 'fetch'], read: getSetting },
  { languages: ['python'], names: ['enumerate'], read: enumerate },
  { languages: ['python'], names: ['argparse.ArgumentParser'], read: newArgumentParser },
  { languages: ['python'], names: ['ArgumentParser().add_argument'], read: addArgument },
  { languages: ['python'], names: ['ArgumentParser().parse_args'], read: sameAsReceiver },
  { languages: ['python'], names: ['zip'], read: zip },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['flat'], read: onItems((items) => boundedList(flattened(items))) },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['concat'],
    read: onItems((items, args) => boundedList([...items, ...flattened(args)])),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['reverse', 'toReversed'],
    read: onItems((items) => listOf(items.toReversed())),
  },
  {
    languages: PARSED_LANGUAGES,
    onAnyOwner: ['pop', 'shift', 'at'],
    read: onItems((items) => (items.length > 0 ? anyOf(items) : OPAQUE)),
  },
  { languages: PARSED_LANGUAGES, onAnyOwner: ['sort', 'toSorted'], read: sameAsReceiver },
  { languages: ['python'], names: ['environ.copy'], read: ({ receiver }) => receiver && merged([receiver]) },
  {
    languages: ['python'],
    names: ['list', 'tuple', 'set', 'frozenset', 'iter', 'vars', 'tqdm.tqdm'],
    read: sameAsArgument,
  },
  { languages: ['python'], names: ['list', 'tuple', 'set', 'frozenset', 'sorted'], read: keysOfDictionary },
  {
    languages: ['javascript'],
    names: ['Set', 'Array.from', 'Object.freeze', 'Promise.all', 'Promise.resolve'],
    read: sameAsArgument,
  },
  { languages: PARSED_LANGUAGES, names: ['dict', 'Object.assign'], read: merge },
  { languages: ['python'], onAnyOwner: ['__enter__'], read: enter },
];
