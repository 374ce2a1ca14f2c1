import { literal, unknown, type Value } from '../../../interpreter/value.ts';
import { withForwardSlashes } from '../../../interpreter/written-paths.ts';
import { baseName, parentOf } from '../../../paths/resolve.ts';
import { type Data, dataOf, joinedPaths, mapTexts, NOTHING } from '../data.ts';
import type { CmdletCall, CmdletTable } from './cmdlet.ts';
import { BY_PATH, isOtherDrive } from './items.ts';

function joinPath(cmdlet: CmdletCall): Data {
  const child = cmdlet.get('childpath') ?? NOTHING;
  const children = child.isChoice ? [child] : child.values.map((value) => dataOf(value));
  return joinedPaths([{ values: cmdlet.paths, isChoice: true }, ...children]);
}

function splitPath(cmdlet: CmdletCall): Data {
  const partOf = cmdlet.has('leaf') ? baseName : parentOf;
  return mapTexts({ values: cmdlet.paths }, (path) => partOf(withForwardSlashes(path)));
}

/** `fallback` is where the cmdlet goes when it is given no path. */
function changeFolder(cmdlet: CmdletCall, fallback: readonly Value[]): Data {
  const destinations = cmdlet.paths.map((path) => (isOtherDrive(path) || path.text === '-' ? unknown() : path));
  cmdlet.session.changeFolder(destinations.length > 0 ? destinations : fallback, cmdlet.text('erroraction'));
  return NOTHING;
}

/** Cmdlets that work out a path or change the working folder. */
export const LOCATION_CMDLETS: CmdletTable = {
  'join-path': {
    positional: ['path'],
    rest: 'childpath',
    named: ['additionalchildpath'],
    switches: ['resolve'],
    run: joinPath,
  },
  'split-path': { positional: ['path'], switches: ['parent', 'leaf'], run: splitPath },
  'set-location sl cd chdir': {
    ...BY_PATH,
    positional: ['path'],
    run: (cmdlet) => changeFolder(cmdlet, [literal(cmdlet.invocation.machine.home)]),
  },
  'push-location pushd': {
    ...BY_PATH,
    positional: ['path'],
    run(cmdlet) {
      cmdlet.session.folderStack.push(cmdlet.session.folders);
      return changeFolder(cmdlet, []);
    },
  },
  'pop-location popd': {
    run({ session }) {
      session.folders = session.folderStack.pop() ?? session.folders;
      return NOTHING;
    },
  },
  'get-location gl pwd': { run: ({ session }) => session.get('pwd') },
};
