import type { CatalogEntry, Location, ProtectedFiles } from '../../catalog/entry.ts';
import { AGENTS, CATALOG } from '../../catalog/index.ts';
import { lazy } from '../../model/lazy.ts';
import type { Machine } from './machine.ts';
import {
  type Containment,
  containmentOf,
  isAtOrInside,
  locations,
  type PathSegments,
  segmentsOf,
  type Target,
} from './target.ts';

/** The files of one kind, of every program in the catalog. */
export function agentFiles(kind: keyof ProtectedFiles): Location[] {
  return AGENTS.flatMap(({ files }) => files[kind] ?? []);
}

/** The user-level files that carry the guard's entry. */
const hookFiles = locations([
  ...CATALOG.map(({ userFolder, entryFile }) => `~/${userFolder}/${entryFile}`),
  ...agentFiles('guardEntries'),
]);
const settings = locations(agentFiles('settings'));
const workingFiles = locations(agentFiles('working'));

/** The ends of the paths, in any folder, at which a harness reads hooks or switches that silence them. */
const switchFiles = lazy(() => CATALOG.flatMap(switchFilesOf).map((file) => `/${file.toLowerCase()}`));

function switchFilesOf({ userFolder, offSwitches, projectHookFiles = [] }: CatalogEntry): string[] {
  // The files of the other switches carry the guard's entry, and are protected as such.
  const switches = (offSwitches.settings ?? []).filter(({ knownBy }) => knownBy !== 'any-change');
  const files = switches.flatMap(({ files }) => files);
  return [...files.map(({ scope, path }) => (scope === 'user' ? `${userFolder}/${path}` : path)), ...projectHookFiles];
}

export function isHarnessSetting(segments: PathSegments): boolean {
  return isAtOrInside(settings(segments)) && !isAtOrInside(workingFiles(segments));
}

/** How a target stands to the files that carry the guard's entry. Home itself is left to the rules on deleting. */
export function hookFileContainment(target: Target, machine: Machine): Containment | undefined {
  const segments = segmentsOf(target, machine);
  if (segments.fromHome?.length === 0) return undefined;
  const installed = machine.hookFiles.map((file) => containmentOf(target, file)).find(Boolean);
  return installed ?? hookFiles(segments);
}

export function isSwitchFile({ path }: Target): boolean {
  const folded = path.toLowerCase();
  return switchFiles().some((ending) => folded.endsWith(ending));
}
