import { SOME_NAME } from '../../../interpreter/environment.ts';
import {
  concat,
  derivedFrom,
  EMPTY,
  ENVIRONMENT,
  listed,
  literal,
  narrowed,
  originOf,
  unknown,
  unknownFrom,
  type Value,
  withText,
} from '../../../interpreter/value.ts';
import { ANY_DEPTH, hasWildcard } from '../../../paths/glob.ts';
import { baseName, childOf, parentOf } from '../../../paths/resolve.ts';
import { changeRegistry, isRegistryPath } from '../../../programs/windows/registry.ts';
import { isSecretName } from '../../../redact/secret-names.ts';
import { type Data, dataOf, NOTHING, opaque, textData, textOf } from '../data.ts';
import { joinedPaths } from '../dotnet.ts';
import type { Cmdlet, CmdletCall, CmdletTable } from './cmdlet.ts';

const PATH_NAMES = 'literalpath lp=literalpath pspath=literalpath';
const FILTERS = `${PATH_NAMES} filter include exclude`;

/** Drives that hold no files. */
function isOtherDrive({ text }: Value): boolean {
  return /^(?:env|variable|function|alias|cert|wsman):/i.test(text) || isRegistryPath(text);
}

function filePaths(cmdlet: CmdletCall): Value[] {
  return cmdlet.paths.filter((path) => !isOtherDrive(path));
}

/** For a cmdlet that does one thing to each of its paths, or to each value of another parameter. */
function forEachPath(act: (cmdlet: CmdletCall, path: Value) => void, parameter?: string): Cmdlet['run'] {
  return (cmdlet) => {
    for (const path of parameter ? cmdlet.pathsOf(cmdlet.get(parameter)) : filePaths(cmdlet)) act(cmdlet, path);
    return NOTHING;
  };
}

function registryPaths(cmdlet: CmdletCall): string[] {
  return cmdlet.paths.map(({ text }) => text).filter(isRegistryPath);
}

/** What `-Filter`, `-Include` and `-Recurse` select at or below a path. */
function selection(cmdlet: CmdletCall, path: Value): Value[] {
  const names = [...(cmdlet.get('filter')?.values ?? []), ...(cmdlet.get('include')?.values ?? [])].map(
    ({ text }) => text,
  );
  const slashed = path.text.replaceAll('\\', '/');
  const endsInPattern = hasWildcard(baseName(slashed));
  const folder = endsInPattern ? parentOf(`./${slashed}`).slice(2) || '.' : slashed;
  const below = cmdlet.has('recurse') ? childOf(folder, ANY_DEPTH) : folder;
  const wanted = names.length > 0 ? names : [endsInPattern ? baseName(slashed) : '*'];
  return wanted.map((name) => listed({ ...path, text: childOf(below, name), glob: true }, cmdlet.has('exclude')));
}

function environmentAt(cmdlet: CmdletCall, path: Value): Value | undefined {
  const name = /^env:[\\/]?(.*)/is.exec(path.text)?.[1];
  if (name === undefined) return undefined;
  if (name !== '' && !hasWildcard(name)) return textOf(cmdlet.session.get(`env:${name}`));
  return isSecretName(name.replaceAll('*', '')) ? unknownFrom('token', name) : ENVIRONMENT;
}

const removeItem: Cmdlet = {
  positional: 'path...',
  named: FILTERS,
  // `rm -rf` and `rd /s` are errors in PowerShell on Windows, but what they mean is plain.
  switches: 'recurse rf=recurse fr=recurse',
  run(cmdlet) {
    const paths = filePaths(cmdlet).filter(({ text }) => !/^\/[sqf]$/i.test(text));
    const recursive = cmdlet.has('recurse') || cmdlet.paths.some(({ text }) => /^\/s$/i.test(text));
    const isFiltered = cmdlet.has('filter') || cmdlet.has('include');
    for (const path of isFiltered ? paths.flatMap((each) => selection(cmdlet, each)) : paths)
      cmdlet.invocation.remove(path, recursive);
    for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, 'delete');
    return NOTHING;
  },
};

function writesContent(mode: 'replace' | 'append'): Cmdlet {
  return {
    positional: 'path value',
    named: `${PATH_NAMES} filepath=path inputobject=value width stream`,
    switches: 'append nonewline noclobber notypeinformation asbytestream',
    run(cmdlet) {
      const named = cmdlet.get('literalpath') ?? cmdlet.get('path');
      const content = textOf(cmdlet.get('value') ?? (named && cmdlet.input), '\n');
      for (const path of named || cmdlet.has('value') ? filePaths(cmdlet) : [])
        cmdlet.invocation.write(path, content, cmdlet.has('append') ? 'append' : mode);
      return cmdlet.invocation.name.startsWith('tee') ? cmdlet.input : NOTHING;
    },
  };
}

function transfers(moves: boolean): Cmdlet {
  return {
    positional: 'path destination',
    named: `${FILTERS} tosession fromsession`,
    switches: 'recurse container',
    run(cmdlet) {
      const { invocation } = cmdlet;
      const isPiped = cmdlet.input !== undefined && !cmdlet.has('destination') && !cmdlet.has('literalpath');
      const sources = isPiped ? cmdlet.pathsOf(cmdlet.input) : filePaths(cmdlet);
      const named =
        cmdlet.get('destination') ?? (isPiped || cmdlet.has('literalpath') ? cmdlet.get('path') : undefined);
      for (const destination of cmdlet.pathsOf(named ?? textData('.'))) {
        for (const source of sources) {
          const landing = invocation.landing(source, destination, sources.length > 1 || hasWildcard(source.text));
          if (cmdlet.has('tosession')) invocation.send(invocation.read(source, true));
          else if (moves) invocation.move(source, landing);
          else invocation.copy(source, landing, cmdlet.has('recurse'));
        }
      }
      return NOTHING;
    },
  };
}

const newItem: Cmdlet = {
  positional: 'path',
  named: 'name itemtype type=itemtype value target=value',
  run(cmdlet) {
    const { invocation } = cmdlet;
    for (const key of registryPaths(cmdlet)) changeRegistry(invocation, key, 'write');
    const folders = cmdlet.has('path') ? filePaths(cmdlet) : [literal('.')];
    const paths = folders.map((path) =>
      cmdlet.has('name') ? withText(path, childOf(path.text, cmdlet.text('name').text)) : path,
    );
    const type = invocation.name === 'new-item' ? cmdlet.text('itemtype').text : 'directory';
    for (const path of paths) {
      if (/^d/i.test(type)) invocation.makeFolder(path);
      else if (/link|junction/i.test(type)) invocation.link(cmdlet.pathsOf(cmdlet.get('value'))[0]?.text, path);
      else
        invocation.write(path, textOf(cmdlet.get('value') ?? cmdlet.input), cmdlet.has('force') ? 'replace' : 'append');
    }
    return dataOf(...paths);
  },
};

function contentOf(cmdlet: CmdletCall, paths: readonly Value[]): Value {
  return concat(
    paths.map((path) => environmentAt(cmdlet, path) ?? (isOtherDrive(path) ? unknown() : cmdlet.invocation.read(path))),
  );
}

const selectString: Cmdlet = {
  positional: 'pattern path',
  named: `${FILTERS} context`,
  switches: 'quiet list simplematch casesensitive allmatches notmatch raw',
  run(cmdlet) {
    const piped = textOf(cmdlet.input, '\n');
    const readsFiles = cmdlet.has('path') || cmdlet.has('literalpath') || originOf(piped, 'listing') !== undefined;
    const content = readsFiles ? contentOf(cmdlet, cmdlet.paths) : piped;
    return cmdlet.has('quiet') ? opaque() : dataOf(narrowed(content));
  },
};

function listItems(cmdlet: CmdletCall): Data {
  const paths = cmdlet.paths.length > 0 ? cmdlet.paths : [literal('.')];
  const itemsAt = (path: Value): Value[] => {
    if (isOtherDrive(path)) return [environmentAt(cmdlet, path) ?? unknown()];
    // A file lists as itself, and its name is all that shows it to be one.
    const isFile = /[^\\/.]\.\w{1,5}$|id_\w+$/.test(path.text) && !hasWildcard(path.text) && !cmdlet.has('recurse');
    return isFile ? [listed(path, false)] : selection(cmdlet, path);
  };
  return dataOf(...paths.flatMap(itemsAt));
}

const changesProperty: Cmdlet = {
  positional: 'path name value',
  named: `${PATH_NAMES} propertytype type`,
  run(cmdlet) {
    const change = cmdlet.invocation.name.startsWith('remove') ? 'remove-value' : 'write';
    for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, change, cmdlet.text('name').text);
    return NOTHING;
  },
};

function goesTo(cmdlet: CmdletCall): Data {
  const { session, invocation } = cmdlet;
  if (invocation.name === 'push-location') session.folderStack.push(session.folders);
  const destinations = cmdlet.paths.map((path) => (isOtherDrive(path) || path.text === '-' ? unknown() : path));
  const fallback = invocation.name === 'set-location' ? [literal(invocation.machine.home)] : [];
  session.changeFolder(
    destinations.length > 0 ? destinations : fallback,
    /^stop$/i.test(cmdlet.text('erroraction').text),
  );
  return NOTHING;
}

export const FILE_CMDLETS: CmdletTable = {
  'remove-item ri rm del erase rd rmdir': removeItem,
  'set-content sc out-file export-csv export-clixml start-transcript': writesContent('replace'),
  'tee-object tee': writesContent('replace'),
  'add-content ac': writesContent('append'),
  'clear-content clc': {
    positional: 'path',
    named: PATH_NAMES,
    run: forEachPath((cmdlet, path) => cmdlet.invocation.write(path, EMPTY)),
  },
  'copy-item cpi cp copy': transfers(false),
  'move-item mi mv move': transfers(true),
  'rename-item rni ren': {
    positional: 'path newname',
    named: PATH_NAMES,
    run: forEachPath((cmdlet, path) => cmdlet.invocation.rename(path, cmdlet.text('newname').text)),
  },
  'new-item ni': newItem,
  'mkdir md': newItem,
  'get-content gc cat type import-csv import-clixml format-hex': {
    positional: 'path',
    named: `${FILTERS} totalcount head=totalcount first=totalcount tail last=tail readcount delimiter`,
    switches: 'raw wait asbytestream',
    run: (cmdlet) => dataOf(contentOf(cmdlet, cmdlet.paths)),
  },
  'select-string sls': selectString,
  'get-childitem gci ls dir': {
    positional: 'path filter',
    named: `${FILTERS} depth attributes`,
    switches: 'recurse s=recurse file directory name hidden',
    run: listItems,
  },
  'get-item gi resolve-path rvpa convert-path': {
    positional: 'path',
    named: PATH_NAMES,
    run: (cmdlet) => dataOf(...cmdlet.paths.map((path) => environmentAt(cmdlet, path) ?? path)),
  },
  'join-path': {
    positional: 'path childpath...',
    named: 'additionalchildpath',
    switches: 'resolve',
    run(cmdlet) {
      const child = cmdlet.get('childpath') ?? NOTHING;
      const children = child.isChoice ? [child] : child.values.map((value) => dataOf(value));
      return joinedPaths([{ values: cmdlet.paths, isChoice: true }, ...children]);
    },
  },
  'split-path': {
    positional: 'path',
    switches: 'parent leaf',
    run: (cmdlet) =>
      dataOf(
        ...cmdlet.paths.map((path) =>
          withText(path, (cmdlet.has('leaf') ? baseName : parentOf)(path.text.replaceAll('\\', '/'))),
        ),
      ),
  },
  'set-location sl cd chdir': { positional: 'path', named: PATH_NAMES, run: goesTo },
  'push-location pushd': { positional: 'path', named: PATH_NAMES, run: goesTo },
  'pop-location popd': {
    run({ session }) {
      session.folders = session.folderStack.pop() ?? session.folders;
      return NOTHING;
    },
  },
  'get-location gl pwd': { run: ({ session }) => session.get('pwd') },
  'new-temporaryfile': { run: ({ invocation }) => textData(childOf(invocation.machine.temp, `tmp${SOME_NAME}.tmp`)) },
  'set-itemproperty sp new-itemproperty set-item si': changesProperty,
  'remove-itemproperty rp': changesProperty,
  'set-acl': {
    positional: 'path aclobject',
    named: PATH_NAMES,
    run: forEachPath((cmdlet, path) => cmdlet.invocation.changePermissions(path, false)),
  },
  'compress-archive': {
    positional: 'path destinationpath',
    named: PATH_NAMES,
    run: forEachPath(
      (cmdlet, archive) => cmdlet.invocation.write(archive, derivedFrom(cmdlet.invocation.input(cmdlet.paths, true))),
      'destinationpath',
    ),
  },
  'expand-archive': {
    positional: 'path destinationpath',
    named: PATH_NAMES,
    run: forEachPath(
      (cmdlet, { text }) => cmdlet.invocation.write(literal(childOf(text, '…')), unknown(), 'edit'),
      'destinationpath',
    ),
  },
};
