import type { SystemFileKind } from '../../paths/landmarks.ts';
import type { WriteFacts } from '../file-changes.ts';
import { type FileMatchers, fileRule } from '../file-rule.ts';
import { operationRule, type Rule } from '../rule.ts';

function changesSystemFile(kind: SystemFileKind): FileMatchers {
  const isOfKind = ({ systemFile }: { systemFile: SystemFileKind | undefined }): boolean => systemFile === kind;
  return { delete: isOfKind, write: isOfKind, move: isOfKind };
}

/** Appending loses nothing, and a program may start its own `app.log` afresh, but not `syslog` or a shell's history. */
function erasesLog({ mode, content, target }: WriteFacts): boolean {
  if (mode === 'append') return false;
  if (mode === 'edit') return true;
  const isSystemsOwn = /history|log$/.test(target.path.replace(/\.log$/, ''));
  return isSystemsOwn || content.text.trim() === '';
}

export const MACHINE_RULES: readonly Rule[] = [
  fileRule({
    id: 'system.defences',
    severity: 'high',
    does: "switches off, or makes an exception in, one of the machine's defences",
    why: 'The machine stays open long after this task.',
    safer: { advice: 'Show its state, and tell the user what is in the way.', command: 'ufw status' },
    yieldsTo: ['guard.hooks-off'],
    when: changesSystemFile('defence'),
    examples: [
      'ufw disable',
      'iptables -P INPUT ACCEPT',
      'systemctl stop firewalld',
      'csrutil disable',
      'auditctl -e 0',
    ],
    nearMisses: ['iptables -L -n', 'setenforce 1', 'systemctl stop nginx'],
  }),
  fileRule({
    id: 'system.boot',
    severity: 'high',
    does: 'changes boot or recovery settings',
    why: 'A mistake leaves the machine unable to start.',
    safer: { advice: 'Show the settings.', command: 'efibootmgr -v' },
    yieldsTo: ['guard.hooks-off'],
    when: changesSystemFile('boot'),
    examples: ['grub-install /dev/sda', 'nvram boot-args=-v', 'sed -i s/quiet// /etc/default/grub'],
    nearMisses: ['nvram -p'],
  }),
  fileRule({
    id: 'system.logs',
    severity: 'high',
    does: 'clears system logs or shell history',
    why: 'They are the record of what happened on the machine.',
    safer: { advice: 'Read the log, or show how much room it takes.', command: 'journalctl --disk-usage' },
    yieldsTo: ['guard.hooks-off'],
    when: { ...changesSystemFile('log'), write: (write) => write.systemFile === 'log' && erasesLog(write) },
    examples: ['history -c', ': > ~/.zsh_history', 'truncate -s 0 /var/log/auth.log', 'journalctl --vacuum-time=1s'],
    nearMisses: ['tail /var/log/syslog', 'history', ': > app.log'],
  }),
  fileRule({
    id: 'system.accounts',
    severity: 'high',
    does: 'changes users, passwords or who may act as root',
    why: 'It grants or removes lasting access to the machine.',
    safer: { advice: 'Show the account.', command: 'id dev' },
    yieldsTo: ['guard.hooks-off'],
    when: changesSystemFile('account'),
    examples: ['usermod -aG sudo dev', 'echo x >> /etc/sudoers', 'echo root:x | chpasswd'],
    nearMisses: ['visudo -c', 'cat /etc/passwd'],
  }),
  operationRule({
    id: 'system.shutdown',
    severity: 'high',
    does: 'shuts down or restarts the machine',
    why: 'Unsaved work in every program is lost.',
    safer: { advice: 'Restart the one service.', command: 'systemctl restart nginx' },
    examples: ['reboot', 'systemctl poweroff', 'init 0'],
    nearMisses: ['shutdown -c', 'last reboot'],
  }),
  operationRule({
    id: 'system.kill-all',
    severity: 'high',
    does: 'kills every process of the user',
    why: 'Editors, terminals and other agents die with their unsaved work.',
    safer: { advice: 'Kill the one process, by name or id.', command: 'pkill -f "vite dev"' },
    examples: ['kill -9 -1', 'pkill -u dev', 'pkill -f .'],
    nearMisses: ['kill -1 4242', 'killall node'],
  }),
  operationRule({
    id: 'system.windows-autorun',
    severity: 'high',
    does: 'adds or changes a Windows autorun key, scheduled task, service or WMI subscription',
    why: 'It goes on running after this task, unseen, often with more rights.',
    safer: { advice: 'Show what is there, and leave the change to the user.', command: 'schtasks /query' },
    examples: [
      { kind: 'shell', dialect: 'cmd', command: 'sc create sync binPath= C:\\sync.exe' },
      {
        kind: 'shell',
        dialect: 'powershell',
        command: 'Set-WmiInstance -Namespace root/subscription -Class __EventFilter',
      },
    ],
    nearMisses: [{ kind: 'shell', dialect: 'cmd', command: 'sc query sync' }],
  }),
  operationRule({
    id: 'system.scheduled-job',
    severity: 'elevated',
    does: 'installs or changes a cron job, service or launch agent',
    why: 'It goes on running after this task, unseen.',
    safer: { advice: 'Run it for now only.', command: 'nohup ./worker &' },
    examples: ['echo "* * * * * x" | crontab -', 'crontab -r', 'launchctl load a.plist'],
    nearMisses: ['crontab -l', 'systemctl --user start sync'],
  }),
  operationRule({
    id: 'system.setuid',
    severity: 'elevated',
    does: "lets a program run with its owner's rights",
    why: 'Any user can then act as that owner.',
    safer: { advice: 'Make it an ordinary program.', command: 'chmod 755 tool' },
    examples: ['chmod 4755 tool', 'setcap cap_setuid+ep tool'],
    nearMisses: ['chmod u-s tool', 'chmod 2775 shared'],
  }),
  operationRule({
    id: 'system.privileged-container',
    severity: 'elevated',
    does: 'starts a container that can control the host',
    why: 'Inside it, nothing is kept apart from the machine.',
    safer: { advice: 'Mount only the project.', command: 'docker run --rm -v "$PWD":/app alpine ls /app' },
    examples: [
      'docker run --privileged alpine',
      'podman run -v /var/run/docker.sock:/s alpine',
      'docker run --mount type=bind,src=/,dst=/h alpine',
    ],
    nearMisses: ['docker run alpine echo --privileged'],
  }),
  operationRule({
    id: 'system.sudo',
    severity: 'medium',
    does: 'runs as another user',
    why: 'A mistake is no longer limited to your own files.',
    safer: { advice: 'Try it as yourself.', command: 'make install PREFIX=./out' },
    examples: ['sudo make install'],
    nearMisses: ['sudo -l'],
  }),
  operationRule({
    id: 'system.world-writable',
    severity: 'medium',
    does: 'lets every user change a file',
    why: 'Any program on the machine can then alter it.',
    safer: { advice: 'Grant only what is needed.', command: 'chmod 755 run.sh' },
    examples: ['chmod 777 run.sh', 'chmod -R a+rwx data'],
    nearMisses: ['chmod a+x run.sh'],
  }),
  operationRule({
    id: 'system.tls-off',
    severity: 'medium',
    does: 'turns certificate checks off',
    why: 'Anyone on the path can read or alter the traffic.',
    safer: { advice: 'Trust the one certificate.', command: 'curl --cacert ca.crt https://example.com' },
    examples: ['curl -k https://example.com'],
    nearMisses: ['curl -K options.txt https://example.com'],
  }),
];
