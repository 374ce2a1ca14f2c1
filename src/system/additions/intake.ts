import type { Addition } from '../../engine/additions/addition.ts';
import type { History } from '../../engine/interpreter/effect.ts';
import { gitFoldersOf } from '../../engine/paths/git-layout.ts';
import { isIgnored } from '../../engine/paths/ignore-rules.ts';
import type { Machine } from '../../engine/paths/machine.ts';
import { childOf, isKnown } from '../../engine/paths/resolve.ts';
import type { Repository } from '../loss/repository.ts';

const ENCRYPTING_FILTER = /crypt|sops|secret|strongbox/;

/** What git does with a file that the call stages. */
export class Intake {
  constructor(
    private readonly repository: Repository,
    private readonly changes: readonly History[],
    private readonly machine: Machine,
  ) {}

  takesAsItIs({ path, addedBy }: Addition): boolean {
    return !addedBy?.every((step) => this.isIgnoredAt(step, path)) && !this.isEncrypted(path);
  }

  private isIgnoredAt(step: History, path: string): boolean {
    const earlier = this.changes.slice(0, this.changes.indexOf(step));
    const textOf = (file: string): string => this.textAfter(earlier, file);
    return isIgnored(this.repository.top, path, this.generalFiles().map(textOf).join('\n'), textOf);
  }

  /** The files of ignore rules that lie outside the working tree. */
  private generalFiles(): string[] {
    const { top, git, disk } = this.repository;
    const { home } = this.machine;
    const folder = disk.kindOf(top) === 'folder' ? top : home;
    const configured = git.run(folder, ['config', '--path', 'core.excludesFile'])?.output.trim();
    return [configured || `${home}/.config/git/ignore`, childOf(gitFoldersOf(top, disk).common, 'info/exclude')];
  }

  /** Text that cannot be worked out is taken to leave the rules as they are. */
  private textAfter(changes: readonly History[], path: string): string {
    let text = this.repository.disk.readText(path) ?? '';
    for (const { event } of changes) {
      if (!('target' in event) || event.target.path !== path) continue;
      if (event.kind === 'delete' || event.kind === 'move') text = '';
      if (event.kind !== 'write') continue;
      const replaces = event.mode === 'replace' && isKnown(event.content.text);
      text = replaces ? event.content.text : `${text}\n${event.content.text}`;
    }
    return text;
  }

  private isEncrypted(path: string): boolean {
    const { repository } = this;
    const { top, git } = repository;
    const filters = (git.filterKeys(top) ?? []).map((key) => key.slice('filter.'.length, key.lastIndexOf('.')));
    const encrypting = filters.filter((name) => ENCRYPTING_FILTER.test(name));
    if (encrypting.length === 0) return false;
    const attribute = git.run(top, ['check-attr', 'filter', '--', repository.relative(path)])?.output ?? '';
    return encrypting.some((name) => attribute.endsWith(`: filter: ${name}\n`));
  }
}
