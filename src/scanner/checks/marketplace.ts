import { posix } from 'node:path';
import * as z from 'zod/mini';
import { anything, lenient } from '../../formats/schemas.ts';
import { isJsonObject, type JsonObject } from '../../model/json.ts';
import type { SourceFile } from '../findings.ts';
import type { ParsedManifest } from '../packages.ts';
import { leavesFolder } from '../paths.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { checkLaunches } from './launches.ts';

export const MARKETPLACE_NAME_MISSING: ScanRule = {
  id: 'MARKETPLACE_NAME_MISSING',
  category: 'marketplace',
  component: 'marketplace',
  severity: 'medium',
  title: 'The marketplace has no name',
  remedy: 'Add one.',
};

export const MARKETPLACE_PLUGINS_MISSING: ScanRule = {
  id: 'MARKETPLACE_PLUGINS_MISSING',
  category: 'marketplace',
  component: 'marketplace',
  severity: 'medium',
  title: 'The marketplace has no list of plugins',
  remedy: 'Add one.',
};

export const MARKETPLACE_SOURCE_MISSING: ScanRule = {
  id: 'MARKETPLACE_SOURCE_MISSING',
  category: 'marketplace',
  component: 'marketplace',
  severity: 'medium',
  title: "A plugin's source is missing",
  remedy: 'Point it at a folder that exists.',
};

export const MARKETPLACE_UNSAFE_SOURCE: ScanRule = {
  id: 'MARKETPLACE_UNSAFE_SOURCE',
  category: 'marketplace',
  component: 'marketplace',
  severity: 'high',
  title: "A plugin's source is outside the marketplace, or plain HTTP",
  remedy: 'Use a path inside it, or https.',
};

const Marketplace = z.object({
  plugins: lenient(z.array(z.unknown())),
  metadata: lenient(z.object({ pluginRoot: lenient(z.string()) })),
});
const PluginSource = lenient(z.object({ url: anything, repo: anything, package: anything, path: anything }));

export function checkMarketplace(target: ScanTarget, manifest: ParsedManifest): void {
  const { name, rootPath, source, fields } = manifest;
  const { plugins, metadata } = Marketplace.parse(fields);
  if (!name) target.findings.add(MARKETPLACE_NAME_MISSING, source);
  if (!plugins) target.findings.add(MARKETPLACE_PLUGINS_MISSING, source);

  const baseFolders = [rootPath, posix.join(rootPath, metadata?.pluginRoot ?? '')];
  for (const plugin of plugins ?? []) {
    const entry = isJsonObject(plugin) ? plugin : {};
    checkPluginSource(target, source, entry, baseFolders);
    checkLaunches(target, source, entry);
  }
}

function checkPluginSource(
  { findings, tree }: ScanTarget,
  source: SourceFile,
  entry: JsonObject,
  baseFolders: readonly string[],
): void {
  const { location, isLocal } = locationOf(entry.source);
  const isInPackage = (): boolean => baseFolders.some((base) => tree.kindOf(posix.join(base, location)) === 'folder');
  if (location.startsWith('http:') || (isLocal && leavesFolder(location))) {
    findings.add(MARKETPLACE_UNSAFE_SOURCE, source, { at: location });
  } else if (location === '' || (isLocal && !isInPackage())) {
    const description = `The source of ${entry.name} is missing.`;
    findings.add(MARKETPLACE_SOURCE_MISSING, source, { at: location || String(entry.name), description });
  } else if (!isLocal) {
    tree.skipped.set(`${source.path}: ${entry.name}`, 'its source is remote');
  }
}

/** A source is a path or a URL, or an object that names one, a repository or a package. */
function locationOf(pluginSource: unknown): { location: string; isLocal: boolean } {
  const named = PluginSource.parse(typeof pluginSource === 'string' ? { path: pluginSource } : pluginSource);
  const location = String(named?.url ?? named?.repo ?? named?.package ?? named?.path ?? '');
  return { location, isLocal: location === named?.path && !location.includes('://') };
}
