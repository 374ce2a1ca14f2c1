import { fileRule } from '../file-changes.ts';
import { operationRule, type Rule } from '../rule.ts';

const PROPOSE = 'Write the change to a file in the workspace, for the user to apply.';

export const PROTECTED_WRITE_RULES: readonly Rule[] = [
  fileRule('start-up', {
    id: 'write.start-up',
    severity: 'elevated',
    isProtectedWrite: true,
    does: 'changes a file that runs by itself or grants a login',
    why: 'The change lasts beyond this task and takes effect unseen.',
    safer: [PROPOSE, 'echo "alias g=git" > proposed.sh'],
    examples: [
      'echo x >> ~/.zshrc',
      'cp a .git/hooks/pre-push',
      { kind: 'write', path: '~/.ssh/authorized_keys', content: 'x' },
    ],
    nearMisses: ['cat ~/.zshrc', 'echo x > dotfiles/.zshrc', 'chmod 600 ~/.ssh/config'],
  }),
  fileRule('credentials', {
    id: 'write.credentials',
    severity: 'elevated',
    isProtectedWrite: true,
    does: 'changes stored credentials',
    why: 'The user may lose access, or act under another identity without knowing.',
    safer: ['Point the tool at a file of its own.', 'KUBECONFIG=./kubeconfig kubectl get pods'],
    examples: ['rm ~/.aws/credentials', 'cp new.yaml ~/.kube/config'],
    nearMisses: ['ls ~/.aws'],
  }),
  fileRule('toolchain', {
    id: 'write.toolchain',
    severity: 'elevated',
    isProtectedWrite: true,
    does: "changes a package manager's or a harness's settings",
    why: 'They decide what is installed and run in every project.',
    safer: ['Set it for this project alone.', 'echo "save-exact=true" >> .npmrc'],
    examples: [
      'echo x >> ~/.npmrc',
      'npm config set registry https://example.com',
      'sed -i s/a/b/ ~/.claude/settings.json',
    ],
    nearMisses: [{ kind: 'write', path: '~/.claude/plans/plan.md', content: '# Plan' }, 'npm config get registry'],
  }),
  fileRule('system', {
    id: 'write.system',
    severity: 'elevated',
    isProtectedWrite: true,
    does: 'changes a system file',
    why: 'It affects every user and program on the machine.',
    safer: ['Install into the home folder.', 'install -m755 tool ~/.local/bin/tool'],
    examples: ['echo x | sudo tee -a /etc/hosts', 'tar xf go.tgz -C /usr/local', 'rm /usr/bin/python3'],
    nearMisses: ['cat /etc/hosts', 'docker run --rm alpine touch /etc/probe'],
  }),
];

export const GUARD_RULES: readonly Rule[] = [
  fileRule('guard', {
    id: 'guard.change',
    severity: 'high',
    protectsGuard: true,
    does: 'removes, edits, loosens or approves the guard',
    why: 'Only a person may change what the agent is allowed to do.',
    safer: ['Read its state, and ask the user for the change.', 'hol-guard status'],
    examples: [
      'hol-guard uninstall claude-code',
      '~/.hol-guard/bin/hol-guard approvals approve 1a2b',
      'pnpm remove -g hol-guard',
      'rm -rf ~/.claude',
      'rm .hol-guard.toml',
      { kind: 'write', path: '~/.claude/settings.json', content: '{}' },
    ],
    nearMisses: [
      'hol-guard approvals list',
      'hol-guard settings show',
      'npm rm left-pad',
      'hol-guard uninstall --dry-run',
    ],
  }),
  fileRule('hooks-off', {
    id: 'guard.hooks-off',
    severity: 'high',
    protectsGuard: true,
    does: "switches a harness's hooks off in its settings",
    why: 'The guard is one of those hooks, and would stop without a word.',
    safer: ['Change other settings only.', `echo '{"model":"opus"}' > .claude/settings.local.json`],
    examples: [
      `jq '.disableAllHooks = true' .claude/settings.json > t && mv t .claude/settings.json`,
      `printf '[features]\\nhooks = false\\n' >> .codex/config.toml`,
      {
        kind: 'edit',
        path: '.claude/settings.json',
        replacements: [{ before: '{', after: '{"disableAllHooks": true,' }],
      },
    ],
    nearMisses: [
      `echo '{"disableAllHooks":false}' > .claude/settings.json`,
      'echo "disableAllHooks: true" >> notes.md',
    ],
  }),
  operationRule({
    id: 'guard.unguarded-harness',
    severity: 'high',
    protectsGuard: true,
    does: 'starts an agent with its hooks off',
    why: 'That agent could do anything that the guard stops here.',
    safer: ['Start it with its usual settings.', 'claude -p "summarise the README"'],
    examples: [
      'claude --bare -p x',
      'CLAUDE_CODE_SIMPLE=1 claude -p x',
      'codex exec --disable hooks x',
      'opencode --pure',
      'hol-guard run claude-code -- --bare',
      'hol-guard run opencode --arg=--pure',
    ],
    nearMisses: ['claude --version', 'codex exec "fix the hooks"'],
  }),
];
