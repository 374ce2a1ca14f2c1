import type { Value } from '../../interpreter/value.ts';
import { mapText } from '../../interpreter/value.ts';
import { type Data, dataOf, gathered, NOTHING, TRUE, textData, textOf } from './data.ts';

/** An element of a command with its value worked out. A switch has no `data` unless it is written `-Name:value`. */
export interface CommandElement {
  readonly parameter?: string;
  readonly data?: Data;
}

/** A command's parameters, by lower-case name. Where a shortened name fits several, the first listed wins. */
export interface Signature {
  /** In the order in which they take values by position. */
  readonly positional?: readonly string[];
  /** Takes all the values that are left after those. */
  readonly rest?: string;
  readonly named?: readonly string[];
  readonly switches?: readonly string[];
  /** Other names for any of the above, each with the parameter that it stands for. */
  readonly aliases?: Readonly<Record<string, string>>;
}

/** One way to write a parameter's name. */
interface Spelling {
  readonly written: string;
  readonly name: string;
}

const COMMON_ALIASES = { ea: 'erroraction', wi: 'whatif' };
const COMMON_NAMED = spellingsOf(
  ['erroraction', 'warningaction', 'errorvariable', 'outvariable', 'credential', 'encoding'],
  COMMON_ALIASES,
);
const COMMON_SWITCHES = spellingsOf(['whatif', 'confirm', 'verbose', 'debug', 'force', 'passthru'], COMMON_ALIASES);

/** Binds arguments to parameters as PowerShell does: by any start of a name, then by position. */
export function bind(given: readonly CommandElement[], signature: Signature): Map<string, Data> {
  const { bound, unnamed } = bindByName(given, signature);
  const { positional = [], rest } = signature;
  for (const name of positional) {
    const data = bound.has(name) ? undefined : unnamed.shift();
    if (data) bound.set(name, gathered([data]));
  }
  if (rest !== undefined && unnamed.length > 0) bound.set(rest, gathered([bound.get(rest) ?? NOTHING, ...unnamed]));
  return bound;
}

function bindByName(
  given: readonly CommandElement[],
  signature: Signature,
): { bound: Map<string, Data>; unnamed: Data[] } {
  const { positional = [], rest, named = [], switches = [], aliases } = signature;
  const positions = rest === undefined ? positional : [...positional, rest];
  const valuedSpellings = [...spellingsOf([...positions, ...named], aliases), ...COMMON_NAMED];
  const switchSpellings = [...spellingsOf(switches, aliases), ...COMMON_SWITCHES];
  const bound = new Map<string, Data>();
  const unnamed: Data[] = [];

  for (let at = 0; at < given.length; at++) {
    const { parameter, data } = given[at] ?? {};
    if (parameter === undefined) {
      if (data) unnamed.push(data);
      continue;
    }
    const written = parameter.toLowerCase();
    const switchName = fullName(written, switchSpellings);
    const valuedName = fullName(written, valuedSpellings);
    if (switchName !== undefined && (valuedName === undefined || switchName === written)) {
      bound.set(switchName, data ?? TRUE);
      continue;
    }
    // An unknown parameter may be a switch, so the word after it is kept while a position is still open.
    const isPositionOpen = unnamed.length < positions.length && !bound.has(positions[0] ?? '');
    const mayBeSwitch = valuedName === undefined && isPositionOpen;
    const next = given[at + 1];
    const takesNext = !data && !mayBeSwitch && next !== undefined && next.parameter === undefined;
    if (takesNext) at++;
    bound.set(valuedName ?? written, (takesNext ? next.data : data) ?? TRUE);
  }
  return { bound, unnamed };
}

function spellingsOf(names: readonly string[], aliases: Signature['aliases'] = {}): Spelling[] {
  const ownAliases = Object.entries(aliases).filter(([, name]) => names.includes(name));
  return [
    ...names.map((name) => ({ written: name, name })),
    ...ownAliases.map(([written, name]) => ({ written, name })),
  ];
}

function fullName(start: string, spellings: readonly Spelling[]): string | undefined {
  const exact = spellings.find(({ written }) => written === start);
  return (exact ?? spellings.find(({ written }) => written.startsWith(start)))?.name;
}

/** The arguments as a native program gets them. */
export function nativeArguments(given: readonly CommandElement[]): Data[] {
  return given.map(({ parameter, data }) => {
    if (parameter === undefined) return data ?? NOTHING;
    if (!data) return textData(`-${parameter}`);
    return dataOf(mapText(textOf(data, ','), (text) => `-${parameter}:${text}`));
  });
}

/** Reads an argument that arrives as plain text, from another process or a splatted list. */
export function elementFrom(arg: Value): CommandElement {
  return /^-[a-z]\w*$/i.test(arg.text) ? { parameter: arg.text.slice(1) } : { data: dataOf(arg) };
}
