import type { Manifest, PackageFiles } from '../catalog/entry.ts';
import { AGENTS } from '../catalog/index.ts';
import type { JsonObject } from '../model/json.ts';
import type { SourceFile } from './findings.ts';

type PackageKind = Manifest['kind'] | 'skill';

/** A plugin, a marketplace, a skill or a project's agent settings. */
export interface Package {
  readonly ecosystem: string;
  readonly kind: PackageKind;
  readonly rootPath: string;
  readonly manifestPath: string;
  /** These two are filled in, masked and printable, when the manifest is checked. */
  name?: string;
  version?: string;
}

/** A package, with its manifest read. */
export interface ParsedManifest extends Readonly<Package> {
  readonly source: SourceFile;
  readonly fields: JsonObject;
}

/** A file by which a package is known. */
interface KnownManifest extends Omit<Manifest, 'kind'> {
  readonly ecosystem: string;
  readonly kind: PackageKind;
}

/** Formats that many harnesses share. */
const SHARED_MANIFESTS: readonly KnownManifest[] = [
  { file: '.mcp.json', ecosystem: 'mcp', kind: 'project' },
  { file: 'SKILL.md', ecosystem: 'skill', kind: 'skill' },
];

export const PACKAGE_FILES: readonly PackageFiles[] = AGENTS.flatMap(({ packages }) => packages ?? []);

/** Longest first, so that a `plugin.json` in a vendor's folder is taken for that vendor's. */
const MANIFESTS: readonly KnownManifest[] = [
  ...PACKAGE_FILES.flatMap(({ ecosystem, manifests }) => manifests.map((manifest) => ({ ...manifest, ecosystem }))),
  ...SHARED_MANIFESTS,
].sort((one, other) => other.file.length - one.file.length);

export const ECOSYSTEMS = [...new Set(MANIFESTS.map(({ ecosystem }) => ecosystem))].sort();

/** The package that a file is the manifest of, if any. */
export function packageAt(path: string, readConfig: () => JsonObject | undefined): Package | undefined {
  const folded = `/${path}`.toLowerCase();
  const manifest = MANIFESTS.find((each) => folded.endsWith(`/${each.file.toLowerCase()}`));
  if (!manifest) return undefined;
  const { ecosystem, kind, requiredKey } = manifest;
  if (requiredKey !== undefined && readConfig()?.[requiredKey] === undefined) return undefined;
  const rootPath = path.slice(0, -manifest.file.length).replace(/\/$/, '') || '.';
  return { ecosystem, kind, rootPath, manifestPath: path };
}
