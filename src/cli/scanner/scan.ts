import { type Command, Option } from 'commander';
import type { Gate } from '../../app/scan/gate.ts';
import { SCAN_CHOICES } from '../../app/scan/reference.ts';
import { scan } from '../../app/scan/scan.ts';
import { parseScore } from '../option-values.ts';
import { type FolderOptions, finish, formatOf, requestOf, withFolderOptions } from './folder-command.ts';

const FORMATS = ['text', 'json', 'markdown', 'sarif'] as const;
type ScanOptions = FolderOptions<(typeof FORMATS)[number]> & Gate;

/** In `plugin-scanner` it is the default command. In `hol-guard` its JSON has the fields that callers of that read. */
export function addScan(parent: Command, isGuard: boolean): void {
  const severity = new Option('--fail-on-severity <severity>', 'fail from this severity up (default: high)');
  withFolderOptions(parent.command('scan', { isDefault: !isGuard }), FORMATS)
    .description('check a plugin, skill, marketplace or project without running it')
    .option('--min-score <score>', 'fail below this score', parseScore)
    .addOption(severity.choices(SCAN_CHOICES.failOnSeverity))
    .action((folder: string | undefined, options: ScanOptions) => {
      const asked = formatOf(options);
      const format = isGuard && asked === 'json' ? 'guard-json' : asked;
      finish(scan(requestOf(folder, options), format), options);
    });
}
