import type { Language } from '../../../../model/tool-call.ts';
import type { FunctionIndex, FunctionReader, KnownFunction } from '../code-environment.ts';
import { CALLBACK_FUNCTIONS } from './callbacks.ts';
import { CLOUD_FUNCTIONS } from './clouds.ts';
import { COLLECTION_FUNCTIONS } from './collections.ts';
import { CONNECTION_FUNCTIONS } from './connections.ts';
import { DATABASE_FUNCTIONS } from './databases.ts';
import { FILE_FUNCTIONS } from './files.ts';
import { FOLDER_FUNCTIONS } from './folders.ts';
import { NETWORK_FUNCTIONS } from './network.ts';
import { OUTPUT_FUNCTIONS } from './output.ts';
import { PATH_FUNCTIONS } from './paths.ts';
import { PROCESS_FUNCTIONS } from './processes.ts';
import { REQUEST_FUNCTIONS } from './requests.ts';
import { SCRIPTING_FUNCTIONS } from './scripting.ts';
import { SHELL_FUNCTIONS } from './shells.ts';
import { TEXT_FUNCTIONS } from './text.ts';
import { VALUE_FUNCTIONS } from './values.ts';

const ACTING_FUNCTIONS = [
  ...FILE_FUNCTIONS,
  ...FOLDER_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...REQUEST_FUNCTIONS,
  ...PROCESS_FUNCTIONS,
  ...SHELL_FUNCTIONS,
  ...DATABASE_FUNCTIONS,
  ...CLOUD_FUNCTIONS,
  ...SCRIPTING_FUNCTIONS,
];

const KNOWN_FUNCTIONS = [
  ...ACTING_FUNCTIONS.map(counted),
  ...CONNECTION_FUNCTIONS,
  ...OUTPUT_FUNCTIONS,
  ...VALUE_FUNCTIONS,
  ...PATH_FUNCTIONS,
  ...TEXT_FUNCTIONS,
  ...COLLECTION_FUNCTIONS,
  ...CALLBACK_FUNCTIONS,
];

const indexes = new Map<Language, FunctionIndex>();

/** The functions that we know in a language. */
export function functionsOf(language: Language): FunctionIndex {
  const index = indexes.get(language) ?? buildIndex(language);
  indexes.set(language, index);
  return index;
}

function counted(known: KnownFunction): KnownFunction {
  const read: FunctionReader = (functionCall) => {
    const result = known.read(functionCall);
    if (result) functionCall.environment.actingCalls++;
    return result;
  };
  return { ...known, read };
}

function before(first: FunctionReader, second: FunctionReader | undefined): FunctionReader {
  return second ? (functionCall) => first(functionCall) ?? second(functionCall) : first;
}

function buildIndex(language: Language): FunctionIndex {
  const general = KNOWN_FUNCTIONS.filter(({ languages }) => languages === undefined);
  const own = KNOWN_FUNCTIONS.filter(({ languages }) => languages?.includes(language));
  const index = { byName: new Map<string, FunctionReader>(), onAnyOwner: new Map<string, FunctionReader>() };
  // The language's own meanings come last, and so are tried first.
  for (const { names = [], onAnyOwner = [], read } of [...general, ...own]) {
    for (const name of names) index.byName.set(name, before(read, index.byName.get(name)));
    for (const name of onAnyOwner) index.onAnyOwner.set(name, before(read, index.onAnyOwner.get(name)));
  }
  return index;
}
