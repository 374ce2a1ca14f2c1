import type { SourceFile } from '../findings.ts';
import type { ScanRule } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const GITHUB_ACTION_UNPINNED: ScanRule = {
  id: 'GITHUB_ACTION_UNPINNED',
  category: 'operational-security',
  component: 'security',
  severity: 'low',
  title: "A third party's action is not pinned",
  remedy: 'Pin it to a commit.',
};

export const GITHUB_ACTIONS_WRITE_ALL: ScanRule = {
  id: 'GITHUB_ACTIONS_WRITE_ALL',
  category: 'operational-security',
  component: 'security',
  severity: 'medium',
  title: 'A workflow may write everything',
  remedy: 'Grant only the permissions that it needs.',
};

export const GITHUB_ACTIONS_UNTRUSTED_CHECKOUT: ScanRule = {
  id: 'GITHUB_ACTIONS_UNTRUSTED_CHECKOUT',
  category: 'operational-security',
  component: 'security',
  severity: 'high',
  title: "A privileged workflow checks out a stranger's code",
  remedy: 'Use the pull_request trigger.',
};

// A workflow is read by its lines, so that a fault in its YAML hides nothing.
const WRITE_ALL = /^[ \t]*permissions:[ \t]*write-all/gm;
const USES_WITHOUT_COMMIT = /^[ \t-]*uses:[ \t]*["']?([\w./-]+)@(?![\da-f]{40})/gm;
const PULL_REQUEST_REF = /^[ \t]*ref:.{0,40}(?:pull_request\.head|github\.head_ref|refs\/pull\/)/m;
const PRIVILEGED_TRIGGER = /^[^#\n]*pull_request_target/m;
/** GitHub's own actions, and those in the repository. */
const TRUSTED_ACTION_PREFIXES = ['actions/', 'github/', '.'];

export function checkWorkflow({ findings }: ScanTarget, source: SourceFile): void {
  const { text } = source;
  for (const { index } of text.matchAll(WRITE_ALL)) findings.add(GITHUB_ACTIONS_WRITE_ALL, source, { at: index });

  for (const { index, 1: action = '' } of text.matchAll(USES_WITHOUT_COMMIT)) {
    if (TRUSTED_ACTION_PREFIXES.some((prefix) => action.startsWith(prefix))) continue;
    findings.add(GITHUB_ACTION_UNPINNED, source, { at: index, description: `${action} is named by a tag or branch.` });
  }

  const checkout = text.search(PULL_REQUEST_REF);
  if (checkout >= 0 && PRIVILEGED_TRIGGER.test(text)) {
    findings.add(GITHUB_ACTIONS_UNTRUSTED_CHECKOUT, source, { at: checkout });
  }
}
