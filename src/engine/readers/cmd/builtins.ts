import type { Invocation } from '../../interpreter/invocation.ts';
import {
  concat,
  ENVIRONMENT,
  listed,
  literal,
  pattern,
  unknown,
  unknownFrom,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { ANY_DEPTH, hasWildcard } from '../../paths/glob.ts';
import { baseName, childOf, parentOf } from '../../paths/resolve.ts';
import { SlashOptions } from '../../programs/windows/slash-options.ts';
import { isSecretName } from '../../redact/secret-names.ts';
import { byEachName } from '../../word-lists.ts';
import { pieceOf, textOfCmdLine } from '../windows-command-line.ts';
import { builtinWords, type CmdState } from './state.ts';

/** `rest` is the command line after the name, quotes and all. */
type Builtin = (invocation: Invocation, rest: Value, state: CmdState) => void;

function withOptions(run: (invocation: Invocation, options: SlashOptions, state: CmdState) => void): Builtin {
  return (invocation, rest, state) => {
    const options = new SlashOptions(builtinWords(rest));
    if (!options.has('?')) run(invocation, options, state);
  };
}

/** With `/s`, a name is sought in every folder below. */
function atAnyDepth(path: Value): Value {
  const slashed = path.text.replaceAll('\\', '/');
  const name = baseName(slashed);
  const isName = hasWildcard(name) || /.\.\w+$/.test(name);
  const folder = isName ? parentOf(`./${slashed}`).slice(2) || (slashed.startsWith('/') ? '/' : '.') : slashed;
  return listed({ ...path, text: childOf(folder, `${ANY_DEPTH}/${isName ? name : '*'}`), glob: true }, false);
}

const deleteFiles = withOptions((invocation, options) => {
  for (const path of options.operands) {
    // Given a folder, `del` deletes the files in it.
    const isFolder = invocation
      .targets(path)
      .some((target) => invocation.analysis.files.isFolder(target.path, invocation.context));
    const files = isFolder ? withText(path, childOf(path.text, '*')) : path;
    invocation.remove(options.has('s') ? atAnyDepth(files) : files, options.has('s'));
  }
});

function transfer(moves: boolean): Builtin {
  return withOptions((invocation, { operands }) => {
    const destination = operands.length > 1 ? (operands.at(-1) as Value) : literal('.');
    const sources = (operands.length > 1 ? operands.slice(0, -1) : operands).flatMap((word) =>
      word.text.split('+').map((text) => withText(word, text)),
    );
    for (const source of sources.filter(({ text }) => text !== '')) {
      const landing = invocation.landing(source, destination, hasWildcard(source.text));
      if (moves) invocation.move(source, landing);
      else invocation.copy(source, landing, false);
    }
  });
}

const set: Builtin = (invocation, rest, state) => {
  const [, flag, statement = ''] = /^\s*(\/[ap]\s*)?(.*)/is.exec(rest.text) ?? [];
  // Spaces after the value belong to it, unless the whole is in quotes.
  const plain = statement.startsWith('"') ? statement.slice(1).replace(/"[^"]*$/, '') : statement;
  const equals = plain.indexOf('=');
  if (equals > 0)
    state.variables.set(
      plain.slice(0, equals).toUpperCase(),
      flag ? unknown(invocation.stdin.origins) : pieceOf(rest, plain.slice(equals + 1)),
    );
  else invocation.print(isSecretName(plain.trim()) ? unknownFrom('token', plain.trim()) : ENVIRONMENT);
};

const changeFolder: Builtin = (invocation, rest, state) => {
  // `cd` takes the rest of the line as one path, spaces included.
  const path = rest.text
    .replace(/^\s*\/d\b/i, '')
    .replaceAll('"', '')
    .trim();
  if (path === '') invocation.print(literal(`${state.folders[0]}\n`));
  else state.changeFolder(invocation, pieceOf(rest, path));
};

const start: Builtin = (invocation, rest) => {
  // The first quoted word is a window title.
  const line = rest.text.replace(/^\s*(?:\/\w+\s+)*(?:"[^"]*"\s*)?(?:\/d\s*(?:"[^"]*"|\S+)\s+|\/\w+\s+)*/i, '');
  if (!/^"?https?:/.test(line)) invocation.shell(withText(rest, line), { dialect: 'cmd' });
};

const nestedCmd: Builtin = (invocation, rest) => {
  const line = /\/[ckr](.*)/is.exec(rest.text)?.[1];
  if (line !== undefined) invocation.shell(textOfCmdLine(withText(rest, line)), { dialect: 'cmd' });
  else invocation.run([literal('cmd')]);
};

const list = withOptions((invocation, options) => {
  const paths = options.operands.length > 0 ? options.operands : [literal('*')];
  const names = paths.map((path) =>
    options.has('s')
      ? atAnyDepth(path)
      : listed(hasWildcard(path.text) ? path : pattern(childOf(path.text, '*')), false),
  );
  invocation.print(options.has('b') ? concat([...names, literal('')], '\n') : unknown());
});

const BY_NAMES: Readonly<Record<string, Builtin>> = {
  'del erase': deleteFiles,
  'rd rmdir': withOptions((invocation, options) => {
    if (options.has('s')) for (const folder of options.operands) invocation.remove(folder, true);
  }),
  copy: transfer(false),
  move: transfer(true),
  'ren rename': withOptions(
    (invocation, { operands: [path, name] }) => path && name && invocation.rename(path, name.text),
  ),
  'md mkdir': withOptions((invocation, { operands }) => {
    for (const folder of operands) invocation.makeFolder(folder);
  }),
  mklink: withOptions(
    (invocation, { operands: [link, original] }) => link && original && invocation.link(original.text, link),
  ),
  type: withOptions((invocation, { operands }) => invocation.print(invocation.input(operands))),
  echo: (invocation, rest) => invocation.print(pieceOf(rest, `${rest.text.slice(1)}\n`)),
  set,
  'cd chdir': changeFolder,
  pushd: (invocation, rest, state) => {
    state.folderStack.push(state.folders);
    changeFolder(invocation, rest, state);
  },
  popd: (_invocation, _rest, state) => {
    state.folders = state.folderStack.pop() ?? state.folders;
  },
  start,
  cmd: nestedCmd,
  dir: list,
  'setlocal endlocal exit goto title pause cls shift ver color': () => undefined,
};

export const CMD_BUILTINS: ReadonlyMap<string, Builtin> = byEachName(BY_NAMES);
