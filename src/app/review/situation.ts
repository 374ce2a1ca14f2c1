import { describeMachine } from '../../engine/paths/machine.ts';
import { foldersAfter } from '../../engine/readers/read-call.ts';
import type { ReviewContext } from '../../engine/rules/context.ts';
import type { CallSite } from '../../model/review.ts';
import type { ShellCall } from '../../model/tool-call.ts';
import { logPaths } from '../../store/audit-log.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { secretCopies } from '../../store/secret-copies.ts';
import { loadProjectSettings, loadSettings } from '../../store/settings/load.ts';
import { LocalDisk } from '../../system/disk.ts';
import { LocalHost } from '../../system/local-host.ts';
import { realPath, workspaceOf } from './workspace.ts';

export interface LiveSituation extends ReviewContext {
  readonly host: LocalHost;
  /** The scripts and other files that the verdict has read so far. */
  readonly textsRead: ReadonlyMap<string, string>;
  /** The project's top folder, or the start folder where there is no project. */
  readonly workspace: string;
  /** Things that the user must be told, whatever the verdict. */
  readonly notices: readonly string[];
}

/** Gathers the facts of this machine, here and now. */
export function liveSituation(home: GuardHome, where: CallSite): LiveSituation {
  const { cwd, otherFolders, startFolder = cwd, guardFiles = [], masksOutput } = where;
  const disk = new LocalDisk();
  const real = (path: string): string => realPath(path, disk);
  const record = home.record();
  const workspace = workspaceOf(home, startFolder, disk);
  const user = loadSettings(home);
  const installations = Object.values(record?.installations ?? {});
  const logs = user.settings.log_dir === undefined ? [] : logPaths(home).map(real);
  const machine = describeMachine({
    workspace,
    home: real(home.userHome),
    temp: record?.temp,
    guardHome: real(home.folder),
    hookFiles: installations.map(({ configPath }) => real(configPath)),
    guardFiles: [...logs, ...guardFiles.map(real), ...installations.flatMap(({ ownFiles }) => ownFiles)],
    secretCopies: secretCopies(home),
  });

  const project = loadProjectSettings(workspace);
  return {
    machine,
    workspace,
    masksOutput,
    folder: real(cwd),
    otherFolders,
    host: new LocalHost(machine, disk, record?.git),
    textsRead: disk.textsRead,
    policies: { user: user.settings, project: project.settings },
    notices: [user.problem, project.problem].filter((problem) => problem !== undefined),
  };
}

/** Where a lasting shell may be once a command has run in it. */
export function foldersAfterCall(home: GuardHome, where: CallSite, call: ShellCall): string[] {
  const situation = liveSituation(home, where);
  return foldersAfter(call, { ...situation, disk: situation.host });
}
