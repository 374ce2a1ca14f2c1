import { posix } from 'node:path';
import type { SourceFile } from '../findings.ts';
import { frontMatterOf, pathLinksIn } from '../markdown.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const SKILL_FRONTMATTER_INVALID: ScanRule = {
  id: 'SKILL_FRONTMATTER_INVALID',
  category: 'best-practices',
  component: 'skills',
  severity: 'medium',
  title: "A skill's front matter lacks a name or a description",
  remedy: 'Start the file with both, between --- lines.',
  concernsValidity: true,
};

export const SKILL_ASSET_MISSING: ScanRule = {
  id: 'SKILL_ASSET_MISSING',
  category: 'best-practices',
  component: 'skills',
  severity: 'low',
  title: 'A skill links to a file that it does not ship',
  remedy: 'Add the file, or mend the link.',
  concernsValidity: true,
};

const REQUIRED_FIELDS = ['name', 'description'];
const IN_ASSET_FOLDER = /^(?:\.\/)?(?:scripts|references|assets)\/./;

export function checkSkill({ findings, tree }: ScanTarget, source: SourceFile): void {
  const frontMatter = frontMatterOf(source.text);
  const missing = REQUIRED_FIELDS.filter((field) => !hasField(frontMatter, field));
  if (missing.length > 0) {
    const description = `The front matter has no ${missing.join(' or ')}.`;
    findings.add(SKILL_FRONTMATTER_INVALID, source, { description });
  }

  const folder = posix.dirname(source.path);
  for (const { index, path } of pathLinksIn(source.text)) {
    if (IN_ASSET_FOLDER.test(path) && tree.kindOf(posix.join(folder, path)) === 'missing') {
      findings.add(SKILL_ASSET_MISSING, source, { at: index, description: `${path} is not in the skill.` });
    }
  }
}

/** Harnesses accept front matter that is not strict YAML, so a field is looked for as text. */
function hasField(frontMatter: string, field: string): boolean {
  return new RegExp(String.raw`^["']?${field}["']?:\s*\S`, 'im').test(frontMatter);
}
