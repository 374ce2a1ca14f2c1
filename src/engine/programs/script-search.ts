import type { Invocation } from '../interpreter/invocation.ts';
import { literal, type Value, withText } from '../interpreter/value.ts';
import { childOf, isKnown, resolvePath } from '../paths/resolve.ts';

const MAX_SEARCHED_FOLDERS = 8;
/** A colon after a drive's letter separates nothing. */
const PATH_SEPARATOR = /;|(?<!(?:^|;)[a-z]):/i;
const HAS_EXTENSION = /\.\w+$/;
/** What each shell adds to a name that has no extension. */
const IMPLIED_EXTENSIONS = { bash: [], cmd: ['.bat', '.cmd'], powershell: ['.ps1', '.bat', '.cmd'] };

/** The files that a command's first word may start. */
export function scriptsNamedBy(invocation: Invocation, word: Value, { isPath }: { isPath: boolean }): Value[] {
  const { dialect } = invocation.context;
  const hasExtension = HAS_EXTENSION.test(word.text);
  const completed = hasExtension ? [] : IMPLIED_EXTENSIONS[dialect].map((ending) => withText(word, word.text + ending));
  if (isPath) return [word, ...completed];
  // Only cmd looks for a bare name in the working folder.
  const inWorkingFolder = dialect === 'cmd' ? (hasExtension ? [word] : completed) : [];
  return [...inWorkingFolder, ...writtenOnPath(invocation, [word, ...completed])];
}

/** Files of these names that the call has written into a folder which it has also put on PATH. */
function writtenOnPath({ analysis, context, machine }: Invocation, names: readonly Value[]): Value[] {
  const searchPath = context.exported('PATH')?.text;
  if (searchPath === undefined) return [];
  analysis.spend(searchPath.length);
  const entries = searchPath.split(PATH_SEPARATOR, MAX_SEARCHED_FOLDERS).filter(isKnown);
  const candidates = entries.flatMap((entry) => names.map(({ text }) => childOf(entry || '.', text)));
  const paths = context.folders.flatMap((folder) => {
    const from = { platform: machine.platform, folder, native: context.dialect !== 'bash', temp: machine.temp };
    analysis.spend(candidates.length * folder.length + candidates.join('').length);
    return candidates.map((candidate) => resolvePath(candidate, from));
  });
  return [...new Set(paths)].filter((path) => analysis.files.writtenAt(path)).map(literal);
}
