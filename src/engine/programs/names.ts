import type { Value } from '../interpreter/value.ts';
import { hasWildcard, matchesWildcard } from '../paths/glob.ts';
import { baseName } from '../paths/resolve.ts';

const EXTENSIONS = ['.exe', '.com', '.cmd', '.bat'];
/** Programs that are installed under many names: `python3.12`, `mkfs.ext4`. */
const VERSIONED = ['python', 'pypy', 'pip', 'ruby', 'perl', 'php', 'lua', 'node'];
const BY_FILE_SYSTEM = ['mkfs.', 'newfs_'];
/** What a name written as a pattern (`/bin/r?`) is tried against. */
const LIKELY_PATTERN_MATCHES = ['rm', 'dd', 'cat', 'sh', 'bash', 'git', 'curl', 'chmod', 'shred', 'find', 'mkfs'];

/** Scripts that are really another program's front door, by the end of their path. */
const FRONT_DOORS = [
  ['/manage.py', 'django-admin'],
  ['/artisan', 'artisan'],
  ['/bin/console', 'symfony'],
  ['/bin/rails', 'rails'],
  ['/bin/rake', 'rails'],
  ['/hol-guard', 'hol-guard'],
  ['/hol-guard.js', 'hol-guard'],
] as const;

export function frontDoorOf(script: string): string | undefined {
  const path = `/${script.slice(-300).replaceAll('\\', '/')}`;
  if (path.endsWith('/boot.cjs') && path.includes('hol-guard')) return 'hol-guard';
  return FRONT_DOORS.find(([ending]) => path.endsWith(ending))?.[1];
}

/** The table's name for a program: no folder, extension or version, in lower case. */
export function programName(word: Value): string {
  const file = baseName(word.text.slice(-255).replaceAll('\\', '/')).toLowerCase();
  if (word.glob && hasWildcard(file)) return LIKELY_PATTERN_MATCHES.find((name) => matchesWildcard(file, name)) ?? file;
  const hasExtension = EXTENSIONS.includes(file.slice(-4)) || (file.startsWith('kafka-') && file.endsWith('.sh'));
  const name = hasExtension ? file.slice(0, file.lastIndexOf('.')) : file;
  const versioned = VERSIONED.find(
    (plain) => name.startsWith(plain) && '0123456789'.includes(name[plain.length] ?? ' '),
  );
  return (
    versioned ?? BY_FILE_SYSTEM.find((start) => name.startsWith(start))?.slice(0, -1) ?? frontDoorOf(word.text) ?? name
  );
}
