import { hasWildcard } from './glob.ts';

/** Stands for text that cannot be worked out. No real path or argument can hold a NUL. */
export const UNKNOWN = '\0';

export type Platform = 'posix' | 'windows';

/** What is needed to turn a path as written into a canonical one. */
export interface PathContext {
  readonly platform: Platform;
  /** The canonical working folder. */
  readonly folder: string;
  /** Set for PowerShell, cmd and native programs: `\` separates, and a leading one means the current drive. */
  readonly native?: boolean;
  /** Where Git Bash mounts `/tmp`. */
  readonly temp?: string;
}

export interface LinkOptions {
  readLink(path: string): string | undefined;
  /** False where the operation acts on a link itself, as `rm` does. */
  readonly followLast: boolean;
}

const MAX_LINKS_FOLLOWED = 40;
/** Deeper than any system allows; looking for links past it would only cost time. */
const MAX_LINK_DEPTH = 256;
const MAC_ALIASES = ['etc', 'tmp', 'var'];
const SHORT_NAMES: Readonly<Record<string, string>> = {
  'progra~1': 'Program Files',
  'progra~2': 'Program Files (x86)',
  'progra~3': 'ProgramData',
  'docume~1': 'Documents',
  'startm~1': 'Start Menu',
  'micros~1': 'Microsoft',
  'ssh~1': '.ssh',
  'aws~1': '.aws',
  'hol-gu~1': '.hol-guard',
};

/**
 * Returns the canonical form of a path: absolute, with forward slashes, no `.` or `..`, and an upper-case drive letter.
 * A path whose start cannot be worked out begins with UNKNOWN.
 */
export function resolvePath(text: string, context: PathContext, links?: LinkOptions): string {
  let { root, rest } = splitRoot(text, context);
  let resolved: string[] = [];
  const pending = rest.split('/').reverse();
  let linksLeft = MAX_LINKS_FOLLOWED;
  let canLook = links !== undefined && root !== UNKNOWN;

  for (let written = pending.pop(); written !== undefined; written = pending.pop()) {
    const segment = context.platform === 'windows' ? plainWindowsName(written) : written;
    if (segment === '' || segment === '.') continue;
    if (segment === '..') {
      if (!resolved.at(-1)?.includes(UNKNOWN)) resolved.pop();
      continue;
    }
    resolved.push(segment);
    const ownLink = root === '/' && linksLeft > 0 ? processLink(resolved, context) : undefined;
    if (ownLink !== undefined) {
      linksLeft--;
      ({ root, rest } = splitRoot(ownLink, context));
      resolved = [];
      pending.push(...rest.split('/').reverse());
      continue;
    }
    canLook &&= !segment.includes(UNKNOWN) && !hasWildcard(segment) && resolved.length < MAX_LINK_DEPTH;
    if (!canLook || linksLeft === 0 || (pending.length === 0 && !links?.followLast)) continue;

    const link = links?.readLink(joinRoot(root, resolved));
    if (link === undefined) continue;
    linksLeft--;
    ({ root, rest } = splitRoot(link, { ...context, folder: joinRoot(root, resolved.slice(0, -1)) }));
    resolved = [];
    pending.push(...rest.split('/').reverse());
  }
  const isMacAlias = root === '/' && resolved[0] === 'private' && MAC_ALIASES.includes(resolved[1] ?? '');
  return joinRoot(root, isMacAlias ? resolved.slice(1) : resolved);
}

/** Where a link to a process's own folders leads for the command. The disk would answer for the guard's process. */
function processLink(segments: readonly string[], { folder }: PathContext): string | undefined {
  const [proc, owner, name] = segments;
  if (segments.length !== 3 || proc !== 'proc' || (owner !== 'self' && owner !== 'thread-self')) return undefined;
  if (name === 'root') return '/';
  return name === 'cwd' ? folder : undefined;
}

export function platformOf(absolutePath: string): Platform {
  return absolutePath[1] === ':' || absolutePath.startsWith('\\\\') ? 'windows' : 'posix';
}

/** Canonical form of a path that the operating system or a harness reported. */
export function canonical(absolutePath: string): string {
  return resolvePath(absolutePath, { platform: platformOf(absolutePath), folder: UNKNOWN });
}

export function isKnown(text: string): boolean {
  return !text.includes(UNKNOWN);
}

export function isRoot(path: string): boolean {
  return path === '/' || (path.length === 3 && path.endsWith(':/'));
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function parentOf(path: string): string {
  const upToSlash = path.slice(0, path.lastIndexOf('/') + 1);
  return isRoot(upToSlash) ? upToSlash : upToSlash.slice(0, -1) || path;
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

function joinRoot(root: string, segments: readonly string[]): string {
  return segments.length === 0 ? root : childOf(root, segments.join('/'));
}

function splitRoot(written: string, context: PathContext): { root: string; rest: string } {
  const isWindows = context.platform === 'windows';
  const slashed = isWindows || context.native ? written.replaceAll('\\', '/') : written;
  const text = isWindows ? windowsSpelling(slashed, context) : slashed;

  if (text.startsWith(UNKNOWN)) return { root: UNKNOWN, rest: text.replace(/^[^/]*/, '') };
  if (isWindows && /^[a-z]:/i.test(text)) return { root: `${text.charAt(0).toUpperCase()}:/`, rest: text.slice(2) };
  const share = isWindows ? /^\/\/[^/]+\/[^/]+/.exec(text)?.[0] : undefined;
  if (share) return { root: share, rest: text.slice(share.length) };
  if (text.startsWith('/')) return { root: '/', rest: text };

  const base = splitRoot(context.folder, { platform: context.platform, folder: UNKNOWN });
  return { root: base.root, rest: `${base.rest}/${text}` };
}

/** Rewrites the many ways to name a Windows drive to `C:/…`. */
function windowsSpelling(slashed: string, { native, folder, temp }: PathContext): string {
  const text = slashed
    .replace(/^\/\/[?.]\/unc\//i, '//')
    .replace(/^\/\/\.\/(?=[a-z]:$|physicaldrive)/i, '/dev/disk/')
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, '')
    .replace(/^\/\/(?:localhost|127\.0\.0\.1|\.)\/([a-z])\$(?=\/|$)/i, '$1:')
    .replace(/^\/\/wsl(?:\$|\.localhost)\/[^/]+\/?/i, '/');
  if (text !== slashed) return text;

  if (native) {
    const drive = /^[A-Z]:/.exec(folder)?.[0] ?? '';
    if (/^\/(?!\/)/.test(text) || text === '//') return drive + text;
    // `C:name` is relative to that drive's current folder.
    const isOnCurrentDrive = drive !== '' && text.slice(0, 2).toUpperCase() === drive && text.length > 2;
    return isOnCurrentDrive && text[2] !== '/' ? text.slice(2) : text;
  }
  if (temp && /^\/tmp(?:\/|$)/.test(text)) return temp + text.slice('/tmp'.length);
  return text.replace(/^(?:\/mnt|\/cygdrive)?\/([a-z])(?=\/|$)/i, '$1:');
}

/** Windows ignores trailing dots and spaces, and `name:stream` opens `name`. */
function plainWindowsName(segment: string): string {
  if (segment === '.' || segment === '..') return segment;
  const stream = segment.indexOf(':');
  let end = stream < 0 ? segment.length : stream;
  while (segment[end - 1] === '.' || segment[end - 1] === ' ') end--;
  const name = segment.slice(0, end);
  return name.includes('~') ? (SHORT_NAMES[name.toLowerCase()] ?? name) : name;
}
