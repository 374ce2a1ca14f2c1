import { DSH } from '../../catalog/harnesses/dsh.ts';
import type { Package } from '../packages.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';
import { checkDshBundle } from './dsh-bundle.ts';
import { checkMarketplace } from './marketplace.ts';
import { checkPaperwork } from './paperwork.ts';
import { checkPluginManifest } from './plugin-manifest.ts';

export const PLUGIN_JSON_INVALID: ScanRule = {
  id: 'PLUGIN_JSON_INVALID',
  category: 'manifest',
  component: 'manifest',
  severity: 'medium',
  title: 'A manifest or settings file cannot be read',
  remedy: 'Mend its syntax.',
};

export const MARKETPLACE_JSON_INVALID: ScanRule = {
  id: 'MARKETPLACE_JSON_INVALID',
  category: 'marketplace',
  component: 'marketplace',
  severity: 'medium',
  title: 'The marketplace file cannot be read',
  remedy: 'Mend its syntax.',
};

/** Checks the manifest of a plugin or a marketplace, and notes its name and version on the package. */
export function checkPackage(target: ScanTarget, found: Package): void {
  if (found.kind !== 'plugin' && found.kind !== 'marketplace') return;
  const source = target.source(found.manifestPath);
  const fields = target.config(source, found.kind === 'plugin' ? PLUGIN_JSON_INVALID : MARKETPLACE_JSON_INVALID);
  if (!fields) return;
  const { name = fields.id, version } = fields;
  found.name = typeof name === 'string' ? target.findings.safe(name) : undefined;
  found.version = version === undefined ? undefined : target.findings.safe(String(version));

  const manifest = { ...found, source, fields };
  if (found.kind === 'marketplace') {
    checkMarketplace(target, manifest);
    return;
  }
  if (found.ecosystem === DSH.packages?.ecosystem) checkDshBundle(target, manifest);
  else checkPluginManifest(target, manifest);
  checkPaperwork(target, found);
}
