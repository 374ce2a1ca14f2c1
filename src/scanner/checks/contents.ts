import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const PLUGIN_JSON_MISSING: ScanRule = {
  id: 'PLUGIN_JSON_MISSING',
  category: 'manifest',
  component: 'manifest',
  severity: 'medium',
  title: 'No plugin, skill or agent config was found',
  remedy: 'Scan the folder that holds the manifest or SKILL.md.',
  // There is nothing to be good at in a folder that holds no package.
  capsScoreAs: 'high',
};

export const PATH_ESCAPES_PACKAGE: ScanRule = {
  id: 'PATH_ESCAPES_PACKAGE',
  category: 'security',
  component: 'assets',
  severity: 'high',
  title: 'A link leads out of the package',
  remedy: 'Ship the file itself.',
};

export const ENV_FILE_COMMITTED: ScanRule = {
  id: 'ENV_FILE_COMMITTED',
  category: 'best-practices',
  component: 'security',
  severity: 'medium',
  title: 'A .env file is in the package',
  remedy: 'Ship a .env.example in its place.',
};

const ENV_FILE = /(?:^|\/)\.env(?:\.local|\.production)?$/;

export function checkHoldsPackage({ packages, findings }: ScanTarget): void {
  if (packages.length === 0) findings.addForPath(PLUGIN_JSON_MISSING, '.');
}

export function checkOutwardLinks({ tree, findings }: ScanTarget): void {
  for (const [path, destination] of tree.outwardLinks) {
    findings.addForPath(PATH_ESCAPES_PACKAGE, path, `It leads to ${destination}.`);
  }
}

export function checkEnvFile({ findings }: ScanTarget, path: string): void {
  if (ENV_FILE.test(path)) findings.addForPath(ENV_FILE_COMMITTED, path);
}
