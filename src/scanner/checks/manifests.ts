import { posix } from 'node:path';
import { rowsOf } from '../../harnesses/adapters/dsh/patch-file.ts';
import { messageOf } from '../../model/errors.ts';
import type { JsonObject } from '../../model/json.ts';
import type { Source } from '../findings.ts';
import type { Package, Target } from '../target.ts';
import { leavesFolder } from '../tree.ts';
import { checkLaunches } from './launches.ts';

const PATH_KEYS = ['skills', 'commands', 'agents', 'hooks', 'mcpServers', 'apps', 'contextFileName'];
const CLAUDE_RULES: Readonly<Record<string, string>> = {
  PLUGIN_JSON_MISSING_NAME: 'CLAUDE_FIELD_MISSING_NAME',
  PLUGIN_JSON_BAD_SEMVER: 'CLAUDE_VERSION_BAD_SEMVER',
  PLUGIN_JSON_UNSAFE_PATH: 'CLAUDE_PATH_NOT_RELATIVE',
};
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

export function checkPackage(target: Target, found: Package): void {
  if (found.packageKind !== 'plugin' && found.packageKind !== 'marketplace') return;
  const source = target.source(found.manifestPath);
  const manifest = target.config(
    source,
    found.packageKind === 'plugin' ? 'PLUGIN_JSON_INVALID' : 'MARKETPLACE_JSON_INVALID',
  );
  if (!manifest) return;
  const { name = manifest.id, version } = manifest;
  found.name = typeof name === 'string' ? target.findings.safe(name) : undefined;
  found.version = version === undefined ? undefined : target.findings.safe(String(version));
  if (found.packageKind === 'marketplace') checkMarketplace(target, found, source, manifest);
  else {
    if (found.ecosystem === 'deepseek-harness') checkBundle(target, found, source, manifest);
    else checkPlugin(target, found, source, manifest);
    checkPaperwork(target, found);
  }
}

function checkPlugin(
  target: Target,
  { ecosystem, rootPath, name, version }: Package,
  source: Source,
  manifest: JsonObject,
): void {
  const add = (rule: string, at?: string, says?: string): void =>
    target.findings.add((ecosystem === 'claude' && CLAUDE_RULES[rule]) || rule, source, { at, says });
  if (!name) add('PLUGIN_JSON_MISSING_NAME');
  else if (ecosystem === 'codex' && !/^[a-z\d]+(?:-[a-z\d]+)*$/.test(name)) add('PLUGIN_JSON_BAD_NAME', '"name"');
  if (version !== undefined && !/^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(version))
    add('PLUGIN_JSON_BAD_SEMVER', '"version"');

  const { logo, composerIcon, screenshots } = Object(manifest.interface);
  for (const [key, value] of [
    ...PATH_KEYS.map((each) => [each, manifest[each]]),
    ['assets', [logo, composerIcon, screenshots]],
  ]) {
    for (const path of [value]
      .flat(2)
      .filter((each) => typeof each === 'string' && !each.startsWith('https:')) as string[]) {
      const file = posix.join(rootPath, path);
      if (leavesFolder(path)) add('PLUGIN_JSON_UNSAFE_PATH', path, `${path} is outside the package.`);
      else if (target.tree.kindOf(file) === 'missing')
        add(
          key === 'skills' ? 'SKILLS_DIR_MISSING' : 'REFERENCED_FILE_MISSING',
          path,
          `${path} is not in the package.`,
        );
      else if (key === 'hooks' || key === 'mcpServers') checkNamedConfig(target, file, key);
    }
  }
}

/** A manifest can keep its hooks or servers in a file of any name, in any folder. */
function checkNamedConfig(target: Target, file: string, key: string): void {
  const source = target.source(file);
  const config = target.config(source);
  if (config) checkLaunches(target, source, { [key]: config[key] ?? config });
}

function checkBundle(target: Target, { rootPath }: Package, source: Source, manifest: JsonObject): void {
  const { bundle } = Object(manifest.dsh);
  if (bundle === undefined) return;
  const patch = String(Object(bundle).patch);
  if (leavesFolder(patch)) {
    target.findings.add('DSH_BUNDLE_PATH_UNSAFE', source, { at: patch });
    return;
  }
  try {
    const patchFile = target.source(posix.join(rootPath, patch));
    const rows = rowsOf(patchFile.text, patch);
    if (rows.length === 0) throw new Error(`${patch} is missing or empty.`);
    const servers = rows
      .filter(({ name }) => name === '@deepseek-ai/dsh-mcp-client')
      .map(({ id, config }) => [id, config]);
    checkLaunches(target, patchFile, { mcpServers: Object.fromEntries(servers) });
    if (rows.some(({ id, disabled }) => disabled && String(id).startsWith('hol-guard')))
      target.findings.add('HOOKS_DISABLED', patchFile, { at: 'hol-guard' });
  } catch (error) {
    target.findings.add('DSH_BUNDLE_INVALID', source, { at: '"bundle"', says: messageOf(error) });
  }
}

function checkMarketplace(
  target: Target,
  { name, rootPath }: Package,
  source: Source,
  { plugins, metadata }: JsonObject,
): void {
  const { findings, tree } = target;
  if (!name) findings.add('MARKETPLACE_NAME_MISSING', source);
  if (!Array.isArray(plugins)) findings.add('MARKETPLACE_PLUGINS_MISSING', source);
  for (const entry of Array.isArray(plugins) ? plugins.map(Object) : []) {
    const {
      path,
      url,
      repo,
      package: packageName,
    } = typeof entry.source === 'string' ? { path: entry.source } : Object(entry.source);
    const place = String(url ?? repo ?? packageName ?? path ?? '');
    const isLocal = place === path && !place.includes('://');
    const folders = [rootPath, posix.join(rootPath, String(Object(metadata).pluginRoot ?? ''))];
    if (place.startsWith('http:') || (isLocal && leavesFolder(place)))
      findings.add('MARKETPLACE_UNSAFE_SOURCE', source, { at: place });
    else if (
      place === '' ||
      (isLocal && folders.every((folder) => tree.kindOf(posix.join(folder, place)) !== 'folder'))
    )
      findings.add('MARKETPLACE_SOURCE_MISSING', source, {
        at: place || String(entry.name),
        says: `The source of ${entry.name} is missing.`,
      });
    else if (!isLocal) tree.skipped.set(`${source.path}: ${entry.name}`, 'its source is remote');
    checkLaunches(target, source, entry);
  }
}

/** A marketplace's own files serve the plugins in it. */
function checkPaperwork(target: Target, { rootPath, manifestPath }: Package): void {
  const { tree, findings } = target;
  const has = (names: readonly string[]): boolean =>
    [rootPath, '.'].some((folder) => names.some((name) => tree.kindOf(posix.join(folder, name)) === 'file'));
  const spellings = (name: string): string[] =>
    [name, name.toLowerCase()].flatMap((each) => [each, `${each}.md`, `${each}.txt`]);
  const place = { path: manifestPath, text: '' };
  if (!has(spellings('README'))) findings.add('README_MISSING', place);
  if (!has(['LICENSE', 'LICENCE', 'COPYING'].flatMap(spellings))) findings.add('LICENSE_MISSING', place);
  if (!has([...spellings('SECURITY'), '.github/SECURITY.md'])) findings.add('SECURITY_MD_MISSING', place);
  const { dependencies } = target.config(target.source(posix.join(rootPath, 'package.json'))) ?? {};
  if (Object.keys(Object(dependencies)).length > 0 && !has(LOCKFILES))
    findings.add('DEPENDENCY_LOCKFILE_MISSING', place);
}
