import { words } from '../../word-lists.ts';
import { type Data, gathered, textData, textOf } from './data.ts';

/** An element of a command with its value worked out. A switch has no `data` unless it is written `-Name:value`. */
export interface Given {
  readonly parameter?: string;
  readonly data?: Data;
}

/** A command's parameters, as space-separated lower-case names. `a=b` makes `a` another name for `b`. */
export interface Signature {
  /** In the order in which they take values by position. A last one ending in `...` takes all that are left. */
  readonly positional?: string;
  readonly named?: string;
  readonly switches?: string;
}

const COMMON_NAMED = 'erroraction ea=erroraction warningaction errorvariable outvariable credential encoding';
const COMMON_SWITCHES = 'whatif wi=whatif confirm verbose debug force passthru';

/** Binds arguments to parameters as PowerShell does: by any start of a name, then by position. */
export function bind(given: readonly Given[], signature: Signature): Map<string, Data> {
  const positional = words(signature.positional ?? '');
  const switches = words(`${signature.switches ?? ''} ${COMMON_SWITCHES}`);
  const names = [
    ...positional.map((name) => name.replace('...', '')),
    ...words(`${signature.named ?? ''} ${COMMON_NAMED}`),
  ];
  const bound = new Map<string, Data>();
  const unnamed: Data[] = [];

  for (let at = 0; at < given.length; at++) {
    const { parameter, data } = given[at] as Given;
    if (parameter === undefined) {
      if (data) unnamed.push(data);
      continue;
    }
    const switchName = fullName(parameter, switches);
    const valuedName = fullName(parameter, names);
    const isSwitch = switchName !== undefined && (valuedName === undefined || switchName === parameter.toLowerCase());
    const next = given[at + 1];
    // An unknown parameter may be a switch, so the word after it is kept while a position is still open.
    const mayBePositional =
      valuedName === undefined && unnamed.length < positional.length && !bound.has(names[0] ?? '');
    const takesNext = !data && !isSwitch && next !== undefined && next.parameter === undefined && !mayBePositional;
    bound.set(
      (isSwitch ? switchName : valuedName) ?? parameter.toLowerCase(),
      data ?? (takesNext ? given[++at]?.data : undefined) ?? textData('true'),
    );
  }

  for (const name of positional.filter((each) => !bound.has(each))) {
    const taken = unnamed.splice(0, name.endsWith('...') ? unnamed.length : 1);
    const plain = name.replace('...', '');
    if (taken.length > 0) bound.set(plain, gathered([bound.get(plain) ?? { values: [] }, ...taken]));
  }
  return bound;
}

function fullName(written: string, declared: readonly string[]): string | undefined {
  const start = written.toLowerCase();
  const entry =
    declared.find((each) => each.split('=')[0] === start) ?? declared.find((each) => each.startsWith(start));
  return entry?.split('=').at(-1);
}

/** The arguments as a native program gets them. */
export function nativeArguments(given: readonly Given[]): Data[] {
  return given.map(({ parameter, data }) => {
    if (parameter === undefined) return data ?? { values: [] };
    return data
      ? { values: [{ ...textOf(data, ','), text: `-${parameter}:${textOf(data, ',').text}` }] }
      : textData(`-${parameter}`);
  });
}
