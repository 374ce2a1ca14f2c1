import { SOME_NAME } from '../../interpreter/environment.ts';
import { fileStream } from '../../interpreter/file-stream.ts';
import {
  concat,
  listed,
  literal,
  originOf,
  pattern,
  STDIN,
  unknown,
  type Value,
  withOrigin,
  withText,
} from '../../interpreter/value.ts';
import { childOf, isKnown } from '../../paths/resolve.ts';
import { request } from '../../programs/http.ts';
import type { CallReader, CallTable, CodeCall } from './library.ts';
import { madeFrom, membersOf, type Thing, thing } from './thing.ts';

/** The paths that a call is about: a path object's own, or the first argument. */
function subjects({ receiver, args, option }: CodeCall): Value[] {
  return membersOf(receiver?.name === 'Path' ? receiver : (args[0] ?? option('path') ?? option('file')));
}

function isTrue(option: Thing | undefined): boolean {
  return option !== undefined && !/^false$/i.test(option.name ?? '');
}

function remove(isRecursive: (code: CodeCall) => boolean): CallReader {
  return (code) => {
    const takesMany = code.library.language === 'perl' && code.args.length > 1;
    for (const path of takesMany ? code.args.flatMap(membersOf) : subjects(code)) {
      if (isKnown(path.text) || !code.library.isProgramFile) code.invocation.remove(path, isRecursive(code));
    }
    return madeFrom();
  };
}

/** What is written is seldom known, but the code that made it says much about it. */
function written({ library }: CodeCall, content: Value = unknown()): Value {
  return isKnown(content.text) ? content : withOrigin(content, { kind: 'edit-script', name: library.code.text });
}

function write(mode: 'replace' | 'append'): CallReader {
  return (code) => {
    const content = code.args[code.receiver?.name === 'Path' ? 0 : 1];
    for (const path of subjects(code)) code.invocation.write(path, written(code, content?.value), mode);
    return madeFrom();
  };
}

const read: CallReader = (code) => {
  const paths = subjects(code).map((path) => (/^(?:0|php:\/\/stdin)$/.test(path.text) ? STDIN : path));
  if (/^https?:/.test(paths[0]?.text ?? '')) return thing(request(code.invocation, { urls: paths }));
  const content = code.invocation.input(paths.length > 0 ? paths : [unknown()]);
  code.library.keyRead ??= originOf(content, 'key', 'guard-secret', 'os-store');
  return thing(content);
};

function openAs(code: CodeCall, paths: readonly Value[], mode: string): Thing | undefined {
  if (!/[wax+>]/.test(mode)) return read({ ...code, receiver: undefined, args: paths.map(thing) });
  const stream = fileStream(code.invocation, paths, /[a+]|>>/.test(mode) ? 'append' : 'replace');
  stream.write(withText(written(code), ''), code.invocation.context.cause);
  return { value: unknown(), stream };
}

const open: CallReader = (code) => {
  const mode = code.option('mode') ?? code.args[code.receiver?.name === 'Path' ? 0 : 1];
  const isFlagged = /O_(?:WRONLY|RDWR|TRUNC)/.test(mode?.name ?? '');
  return openAs(code, subjects(code), isFlagged ? 'w' : (mode?.value.text ?? 'r'));
};

/** Perl gives a handle first, then the mode and the path, apart or in one string. */
const perlOpen: CallReader = (code) => {
  const text = concat(code.args.slice(1).map(({ value }) => value));
  const [, mode = '', rest = ''] = /^\s*(\+?[<>]{1,2}|-?\|-?)?\s*(.*)/s.exec(text.text) ?? [];
  if (mode.includes('|') || rest.endsWith('|'))
    return code.library.runShell(withText(text, rest.replace(/\|$/, '')), false);
  const opened = openAs(code, [withText(text, rest)], mode);
  // The handle is read through `<$handle>`, which we do not follow, so opening counts as reading.
  if (opened && !opened.stream && /\bprint\b/.test(code.library.code.text)) code.invocation.print(opened.value);
  return opened;
};

function transfer(move: boolean): CallReader {
  return (code) => {
    const destination = code.args[code.receiver?.name === 'Path' ? 0 : 1]?.value ?? unknown();
    for (const source of subjects(code)) {
      const landing = code.invocation.landing(source, destination, false);
      if (move) code.invocation.move(source, landing);
      else code.invocation.copy(source, landing, true);
    }
    return madeFrom();
  };
}

const changeMode: CallReader = (code) => {
  const paths = [...subjects(code), ...code.args.map(({ value }) => value)].filter(({ text }) => /[/.]/.test(text));
  for (const path of paths) code.invocation.changePermissions(path, false);
  return madeFrom();
};

function search(toPattern: (code: CodeCall, subject: string) => string): CallReader {
  return (code) => {
    const found = pattern(toPattern(code, subjects(code)[0]?.text ?? '.'));
    return { value: found.text.includes('**') ? listed(found, false) : found, name: 'Path' };
  };
}

const makeTemporary: CallReader = ({ invocation }) => ({
  value: literal(childOf(invocation.machine.temp, `tmp${SOME_NAME}`)),
  name: 'Path',
});

export const FILE_CALLS: CallTable = {
  [`*.rmtree *.remove_tree *.rm_rf *.rm_r *.remove_dir *.remove_entry *.remove_entry_secure *.rimraf *.rimrafSync
    rimraf.sync fs.remove *.removeSync *.emptyDir *.emptyDirSync`]: remove(() => true),
  'fs.rm *.rmSync javascript:rm fs.rmdir *.rmdirSync Deno.remove Deno.removeSync': remove((code) =>
    isTrue(code.option('recursive')),
  ),
  'os.remove *.unlink *.unlinkSync File.delete FileUtils.rm FileUtils.rm_f': remove(() => false),
  [`*.writeFile *.writeFileSync *.write_text *.write_bytes *.writeTextFile *.writeTextFileSync *.outputFile File.write
    File.binwrite IO.write Bun.write *.truncate *.truncateSync *.createWriteStream php:file_put_contents`]:
    write('replace'),
  '*.appendFile *.appendFileSync *.touch': write('append'),
  [`*.readFile *.readFileSync *.read_text *.read_bytes *.readTextFile *.readTextFileSync *.createReadStream File.read
    File.readlines File.binread IO.read IO.readlines Bun.file php:file_get_contents php:file *.dotenv_values`]: read,
  'php:readfile': (code) => {
    code.invocation.print(read(code)?.value ?? unknown());
    return madeFrom();
  },
  'open Path.open io.open os.open codecs.open File.open File.new fs.open *.openSync php:fopen': open,
  'perl:open': perlOpen,
  'shutil.move os.rename os.replace Path.rename fs.rename *.renameSync File.rename FileUtils.mv perl,php:rename':
    transfer(true),
  [`shutil.copy shutil.copy2 *.copyfile *.copytree *.copyFile *.copyFileSync fs.cp *.cpSync FileUtils.cp FileUtils.cp_r
    perl,php:copy`]: transfer(false),
  '*.chmod *.chmodSync *.chown': changeMode,
  'glob.glob glob.iglob glob *.globSync glob.sync Dir.glob': search((_code, subject) => subject),
  'Path.glob': search(({ args }, folder) => childOf(folder, args[0]?.value.text ?? '*')),
  'Path.rglob': search(({ args }, folder) => childOf(folder, `**/${args[0]?.value.text ?? '*'}`)),
  'Path.iterdir': search((_code, folder) => childOf(folder, '*')),
  'os.listdir *.readdirSync': () => thing(listed(pattern('*'), true)),
  '*.mkdtemp *.mkdtempSync *.mktmpdir *.TemporaryDirectory *.tempdir *.makeTempDir': makeTemporary,
  'os.chdir process.chdir Dir.chdir perl,php:chdir': ({ library, invocation, args }) => {
    library.invocation = invocation.elsewhere({ folder: args[0]?.value ?? unknown() });
    return madeFrom();
  },
};
