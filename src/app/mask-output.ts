import { redactJson, withheldJson } from '../engine/redact/json.ts';
import { secretFileDiffs } from '../engine/redact/known/diffs.ts';
import { RedactionStream } from '../engine/redact/stream.ts';
import { WITHHELD } from '../model/mask.ts';
import { bestEffort } from './best-effort.ts';
import type { Guard } from './guard.ts';
import { recordEvent } from './recording.ts';

/** More could outlast the time that a harness allows a hook, and then be shown unmasked. */
const MAX_OUTPUT_LENGTH = 16 * 1024 * 1024;

export interface Output {
  readonly harness: string;
  /** The tool that produced it, or `model`. */
  readonly source: string;
  readonly value: unknown;
  /** Set where a replacement reaches the model as an error, which contact details alone are not worth. */
  readonly arrivesAsError?: boolean;
  /** Set where private addresses are masked at every level. */
  readonly masksEverything?: boolean;
}

/** Masks what a tool or the model produced. Clean output comes back as the same value; a failure withholds the text. */
export function maskOutput(guard: Guard, { harness, source, value, masksEverything, arrivesAsError }: Output): unknown {
  // An agent needs private addresses to reach a container, so they are masked only from `strict` up.
  const isStrict = (): boolean => ['strict', 'paranoid'].includes(guard.settings.security_level);
  const redactor = guard.redactor.extended({
    knownValues: secretFileDiffs,
    spares:
      () =>
      ({ kind }) =>
        kind === 'private-ip' && !masksEverything && !isStrict(),
  });
  try {
    const masked = redactJson(redactor, value, MAX_OUTPUT_LENGTH);
    const isOnlyContacts = [...redactor.hits.keys()].every((kind) => kind === 'email' || kind === 'phone');
    if (masked === value || (arrivesAsError && isOnlyContacts)) return value;
    const details = { source: guard.sanitize(source), kinds: Object.fromEntries(redactor.hits) };
    bestEffort('record the masking', () => recordEvent(guard, 'redaction', harness, details));
    return masked;
  } catch {
    return withheldJson(value);
  }
}

/** Masks text that arrives in pieces. After a failure it withholds the rest, and never throws. */
export class OutputStream {
  private stream: RedactionStream | undefined;

  constructor(guard: Guard) {
    this.stream = new RedactionStream(guard.redactor);
  }

  write(piece: string): string {
    return this.released((stream) => stream.write(piece));
  }

  end(): string {
    return this.released((stream) => stream.end());
  }

  private released(release: (stream: RedactionStream) => string): string {
    try {
      return this.stream ? release(this.stream) : '';
    } catch {
      this.stream = undefined;
      return WITHHELD;
    }
  }
}
