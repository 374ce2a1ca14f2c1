import type { Language } from '../../../../model/tool-call.ts';
import type { FunctionIndex, FunctionReader } from '../code-environment.ts';
import { FILE_FUNCTIONS } from './files.ts';
import { NETWORK_FUNCTIONS } from './network.ts';
import { OUTPUT_FUNCTIONS } from './output.ts';
import { PROCESS_FUNCTIONS } from './processes.ts';
import { VALUE_FUNCTIONS } from './values.ts';

const KNOWN_FUNCTIONS = [
  ...FILE_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...OUTPUT_FUNCTIONS,
  ...PROCESS_FUNCTIONS,
  ...VALUE_FUNCTIONS,
];

const indexes = new Map<Language, FunctionIndex>();

/** The functions that we know in a language. */
export function functionsOf(language: Language): FunctionIndex {
  const index = indexes.get(language) ?? buildIndex(language);
  indexes.set(language, index);
  return index;
}

function buildIndex(language: Language): FunctionIndex {
  const general = KNOWN_FUNCTIONS.filter(({ languages }) => languages === undefined);
  const own = KNOWN_FUNCTIONS.filter(({ languages }) => languages?.includes(language));
  const index = { byName: new Map<string, FunctionReader>(), onAnyOwner: new Map<string, FunctionReader>() };
  // The language's own meanings come last, and so replace the general ones.
  for (const { names = [], onAnyOwner = [], read } of [...general, ...own]) {
    for (const name of names) index.byName.set(name, read);
    for (const name of onAnyOwner) index.onAnyOwner.set(name, read);
  }
  return index;
}
