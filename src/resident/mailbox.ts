import { closeSync, constants, fstatSync, openSync, readdirSync, readFileSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../model/errors.ts';
import { namesIn } from '../system/files.ts';
import { isRunning } from '../system/other-processes.ts';
import type { Call } from './call.ts';
import { parseRequest } from './call.ts';

const REQUEST_FILE = /^(?<pid>[1-9]\d*)\.call$/;
/** The launcher hands over an eighth of this at most. */
const MAX_REQUEST_BYTES = 1024 * 1024;
/** Whatever else lies in the folder must neither block the resident nor lead it elsewhere. */
const OPEN_FLAGS = constants.O_RDWR | constants.O_APPEND | constants.O_NONBLOCK | constants.O_NOFOLLOW;

/** The folder in which each launcher leaves `<pid>.call` and `<pid>.reply`. */
export class Mailbox {
  constructor(private readonly folder: string) {}

  /** Takes every call that has been written in full. Undefined if the folder is gone. */
  collect(): Call[] | undefined {
    return attempt(() => readdirSync(this.folder))?.flatMap((name) => {
      const pid = REQUEST_FILE.exec(name)?.groups?.pid;
      return (pid && this.take(Number(pid))) || [];
    });
  }

  /** Removes what killed launchers have left, since it is not masked. */
  sweep(): void {
    for (const name of namesIn(this.folder)) {
      if (!isRunning(Number.parseInt(name, 10))) rmSync(join(this.folder, name), { recursive: true, force: true });
    }
  }

  private take(pid: number): Call | undefined {
    const paths = [join(this.folder, `${pid}.call`), join(this.folder, `${pid}.reply`)] as const;
    const opened: number[] = [];
    const open = (path: string): number => {
      const file = openSync(path, OPEN_FLAGS);
      opened.push(file);
      const stats = fstatSync(file);
      if (!stats.isFile() || stats.size > MAX_REQUEST_BYTES) throw new Error(`${path} is not a launcher's`);
      return file;
    };
    const call = attempt(() => {
      const progressFile = open(paths[0]);
      const request = parseRequest(readFileSync(progressFile, 'utf8'));
      if (!request) return undefined;
      const replyFile = open(paths[1]);
      for (const path of paths) unlinkSync(path);
      return { pid, request, progressFile, replyFile };
    });
    if (!call) for (const file of opened) closeSync(file);
    return call;
  }
}

export function closeCall({ progressFile, replyFile }: Call): void {
  closeSync(progressFile);
  closeSync(replyFile);
}
