import { SOME_NAME } from '../../../interpreter/environment.ts';
import { derivedFrom, EMPTY, literal, texts, type Value, withText } from '../../../interpreter/value.ts';
import { UNNAMED_FILE } from '../../../interpreter/written-paths.ts';
import { hasWildcard } from '../../../paths/glob.ts';
import { childOf } from '../../../paths/resolve.ts';
import { CERTIFICATE_KEYS } from '../../../paths/secret-locations.ts';
import { changeRegistry, isRegistryPath } from '../../../programs/windows/registry.ts';
import { dataOf, NOTHING, textData, textOf } from '../data.ts';
import type { Cmdlet, CmdletCall, CmdletTable } from './cmdlet.ts';
import { BY_FILTER, BY_PATH, isCertificatePath, isOtherDrive, selection } from './items.ts';

const CMD_DELETE_SWITCH = /^\/[sqf]$/i;
/** A path on one of the drives that hold the session's own names. */
const SESSION_ITEM = /^(function|alias|env|variable):[\\/]?(?:global:|script:)?(.*)/is;

function filePaths(cmdlet: CmdletCall): Value[] {
  return cmdlet.paths.filter((path) => !isOtherDrive(path));
}

function registryPaths(cmdlet: CmdletCall): string[] {
  return texts(cmdlet.paths).filter(isRegistryPath);
}

/** A cmdlet that does one thing to each of its paths. */
function forEachPath(positional: readonly string[], act: (cmdlet: CmdletCall, path: Value) => void): Cmdlet {
  return {
    ...BY_PATH,
    positional,
    run(cmdlet) {
      for (const path of filePaths(cmdlet)) act(cmdlet, path);
      return NOTHING;
    },
  };
}

/** A cmdlet that packs or unpacks its paths into `-DestinationPath`. */
function archiver(act: (cmdlet: CmdletCall, destination: Value) => void): Cmdlet {
  return {
    ...BY_PATH,
    positional: ['path', 'destinationpath'],
    run(cmdlet) {
      for (const destination of cmdlet.pathsOf(cmdlet.get('destinationpath'))) act(cmdlet, destination);
      return NOTHING;
    },
  };
}

/** `rm -rf` and `rd /s` are errors in PowerShell on Windows, but what they mean is plain. */
const removeItem: Cmdlet = {
  rest: 'path',
  named: BY_FILTER.named,
  switches: ['recurse'],
  aliases: { ...BY_FILTER.aliases, rf: 'recurse', fr: 'recurse' },
  run(cmdlet) {
    const paths = filePaths(cmdlet).filter(({ text }) => !CMD_DELETE_SWITCH.test(text));
    const recursive = cmdlet.has('recurse') || cmdlet.paths.some(({ text }) => text.toLowerCase() === '/s');
    const isFiltered = cmdlet.has('filter') || cmdlet.has('include');
    const selected = isFiltered ? paths.flatMap((path) => selection(cmdlet, path)) : paths;
    for (const path of selected) cmdlet.invocation.remove(path, { recursive });
    for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, 'delete');
    // A certificate's private key goes with it, and cannot be made again.
    if (cmdlet.paths.some(isCertificatePath)) cmdlet.invocation.edit(cmdlet.invocation.inHome(CERTIFICATE_KEYS));
    return NOTHING;
  },
};

function writesContent(defaultMode: 'replace' | 'append'): Cmdlet {
  return {
    positional: ['path', 'value'],
    named: [...BY_PATH.named, 'width', 'stream'],
    switches: ['append', 'nonewline', 'noclobber', 'notypeinformation', 'asbytestream'],
    aliases: { ...BY_PATH.aliases, filepath: 'path', inputobject: 'value' },
    run(cmdlet) {
      // What is piped in is the content if a path is named, and the paths if a value is.
      const namedPath = cmdlet.get('literalpath') ?? cmdlet.get('path');
      const content = textOf(cmdlet.get('value') ?? (namedPath && cmdlet.input), '\n');
      const paths = namedPath || cmdlet.has('value') ? filePaths(cmdlet) : [];
      const mode = cmdlet.has('append') ? 'append' : defaultMode;
      for (const path of paths) cmdlet.invocation.write(path, content, mode);
      return cmdlet.invocation.name === 'tee-object' ? cmdlet.input : NOTHING;
    },
  };
}

function transfers(kind: 'copy' | 'move'): Cmdlet {
  return {
    positional: ['path', 'destination'],
    named: [...BY_FILTER.named, 'tosession', 'fromsession'],
    switches: ['recurse', 'container'],
    aliases: BY_FILTER.aliases,
    run(cmdlet) {
      const { invocation } = cmdlet;
      const isPiped = cmdlet.input !== undefined && !cmdlet.has('destination') && !cmdlet.has('literalpath');
      const sources = isPiped ? cmdlet.pathsOf(cmdlet.input) : filePaths(cmdlet);
      // With the sources given another way, the first position holds the destination.
      const byPosition = isPiped || cmdlet.has('literalpath') ? cmdlet.get('path') : undefined;
      for (const destination of cmdlet.pathsOf(cmdlet.get('destination') ?? byPosition ?? textData('.'))) {
        for (const source of sources) {
          const intoFolder = sources.length > 1 || hasWildcard(source.text);
          const landing = invocation.landing(source, destination, { intoFolder });
          if (cmdlet.has('tosession')) invocation.send(invocation.readTree(source));
          else if (kind === 'move') invocation.move(source, landing);
          else invocation.copy(source, landing, { recursive: cmdlet.has('recurse') });
        }
      }
      return NOTHING;
    },
  };
}

const newItem: Cmdlet = {
  positional: ['path'],
  named: ['name', 'itemtype', 'value'],
  aliases: { type: 'itemtype', target: 'value' },
  run(cmdlet) {
    for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, 'write');
    defineItems(cmdlet);
    const given = cmdlet.has('path') ? filePaths(cmdlet) : [literal('.')];
    const name = cmdlet.text('name').text;
    const paths = cmdlet.has('name') ? given.map((folder) => withText(folder, childOf(folder.text, name))) : given;
    for (const path of paths) createItem(cmdlet, path);
    return dataOf(...paths);
  },
};

function createItem(cmdlet: CmdletCall, path: Value): void {
  const { invocation } = cmdlet;
  const type = invocation.name === 'new-item' ? cmdlet.text('itemtype').text.toLowerCase() : 'directory';
  // Any start of `directory` will do.
  if (type.startsWith('d')) {
    invocation.makeFolder(path);
  } else if (type.includes('link') || type.includes('junction')) {
    invocation.link(cmdlet.pathsOf(cmdlet.get('value'))[0]?.text, path);
  } else {
    // Without `-Force`, a file that exists is left as it is.
    invocation.write(path, textOf(cmdlet.get('value') ?? cmdlet.input), cmdlet.has('force') ? 'replace' : 'append');
  }
}

/** Gives a function, alias or variable its value through its drive. */
function defineItems(cmdlet: CmdletCall): void {
  const value = cmdlet.get('value');
  for (const path of cmdlet.paths) {
    const [, drive, name] = SESSION_ITEM.exec(path.text) ?? [];
    if (!drive || !value) continue;
    cmdlet.session.set(`${drive}:${name || cmdlet.text('name').text}`, value);
    // A body that is given as text is taken to run.
    if (drive.toLowerCase() === 'function' && !value.block) cmdlet.runner.text(textOf(value));
  }
}

const setItem: Cmdlet = {
  ...BY_PATH,
  positional: ['path', 'value'],
  run(cmdlet) {
    defineItems(cmdlet);
    for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, 'write');
    return NOTHING;
  },
};

function changesProperty(change: 'write' | 'remove-value'): Cmdlet {
  return {
    positional: ['path', 'name', 'value'],
    named: [...BY_PATH.named, 'propertytype', 'type'],
    aliases: BY_PATH.aliases,
    run(cmdlet) {
      for (const key of registryPaths(cmdlet)) changeRegistry(cmdlet.invocation, key, change, cmdlet.text('name').text);
      return NOTHING;
    },
  };
}

/** Cmdlets that change files or the registry. */
export const FILE_CMDLETS: CmdletTable = {
  'remove-item ri rm del erase rd rmdir': removeItem,
  'set-content sc out-file export-csv export-clixml start-transcript': writesContent('replace'),
  'tee-object tee': writesContent('replace'),
  'add-content ac': writesContent('append'),
  'clear-content clc': forEachPath(['path'], ({ invocation }, path) => invocation.write(path, EMPTY)),
  'copy-item cpi cp copy': transfers('copy'),
  'move-item mi mv move': transfers('move'),
  'rename-item rni ren': forEachPath(['path', 'newname'], (cmdlet, path) =>
    cmdlet.invocation.rename(path, cmdlet.text('newname').text),
  ),
  'new-item ni': newItem,
  'mkdir md': newItem,
  'new-temporaryfile': { run: ({ invocation }) => textData(childOf(invocation.machine.temp, `tmp${SOME_NAME}.tmp`)) },
  'set-item si': setItem,
  'set-itemproperty sp new-itemproperty': changesProperty('write'),
  'remove-itemproperty rp': changesProperty('remove-value'),
  'set-acl': forEachPath(['path', 'aclobject'], ({ invocation }, path) => invocation.changePermissions(path)),
  'compress-archive': archiver(({ invocation, paths }, archive) =>
    invocation.write(archive, derivedFrom(invocation.inputTrees(paths))),
  ),
  'expand-archive': archiver(({ invocation }, folder) => invocation.edit(literal(childOf(folder.text, UNNAMED_FILE)))),
};
