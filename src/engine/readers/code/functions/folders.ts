import { SOME_NAME } from '../../../interpreter/environment.ts';
import { isLiteral, listed, literal, pattern, unknown } from '../../../interpreter/value.ts';
import { ANY_DEPTH } from '../../../paths/glob.ts';
import { childOf, isKnown } from '../../../paths/resolve.ts';
import type { FunctionReader, KnownFunction } from '../code-environment.ts';
import { fromValue, listOf, OPAQUE, pathObject } from '../code-value.ts';

import { subjects } from './files.ts';

/** `toPattern` is given the function's subject and its first argument. */
function search(toPattern: (subject: string, name: string) => string): FunctionReader {
  return (functionCall) => {
    const subject = subjects(functionCall)[0]?.text ?? '.';
    if (functionCall.environment.toleratesUnknown && !isKnown(subject)) return pathObject(unknown());
    const found = pattern(toPattern(subject, functionCall.args[0]?.value.text ?? '*'));
    return pathObject(found.text.includes(ANY_DEPTH) ? listed(found) : found);
  };
}

const listNames: FunctionReader = ({ environment, args: [folder] }) => {
  const isPassedOver = environment.toleratesUnknown && folder !== undefined && !isKnown(folder.value.text);
  return isPassedOver ? OPAQUE : fromValue(listed(pattern('*'), { isFiltered: true }));
};

/** Each round gives a folder, with the folders and the files in it. */
const walk: FunctionReader = ({ environment, args: [top] }) => {
  if (environment.toleratesUnknown && !isLiteral(top?.value)) return OPAQUE;
  const folders = listed(pattern(childOf(top?.value.text ?? '.', ANY_DEPTH)), { isFiltered: true });
  const names = fromValue(listed(pattern('*'), { isFiltered: true }));
  return listOf([listOf([pathObject(folders), names, names])]);
};

const makeTemporary: FunctionReader = ({ invocation }) =>
  pathObject(literal(childOf(invocation.machine.temp, `tmp${SOME_NAME}`)));

const changeFolder: FunctionReader = ({ environment, invocation, args: [folder] }) => {
  environment.invocation = invocation.elsewhere({ folder: folder?.value ?? unknown() });
  return OPAQUE;
};

/** The functions that list, search, make and enter folders. */
export const FOLDER_FUNCTIONS: readonly KnownFunction[] = [
  { names: ['os.walk'], read: walk },
  { names: ['os.scandir'], read: search((folder) => childOf(folder, '*')) },
  {
    languages: ['javascript'],
    names: ['fast-glob', 'fast-glob.sync', 'globby', 'globby.globby', 'fs.glob'],
    read: search((subject) => subject),
  },
  {
    names: ['glob.glob', 'glob.iglob', 'glob', 'glob.sync', 'Dir.glob'],
    onAnyOwner: ['globSync'],
    read: search((subject) => subject),
  },
  { names: ['Path.glob'], read: search(childOf) },
  { names: ['Path.rglob'], read: search((folder, name) => childOf(folder, `${ANY_DEPTH}/${name}`)) },
  { names: ['Path.iterdir'], read: search((folder) => childOf(folder, '*')) },
  { names: ['os.listdir'], onAnyOwner: ['readdirSync', 'readdir'], read: listNames },
  {
    onAnyOwner: [
      'mkdtemp',
      'mkdtempSync',
      'makeTempDirSync',
      'mktmpdir',
      'TemporaryDirectory',
      'tempdir',
      'makeTempDir',
    ],
    read: makeTemporary,
  },
  { names: ['os.chdir', 'process.chdir', 'Deno.chdir', 'zx.cd', 'Dir.chdir'], read: changeFolder },
  { languages: ['perl', 'php'], names: ['chdir'], read: changeFolder },
];
