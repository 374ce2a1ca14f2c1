import { realpathSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { CatalogEntry, SettingsFile } from '../../catalog/entry.ts';
import { isSetIn, isSwitchedOn } from '../../catalog/off-switches.ts';
import { parseLenientJson, parseStrictJson } from '../../formats/json-config.ts';
import { parseJson5 } from '../../formats/json5-config.ts';
import { parseToml } from '../../formats/toml.ts';
import { parseYamlSettings } from '../../formats/yaml-config.ts';
import { attempt } from '../../model/errors.ts';
import type { JsonObject } from '../../model/json.ts';
import { readIfPresent } from '../../system/files.ts';
import { entryPathOf, type ProjectSite, userFolderAbove } from './folders.ts';

const PARSERS: Readonly<Record<CatalogEntry['settingsFormat'], (text: string, path: string) => JsonObject>> = {
  json: parseStrictJson,
  jsonc: parseLenientJson,
  json5: parseJson5,
  toml: parseToml,
  yaml: parseYamlSettings,
};

/** Says which of a harness's off-switches are set in its files or the environment. `entryPath` holds the guard's entry. */
export function offSwitchesSet(entry: CatalogEntry, site: ProjectSite, entryPath: string): string[] {
  const { variables = [] } = entry.offSwitches;
  const inEnvironment = variables.filter((name) => isSwitchedOn(site.env[name]));
  const found = [
    ...setInFiles(entry, site, entryPath),
    ...inEnvironment.map((name) => `The variable ${name} switches the guard off.`),
    ...settingsMoved(entry, site, entryPath),
  ];
  // The user's file is the project's too, when the workspace is the home folder.
  return [...new Set(found)];
}

function setInFiles(entry: CatalogEntry, { workspace }: ProjectSite, entryPath: string): string[] {
  const folders: Record<SettingsFile['scope'], readonly string[]> = {
    user: [userFolderAbove(entry, entryPath)],
    project: [workspace],
    managed: entry.managedFolders?.filter(isAbsolute) ?? [],
  };
  // A harness does not obey a file that it cannot parse, off-switches included.
  const settingsIn = (path: string): JsonObject | undefined =>
    attempt(() => PARSERS[entry.settingsFormat](readIfPresent(path) ?? '', path));

  return (entry.offSwitches.settings ?? []).flatMap((offSwitch) =>
    offSwitch.files
      .flatMap(({ scope, path }) => folders[scope].map((folder) => join(folder, path)))
      .filter((path) => isSetIn(settingsIn(path), offSwitch))
      .map((path) => `${path} switches the guard off. See ${offSwitch.key.join('.')}.`),
  );
}

/** A variable that points the harness at other settings than those that the guard is in. */
function settingsMoved(entry: CatalogEntry, site: ProjectSite, entryPath: string): string[] {
  const { entryFileVariable } = entry.offSwitches;
  const variables = [entryFileVariable, ...(entry.folderVariables ?? []).map(({ name }) => name)];
  const variable = variables.find((name) => name !== undefined && site.env[name]);
  if (variable === undefined) return [];
  const path = (variable === entryFileVariable && site.env[variable]) || entryPathOf(entry, site);
  if (isSameFile(path, entryPath)) return [];
  return [`The variable ${variable} makes ${entry.title} read ${path}, but the guard was installed in ${entryPath}.`];
}

function isSameFile(path: string, other: string): boolean {
  return path === other || attempt(() => realpathSync(path) === realpathSync(other)) === true;
}
