import { fileStream } from '../../../interpreter/file-stream.ts';
import type { Value } from '../../../interpreter/value.ts';
import {
  concat,
  derivedFrom,
  isLiteral,
  literal,
  originOf,
  STDIN,
  unknown,
  withOrigin,
  withText,
} from '../../../interpreter/value.ts';
import { isKnown, UNKNOWN } from '../../../paths/resolve.ts';
import { request } from '../../../programs/web-request.ts';
import { words } from '../../../word-lists.ts';
import type { CodeEnvironment, FunctionCall, FunctionReader, KnownFunction } from '../code-environment.ts';
import type { CodeValue } from '../code-value.ts';
import {
  fromValue,
  isOff,
  isPathObject,
  listOf,
  madeFrom,
  membersOf,
  OPAQUE,
  objectOf,
  pathObject,
  valuesOf,
} from '../code-value.ts';

/** Node takes descriptor 0 for a path, and PHP has a URL for it. */
const STDIN_PATHS = ['0', 'php://stdin'];
const WRITING_MODE = /[wax+>]/;
const APPENDING_MODE = /[a+]|>>/;
const WRITING_FLAG = /O_(?:WRONLY|RDWR|TRUNC)/;
/** Perl's mode (`<`, `>>`, `+<`, `-|`, `|-`), and the path or command after it. */
const PERL_MODE_AND_PATH = /^\s*(\+?[<>]{1,2}|-?\|-?)?\s*(.*)/s;

/** The paths that a function is about: a path object's own, or the first argument. */
export function subjects({ receiver, args, option }: FunctionCall): Value[] {
  return membersOf(isPathObject(receiver) ? receiver : (args[0] ?? option('path') ?? option('file') ?? option('src')));
}

/** For the methods that only pathlib has, whose object is a path even where that cannot be seen. */
function onPath(read: FunctionReader): FunctionReader {
  return (functionCall) => read({ ...functionCall, receiver: pathObject(functionCall.receiver?.value ?? unknown()) });
}

function argumentAfterSubject({ receiver, args, option }: FunctionCall): CodeValue | undefined {
  return (isPathObject(receiver) ? args[0] : args[1]) ?? option('dst');
}

function remove(functionCall: FunctionCall, { recursive }: { recursive: boolean }): CodeValue {
  const { environment, invocation, args } = functionCall;
  const takesMany = environment.language === 'perl' && args.length > 1;
  for (const path of takesMany ? args.flatMap(membersOf) : subjects(functionCall)) {
    const isPlaced = isKnown(path.text) && (path.text.startsWith('/') || invocation.context.folders.every(isKnown));
    if (isPlaced || !environment.toleratesUnknown) invocation.remove(path, { recursive });
  }
  return OPAQUE;
}

const removeFile: FunctionReader = (functionCall) => remove(functionCall, { recursive: false });
const removeTree: FunctionReader = (functionCall) => remove(functionCall, { recursive: true });

const removeByOption: FunctionReader = (functionCall) => {
  return remove(functionCall, { recursive: !isOff(functionCall.option('recursive')) });
};

/** What is written is seldom known, but the code that made it says much about it. */
function written({ code }: CodeEnvironment, content: Value = unknown()): Value {
  return isKnown(content.text) ? content : withOrigin(content, { kind: 'edit-script', name: code.text });
}

function write(mode: 'replace' | 'append'): FunctionReader {
  return (functionCall) => {
    const content = written(functionCall.environment, argumentAfterSubject(functionCall)?.value);
    const appends = functionCall.option('flag')?.value.text.startsWith('a') || !isOff(functionCall.option('append'));
    for (const path of subjects(functionCall)) functionCall.invocation.write(path, content, appends ? 'append' : mode);
    return OPAQUE;
  };
}

function readPaths({ environment, invocation }: FunctionCall, named: readonly Value[]): CodeValue {
  const paths = named.map((path) => (STDIN_PATHS.includes(path.text) ? STDIN : path));
  if (/^https?:/.test(paths[0]?.text ?? '')) return fromValue(request(invocation, { urls: paths }));
  const content = invocation.input(paths.length > 0 ? paths : [unknown()]);
  environment.keyRead ??= originOf(content, 'key', 'guard-secret', 'os-store');
  return fromValue(content);
}

const readFile = (functionCall: FunctionCall): CodeValue => readPaths(functionCall, subjects(functionCall));

/** For an object that loads files into itself, and gives out their content later. */
const loadInto: FunctionReader = (functionCall) => {
  const content = readFile(functionCall);
  const { receiver } = functionCall;
  if (receiver) Object.assign(receiver, { value: derivedFrom(receiver.value, content.value) });
  return OPAQUE;
};

/** A dictionary whose keys are not known, and are no secret. */
const readSettings: FunctionReader = (functionCall) => {
  const [path = literal('.env')] = membersOf(functionCall.args[0] ?? functionCall.option('dotenv_path'));
  return objectOf(new Map([[UNKNOWN, readPaths(functionCall, [path])]]));
};

const readLogins: FunctionReader = (functionCall) => {
  const [path = functionCall.invocation.inHome('.netrc')] = subjects(functionCall);
  return madeFrom(readPaths(functionCall, [path]));
};

const printFile: FunctionReader = (functionCall) => {
  functionCall.invocation.print(readFile(functionCall).value);
  return OPAQUE;
};

function openAs(functionCall: FunctionCall, paths: readonly Value[], mode: string): CodeValue {
  const { environment, invocation } = functionCall;
  if (!WRITING_MODE.test(mode)) return readPaths(functionCall, paths.slice(0, 1));
  const stream = fileStream(invocation, paths, APPENDING_MODE.test(mode) ? 'append' : 'replace');
  stream.write(withText(written(environment), ''), invocation.context.cause);
  return { value: unknown(), stream };
}

const open: FunctionReader = (functionCall) => {
  const mode = functionCall.option('mode') ?? argumentAfterSubject(functionCall);
  const modeText = WRITING_FLAG.test(mode?.name ?? '') ? 'w' : (mode?.value.text ?? 'r');
  return openAs(functionCall, subjects(functionCall), modeText);
};

/** Perl gives a handle first, then the mode and the path, apart or in one string. */
const perlOpen: FunctionReader = (functionCall) => {
  const { environment, invocation, args } = functionCall;
  const text = concat(valuesOf(args.slice(1)));
  const [, mode = '', rest = ''] = PERL_MODE_AND_PATH.exec(text.text) ?? [];
  if (mode.includes('|') || rest.endsWith('|')) return environment.runShell(withText(text, rest.replace(/\|$/, '')));
  const opened = openAs(functionCall, [withText(text, rest)], mode);
  // The handle is read through `<$handle>`, which we do not follow, so opening counts as reading.
  if (!opened.stream && /\bprint\b/.test(environment.code.text)) invocation.print(opened.value);
  return opened;
};

function transfer(kind: 'copy' | 'move'): FunctionReader {
  return (functionCall) => {
    const { invocation } = functionCall;
    const destination = argumentAfterSubject(functionCall)?.value ?? unknown();
    for (const source of subjects(functionCall)) {
      const landing = invocation.landing(source, destination);
      if (kind === 'move') invocation.move(source, landing);
      else invocation.copy(source, landing, { recursive: true });
    }
    return OPAQUE;
  };
}

/** Languages differ on whether the mode or the path comes first, so whatever reads as a path is taken for one. */
const changeMode: FunctionReader = (functionCall) => {
  const paths = [...subjects(functionCall), ...valuesOf(functionCall.args)].filter(({ text }) => /[/.]/.test(text));
  for (const path of paths) functionCall.invocation.changePermissions(path);
  return OPAQUE;
};

const createWriteStream: FunctionReader = (functionCall) =>
  openAs(functionCall, subjects(functionCall), functionCall.option('flags')?.value.text ?? 'w');

const link: FunctionReader = ({ invocation, args: [original, path] }) => {
  if (path) invocation.link(isLiteral(original?.value) ? original.value.text : undefined, path.value);
  return OPAQUE;
};

const makeArchive: FunctionReader = ({ invocation, args: [base, format, root], option }) => {
  const archive = concat([base?.value ?? unknown(), (format ?? option('format'))?.value ?? unknown()], '.');
  invocation.write(archive, invocation.readTree((root ?? option('root_dir'))?.value ?? literal('.')));
  return fromValue(archive);
};

/** For the libraries that take patterns where others take paths. */
const removeMatches: FunctionReader = (functionCall) => {
  const patterns = subjects(functionCall).filter(({ text }) => !text.startsWith('!'));
  return removeTree({ ...functionCall, args: [listOf(patterns.map((each) => fromValue({ ...each, glob: true })))] });
};

/** ShellJS takes the words of the real `rm`, and expands `~` and patterns itself. */
const shellRemove: FunctionReader = ({ environment, args }) =>
  environment.runShell(concat([literal('rm'), ...args.flatMap(membersOf)], ' '));

export const FILE_FUNCTIONS: readonly KnownFunction[] = [
  {
    names: ['rimraf.sync', 'fs.remove'],
    onAnyOwner: [
      'rmtree',
      'remove_tree',
      'rm_rf',
      'rm_r',
      'remove_dir',
      'remove_entry',
      'remove_entry_secure',
      'rimraf',
      'rimrafSync',
      'removeSync',
      'emptyDir',
      'emptyDirSync',
    ],
    read: removeTree,
  },
  {
    names: ['fs.rm', 'fs.rmdir', 'Deno.remove', 'Deno.removeSync'],
    onAnyOwner: ['rmSync', 'rmdirSync'],
    read: removeByOption,
  },
  { languages: ['javascript'], names: ['rm'], read: removeByOption },
  {
    names: ['os.remove', 'File.delete', 'FileUtils.rm', 'FileUtils.rm_f'],
    onAnyOwner: ['unlink', 'unlinkSync'],
    read: removeFile,
  },
  {
    names: [
      'os.truncate',
      'fs.truncate',
      'truncate',
      'File.truncate',
      'File.write',
      'File.binwrite',
      'IO.write',
      'IO.binwrite',
      'Bun.write',
    ],
    onAnyOwner: [
      'writeFile',
      'writeFileSync',
      'writeTextFile',
      'writeTextFileSync',
      'outputFile',
      'truncateSync',
      'outputFileSync',
    ],
    read: write('replace'),
  },
  { languages: ['php'], names: ['file_put_contents'], read: write('replace') },
  { onAnyOwner: ['appendFile', 'appendFileSync'], read: write('append') },
  { names: ['FileUtils.touch', 'touch', 'Path.touch'], read: write('append') },
  { onAnyOwner: ['write_text', 'write_bytes'], read: onPath(write('replace')) },
  { onAnyOwner: ['read_text', 'read_bytes'], read: onPath(readFile) },
  { onAnyOwner: ['createWriteStream'], read: createWriteStream },
  { names: ['os.symlink', 'fs.symlink', 'Deno.symlink'], onAnyOwner: ['symlinkSync'], read: link },
  { names: ['shutil.make_archive'], read: makeArchive },
  { languages: ['javascript'], names: ['shelljs.rm', 'shell.rm'], read: shellRemove },
  { languages: ['javascript'], names: ['del', 'del.deleteSync', 'del.deleteAsync', 'del.sync'], read: removeMatches },
  {
    names: [
      'File.read',
      'File.readlines',
      'File.binread',
      'File.foreach',
      'IO.read',
      'IO.binread',
      'IO.readlines',
      'IO.foreach',
      'Bun.file',
    ],
    onAnyOwner: ['readFile', 'readFileSync', 'readTextFile', 'readTextFileSync', 'createReadStream'],
    read: readFile,
  },
  { onAnyOwner: ['dotenv_values'], read: readSettings },
  {
    languages: ['python'],
    names: words(`ConfigParser().read RawConfigParser().read SafeConfigParser().read MozillaCookieJar().load
      LWPCookieJar().load`),
    read: loadInto,
  },
  { languages: ['python'], names: ['netrc.netrc'], read: readLogins },
  {
    languages: ['python'],
    names: words('fileinput.input linecache.getline linecache.getlines io.FileIO toml.load configobj.ConfigObj'),
    read: readFile,
  },
  { languages: ['ruby'], names: words('YAML.load_file YAML.safe_load_file JSON.load_file'), read: readFile },
  { languages: ['php'], names: ['file_get_contents', 'file', 'parse_ini_file'], read: readFile },
  { languages: ['php'], names: ['readfile'], read: printFile },
  {
    names: [
      'open',
      'Path.open',
      'io.open',
      'os.open',
      'codecs.open',
      'File.open',
      'File.new',
      'fs.open',
      'aiofiles.open',
      'gzip.open',
    ],
    onAnyOwner: ['openSync'],
    read: open,
  },
  { languages: ['php'], names: ['fopen'], read: open },
  { languages: ['perl'], names: ['open'], read: perlOpen },
  {
    names: [
      'shutil.move',
      'os.rename',
      'os.replace',
      'Path.rename',
      'Path.replace',
      'fs.move',
      'fs.moveSync',
      'Deno.rename',
      'fs.rename',
      'File.rename',
      'FileUtils.mv',
    ],
    onAnyOwner: ['renameSync'],
    read: transfer('move'),
  },
  { languages: ['perl', 'php'], names: ['rename'], read: transfer('move') },
  {
    names: ['shutil.copy', 'shutil.copy2', 'fs.cp', 'fs.copy', 'fs.copySync', 'FileUtils.cp', 'FileUtils.cp_r'],
    onAnyOwner: ['copyfile', 'copytree', 'copyFile', 'copyFileSync', 'cpSync'],
    read: transfer('copy'),
  },
  { languages: ['perl', 'php'], names: ['copy'], read: transfer('copy') },
  { onAnyOwner: ['chmod', 'chmodSync', 'chown'], read: changeMode },
];
