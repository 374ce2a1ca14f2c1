import { type Command, Option } from 'commander';
import { SCAN_CHOICES } from '../../app/scan/reference.ts';
import { diagnose, verify } from '../../app/scan/verify.ts';
import { type FolderOptions, finish, formatOf, requestOf, withFolderOptions } from './folder-command.ts';

interface DoctorOptions extends FolderOptions<'json'> {
  readonly component: string;
}

export function addVerify(program: Command): void {
  withFolderOptions(program.command('verify'), ['text', 'json'])
    .description('check that the package is valid and has no high finding')
    .action((folder: string | undefined, options: FolderOptions<'text' | 'json'>) => {
      finish(verify(requestOf(folder, options), formatOf(options)), options);
    });

  withFolderOptions(program.command('doctor'), ['json'])
    .description("print verify's cases as JSON, and exit 0")
    .addOption(new Option('--component <name>', 'only this part').choices(SCAN_CHOICES.component).default('all'))
    .action((folder: string | undefined, options: DoctorOptions) => {
      finish(diagnose(requestOf(folder, options), options.component), options);
    });
}
