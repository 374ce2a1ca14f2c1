import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { PersonalDataStore } from '../model/stores.ts';
import { DAY_MS, HOUR_MS } from '../model/time.ts';
import { makePrivateFolder, namesIn, PRIVATE_FILE, readIfPresent } from '../system/files.ts';

/** One file for each hour, with a lot on each line, so that expiring is removing a file. */
export class PersonalDataFiles implements PersonalDataStore {
  constructor(private readonly folder: string) {}

  add(lot: Buffer): void {
    makePrivateFolder(this.folder);
    this.removeOld();
    appendFileSync(join(this.folder, String(hourOf(Date.now()))), `\n${lot.toString('base64')}\n`, {
      mode: PRIVATE_FILE,
    });
  }

  lots(): Buffer[] {
    const hours = namesIn(this.folder).filter(isKept).sort();
    const lines = hours.flatMap((hour) => readIfPresent(join(this.folder, hour))?.split('\n') ?? []);
    return lines
      .filter(Boolean)
      .map((line) => Buffer.from(line, 'base64'))
      .reverse();
  }

  removeOld(): void {
    for (const hour of namesIn(this.folder)) if (!isKept(hour)) rmSync(join(this.folder, hour), { force: true });
  }
}

function hourOf(time: number): number {
  return Math.floor(time / HOUR_MS);
}

function isKept(hour: string): boolean {
  return Number(hour) > hourOf(Date.now() - DAY_MS);
}
