import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/engine/interpreter/limits.ts';
import { UNKNOWN } from '../../../src/engine/paths/resolve.ts';
import { foldersAfter } from '../../../src/engine/readers/read-call.ts';
import { staticContext } from '../../../src/engine/verdict.ts';
import { UNIX, WINDOWS } from '../../helpers/judge.ts';

// With no disk to look at, only the home, the workspace and folders that the command makes are sure to exist.
function after(dialect, command) {
  const { cwd, home } = dialect === 'bash' ? UNIX : WINDOWS;
  return new Set(foldersAfter({ kind: 'shell', dialect, command }, staticContext(cwd, home)));
}

describe('bash', () => {
  test.each([
    ['ls', ['/home/dev/app']],
    ['cd ..', ['/home/dev']],
    ['cd /srv/web', ['/srv/web', '/home/dev/app']],
    ['cd /srv/web || exit', ['/srv/web']],
    ['set -e; cd /srv/web', ['/srv/web']],
    ['mkdir out && cd out', ['/home/dev/app/out', '/home/dev/app']],
    ['if test -e a; then cd ~; else cd /; fi', ['/home/dev', '/']],
    ['(cd ~); cd / | cat; bash -c "cd /"', ['/home/dev/app']],
    ['pushd ~; popd', ['/home/dev/app']],
    ['trap "cd /" EXIT', ['/home/dev/app']],
    ['cd ~; cat <<END\ntext with no end', ['/home/dev']],
    ['eval "$(some-tool)"', [UNKNOWN]],
    ['cd ~; echo "never closed', ['/home/dev', UNKNOWN]],
  ])('%j', (command, folders) => expect(after('bash', command)).toEqual(new Set(folders)));

  test('past a limit, the folder is unknown', () => {
    expect(after('bash', `cd ~; ${'true;'.repeat(LIMITS.steps)}`)).toEqual(new Set([UNKNOWN]));
  });
});

describe('PowerShell', () => {
  test.each([
    ['Get-ChildItem', ['C:/Users/dev/app']],
    ['Set-Location ..', ['C:/Users/dev']],
    ['cd D:\\web', ['D:/web', 'C:/Users/dev/app']],
    ['cd D:\\web -ErrorAction Stop', ['D:/web']],
    ['if ($a) { cd ~ } else { cd C:\\ }', ['C:/Users/dev', 'C:/']],
    ['Push-Location ~; Pop-Location', ['C:/Users/dev/app']],
    ['pwsh -Command "cd ~"', ['C:/Users/dev/app']],
    ['Invoke-Expression $text', [UNKNOWN]],
    ['cd ~; echo "never closed', ['C:/Users/dev', UNKNOWN]],
  ])('%j', (command, folders) => expect(after('powershell', command)).toEqual(new Set(folders)));
});

describe('cmd', () => {
  test.each([
    ['cd ..', ['C:/Users/dev']],
    ['cd /d D:\\web', ['D:/web', 'C:/Users/dev/app']],
  ])('%j', (command, folders) => expect(after('cmd', command)).toEqual(new Set(folders)));
});
