import { join } from 'node:path';
import { RunFolder } from '../system/run-folder.ts';
import { Resident } from './resident.ts';

// The script of the resident, which answers the launcher's calls in place of a new Node. Its argument is its run folder.

// Without a listener, this signal would open Node's debugger to any program of the user's.
process.on('SIGUSR1', () => {});

const [runFolder = ''] = process.argv.slice(2);
const resident = new Resident(new RunFolder(runFolder), join(__dirname, 'resident-worker.cjs'));
process.on('SIGURG', () => resident.collect());
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => resident.end());
