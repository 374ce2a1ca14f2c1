import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UserError } from '../../model/errors.ts';
import { type ReportOptions, ScanReport } from '../../scanner/report.ts';
import { type ProgressListener, scanFolder } from '../../scanner/scan.ts';

/** What every use of the scanner is given. */
export interface ScanRequest extends ReportOptions {
  /** As the caller wrote it. */
  readonly folder: string;
  /** The caller's own folder. */
  readonly cwd: string;
  readonly onProgress?: ProgressListener;
}

export interface ScanOutcome {
  /** Text that is safe to print, or a document to be written as JSON. */
  readonly output: string | object;
  readonly passes: boolean;
}

export function reportOn(request: ScanRequest): ScanReport {
  const { folder, cwd, onProgress } = request;
  const path = resolve(cwd, folder);
  // An empty name is most likely an unset variable, and must not pass for the caller's folder.
  const isFolder = folder !== '' && statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) throw new UserError(`${folder} is not a folder.`);
  return new ScanReport(scanFolder(path, onProgress), request);
}
