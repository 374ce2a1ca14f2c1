import { Command, CommanderError } from 'commander';
import { version } from '../../../package.json';
import { SCAN_CHOICES } from '../../app/scan/reference.ts';
import { print, printUsageError } from '../output.ts';
import { addLint } from './lint.ts';
import { addScan } from './scan.ts';
import { addVerify } from './verify.ts';

export function buildScanner(): Command {
  const program = new Command('plugin-scanner')
    .description('Checks agent plugins, skills and settings, offline and without running them.')
    .version(version)
    .option('--list-ecosystems', 'list the kinds of package that it knows')
    .exitOverride()
    .configureOutput({ outputError: printUsageError })
    .on('option:list-ecosystems', () => {
      print(...SCAN_CHOICES.ecosystem);
      throw new CommanderError(0, 'listed', '');
    });
  addScan(program, false);
  addLint(program);
  addVerify(program);
  return program;
}
