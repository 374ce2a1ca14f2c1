import { posix } from 'node:path';
import type { Package } from '../packages.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const README_MISSING: ScanRule = {
  id: 'README_MISSING',
  category: 'best-practices',
  component: 'security',
  severity: 'low',
  title: 'There is no README',
  remedy: 'Say what the plugin does.',
};

export const LICENSE_MISSING: ScanRule = {
  id: 'LICENSE_MISSING',
  category: 'security',
  component: 'security',
  severity: 'low',
  title: 'There is no licence',
  remedy: 'Add a LICENSE file.',
  barredBy: 'public-marketplace',
};

export const SECURITY_MD_MISSING: ScanRule = {
  id: 'SECURITY_MD_MISSING',
  category: 'security',
  component: 'security',
  severity: 'info',
  title: 'There is no SECURITY.md',
  remedy: 'Say how to report a vulnerability.',
  barredBy: 'public-marketplace',
};

export const DEPENDENCY_LOCKFILE_MISSING: ScanRule = {
  id: 'DEPENDENCY_LOCKFILE_MISSING',
  category: 'operational-security',
  component: 'security',
  severity: 'low',
  title: 'Dependencies have no lockfile',
  remedy: 'Commit one.',
};

const EXPECTED_DOCUMENTS = [
  { rule: README_MISSING, paths: spellingsOf('README') },
  { rule: LICENSE_MISSING, paths: ['LICENSE', 'LICENCE', 'COPYING'].flatMap(spellingsOf) },
  { rule: SECURITY_MD_MISSING, paths: [...spellingsOf('SECURITY'), '.github/SECURITY.md'] },
];
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock', 'bun.lockb'];

function spellingsOf(name: string): string[] {
  return [name, name.toLowerCase()].flatMap((each) => [each, `${each}.md`, `${each}.txt`]);
}

export function checkPaperwork(target: ScanTarget, { rootPath, manifestPath }: Package): void {
  const { tree, findings } = target;
  // A marketplace's own files serve the plugins in it.
  const hasAnyOf = (paths: readonly string[]): boolean =>
    paths.some((path) => tree.kindOf(posix.join(rootPath, path)) === 'file' || tree.kindOf(path) === 'file');
  for (const { rule, paths } of EXPECTED_DOCUMENTS) {
    if (!hasAnyOf(paths)) findings.addForPath(rule, manifestPath);
  }

  const packageJson = target.config(target.source(posix.join(rootPath, 'package.json')));
  const hasDependencies = Object.keys(packageJson?.dependencies ?? {}).length > 0;
  if (hasDependencies && !hasAnyOf(LOCKFILES)) findings.addForPath(DEPENDENCY_LOCKFILE_MISSING, manifestPath);
}
