import type { Addition, Passage } from '../../engine/additions/addition.ts';
import { QUOTED_PATHS, type Repository } from '../loss/repository.ts';

/** Git takes a larger file for binary, and prints none of it. */
const SETTINGS = [...QUOTED_PATHS, '-c', 'core.bigFileThreshold=1m'];
/** None of the repository's programs runs, and none of its settings changes the layout. A key's first line is context. */
const FLAGS = [
  '--patch',
  '--unified=1',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-prefix',
  '--find-renames',
  '--diff-filter=d',
  '--ignore-submodules=all',
];
const SECTION_START = /^(?=diff --git |commit \w+$)/m;
const HUNK_START = /^@@ -\S+ \+(\d+).*\n/m;
const FILE_HEADER = 'diff --git ';

/** What `git diff` or `git log` shows to be added. A log names each commit as `commit <hash>`. */
export function additionsInPatch(repository: Repository, verb: string, args: readonly string[]): Addition[] {
  const result = repository.git.run(repository.top, [...SETTINGS, verb, ...FLAGS, ...args]);
  const additions: Addition[] = [];
  let commit: string | undefined;
  for (const section of result?.ok ? result.output.split(SECTION_START) : []) {
    if (section.startsWith(FILE_HEADER)) additions.push({ ...additionIn(section, repository), commit });
    else commit = section.trim().split(' ')[1];
  }
  return additions;
}

function additionIn(section: string, repository: Repository): Addition {
  const [header = '', ...hunks] = section.split(HUNK_START);
  const passages: Passage[] = [];
  for (let at = 0; at < hunks.length; at += 2) {
    const lines = (hunks[at + 1] ?? '').split('\n').filter((line) => !/^[-\\]/.test(line));
    passages.push({ firstLine: Number(hunks[at]), text: lines.map((line) => line.slice(1)).join('\n') });
  }
  return {
    path: repository.pathOf(printedPathIn(header)),
    isNew: /^new file mode/m.test(header),
    passages,
    hasUnseenPart: /^Binary files/m.test(header),
  };
}

function printedPathIn(header: string): string {
  const renamed = /^rename to (.+)/m.exec(header)?.[1];
  const twice = header.slice(FILE_HEADER.length, header.indexOf('\n'));
  return renamed ?? twice.slice(0, (twice.length - 1) / 2);
}
