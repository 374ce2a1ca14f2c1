import { findSecrets } from './find.ts';

/** Replaces secrets with `[REDACTED:<kind>:<tag>]`. Equal values get equal tags, and no tag gives its value away. */
export class Redactor {
  /** `key` is asked for only once there is something to mask. */
  constructor(private readonly key: () => Uint8Array) {}

  text(text: string): string {
    let masked = '';
    let copied = 0;
    for (const { start, end, kind } of findSecrets(text)) {
      masked += `${text.slice(copied, start)}[REDACTED:${kind}:${this.tag(text.slice(start, end))}]`;
      copied = end;
    }
    return masked + text.slice(copied);
  }

  /** Eight digits identify the value; four more check them, so that our masks can be told from look-alikes. */
  private tag(value: string): string {
    const identity = this.digest(`value:${value}`).slice(0, 8);
    return identity + this.digest(`check:${identity}`).slice(0, 4);
  }

  private digest(text: string): string {
    return process.getBuiltinModule('node:crypto').createHmac('sha256', this.key()).update(text).digest('hex');
  }
}
