import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

/** The faults that can strike at any moment. Each throws if it has found nothing to strike. */
export function faultsOf(hooks, random) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const runs = join(hooks.guardHome, 'run');
  const runFolder = () => join(runs, readdirSync(runs)[0]);
  const generation = () => readFileSync(join(runFolder(), 'current'), 'utf8').split('\n')[0];
  const inMailbox = (name) => join(runFolder(), generation(), name);
  const launcher = () => pick([...hooks.running]);
  const junk = () => Buffer.from(Array.from({ length: 200 }, () => pick([0, 10, 48, 104, 255])));

  /** Only a process that is seen to be this run's resident is ever signalled. */
  const resident = () => {
    const pid = Number.parseInt(generation(), 10);
    if (!readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(runs)) throw new Error('no resident');
    return pid;
  };
  const stopResident = async (milliseconds) => {
    const pid = resident();
    process.kill(pid, 'SIGSTOP');
    await delay(milliseconds);
    if (readdirSync('/proc').includes(String(pid))) process.kill(pid, 'SIGCONT');
  };

  return {
    'kill the resident': () => process.kill(resident(), 'SIGKILL'),
    'end the resident': () => process.kill(resident(), 'SIGTERM'),
    'stop the resident briefly': () => stopResident(random() * 600),
    'stop the resident until about when launchers give up': () => stopResident(900 + random() * 500),
    'kill a launcher': () => launcher().kill('SIGKILL'),
    async 'stop a launcher'() {
      const stopped = launcher();
      stopped.kill('SIGSTOP');
      await delay(random() * 1200);
      stopped.kill('SIGCONT');
    },
    'send stray signals'() {
      for (let count = 0; count < 20; count++) launcher().kill('SIGURG');
      process.kill(resident(), 'SIGURG');
    },
    'leave stale files for the next launchers'() {
      for (let ahead = 3; ahead < 30; ahead++) {
        const [extension, content] = pick([
          ['call', junk()],
          ['call', 'silent 0\n'],
          ['reply', '\n{}\n'],
        ]);
        writeFileSync(inMailbox(`${launcher().pid + ahead}.${extension}`), content, { flag: 'wx' });
      }
    },
    'leave a FIFO, a folder and a link'() {
      const pid = launcher().pid + 100;
      mkdirSync(inMailbox(`${pid}.call`));
      symlinkSync('/dev/zero', inMailbox(`${pid + 1}.call`));
      execFileSync('mkfifo', [inMailbox(`${pid + 2}.call`), inMailbox(`${pid + 3}.reply`)], { stdio: 'ignore' });
    },
    'damage the pointer': () =>
      (pick([true, false]) ? appendFileSync : writeFileSync)(join(runFolder(), 'current'), junk()),
  };
}
