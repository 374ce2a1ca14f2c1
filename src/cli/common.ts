import type { Command } from 'commander';
import { harnessNamed } from '../catalog/index.ts';
import type { Harness } from '../harnesses/harness.ts';
import { HARNESSES } from '../harnesses/index.ts';
import type { GuardHome } from '../store/guard-home.ts';
import { SearchIndex } from '../store/search/search-index.ts';
import { warn } from './output.ts';

/** Adds a command with the options that all share, and examples for its help. */
export function addCommand(
  parent: Command,
  usage: string,
  description: string,
  examples: readonly string[],
  isDefault = false,
): Command {
  return parent
    .command(usage, { isDefault })
    .description(description)
    .option('--json', 'print JSON')
    .option('--workspace <folder>', 'the project (default: the current one)')
    .option('--guard-home <folder>', "the guard's own folder (default: ~/.hol-guard)")
    .option('--home <folder>', "the user's home folder")
    .addHelpText('after', `\nExamples:\n${examples.map((example) => `  hol-guard ${example}`).join('\n')}`);
}

export function harnessesNamed(name: string | undefined): Harness[] {
  return name === undefined ? Object.values(HARNESSES) : [HARNESSES[harnessNamed(name)]];
}

const PATIENCE_MS = 2000;

/** The search index, which says so if it keeps the user waiting. */
export function indexOf(home: GuardHome): SearchIndex {
  let hasTold = false;
  return new SearchIndex(home, () => {
    if (hasTold || performance.now() < PATIENCE_MS) return;
    hasTold = true;
    warn('Reading the journal into the index. This is needed only once.');
  });
}
