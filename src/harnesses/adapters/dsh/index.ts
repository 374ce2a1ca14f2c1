import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf } from '../../../model/errors.ts';
import { readIfPresent } from '../../../system/files.ts';
import type { Collector } from '../../collector.ts';
import { type Harness, PROBE_COMMAND, type ProjectSite } from '../../harness.ts';
import type { HookCommand } from '../../hook-command.ts';
import { engineLoader } from '../../plugin-source.ts';
import { parseConfig } from './config.ts';
import { BUNDLE_ROW, dshHome, HOME_ROW, rowsOf, withoutRow, withRow } from './patch-file.ts';

const PATCH_FILE = 'cordis.patch.yml';

function modulePath({ guardHome }: HookCommand): string {
  return join(guardHome, 'bin', 'dsh-plugin.mjs');
}

/** dsh's settings name this module, which never changes; it finds whichever runtime is current. */
function moduleText(hook: HookCommand): string {
  return `${engineLoader(hook)}
export const name = 'hol-guard';
export const inject = ['tools', 'systemPrompt'];
export const apply = (context, config) => engine().applyToDsh(context, config, { guardHome });
`;
}

function profileFolders(home: string): string[] {
  const folder = join(dshHome(home), 'profiles');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name !== 'node_modules') : [];
  return names.sort().map((name) => join(folder, name));
}

function patchFiles(home: string): string[] {
  return [dshHome(home), ...profileFolders(home)].map((folder) => join(folder, PATCH_FILE));
}

function obstacles({ home }: ProjectSite): string[] {
  return patchFiles(home).flatMap((path) => {
    try {
      const ours = rowsOf(readIfPresent(path) ?? '', path).filter(({ id }) => id === HOME_ROW || id === BUNDLE_ROW);
      for (const { config } of ours) parseConfig(config);
      return ours.some(({ id, disabled }) => id === HOME_ROW && disabled) ? `${path} disables ${HOME_ROW}.` : [];
    } catch (error) {
      return `dsh will not start: ${messageOf(error)}`;
    }
  });
}

function detect(found: Collector, { home, workspace }: ProjectSite): void {
  for (const configPath of patchFiles(home)) {
    for (const row of found.parsed(configPath, rowsOf) ?? []) {
      const { id, name, config = {} } = row;
      if (name === '@deepseek-ai/dsh-mcp-client')
        found.servers({ [String(config.serverName ?? id)]: config }, 'global', configPath);
      else if (typeof name === 'string' && id !== HOME_ROW)
        found.add({ type: 'plugin', scope: 'global', name, configPath }, `plugin:${name}`, row);
    }
  }
  for (const configPath of profileFolders(home).map((folder) => join(folder, 'package.json'))) {
    const { dsh, dependencies } = found.json(configPath);
    for (const name of [Object(Object(dsh).profile).bundles ?? []].flat().map(String)) {
      if (!name.startsWith('@deepseek-ai/') && name !== 'hol-guard')
        found.add({ type: 'plugin', scope: 'global', name, configPath }, `plugin:${name}`, Object(dependencies)[name]);
    }
  }
  for (const [scope, top] of found.scopes(dshHome(home), join(workspace, '.dsh')))
    found.skills(scope, join(top, 'skills'));
  found.sharedSkills({ home, workspace });
  found.instructions('project', workspace, 'AGENTS.md CLAUDE.md');
}

export const dsh: Harness = {
  name: 'dsh',
  title: 'DeepSeek Harness',
  program: 'dsh',
  folder: dshHome,
  isInProcess: true,
  configPath: ({ home }) => join(dshHome(home), PATCH_FILE),
  withGuard: (text, path, hook) =>
    withRow(text ?? '', path, process.platform === 'win32' ? pathToFileURL(modulePath(hook)).href : modulePath(hook)),
  withoutGuard: withoutRow,
  ownFiles: (_configPath, hook) => ({ [modulePath(hook)]: moduleText(hook) }),
  obstacles,
  detect,
  probe: (cwd) => ({ tool_name: 'bash', tool_input: { command: PROBE_COMMAND }, cwd }),
};
