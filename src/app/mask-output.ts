import { redactJson, withheldJson } from '../engine/redact/json.ts';
import { isPersonalKind } from '../engine/redact/kinds.ts';
import { isDevelopmentValue } from '../engine/redact/known/development-values.ts';
import { secretFileDiffs } from '../engine/redact/known/diffs.ts';
import type { Found } from '../engine/redact/redactor.ts';
import { RedactionStream } from '../engine/redact/stream.ts';
import { attempt } from '../model/errors.ts';
import { lazy } from '../model/lazy.ts';
import { WITHHELD } from '../model/mask.ts';
import { bestEffort } from './best-effort.ts';
import type { Guard } from './guard.ts';
import { learnHoldingFiles, noteHoldingFiles } from './masks/holding-files.ts';
import { PersonalDataLot } from './masks/personal-data.ts';
import { heldByRepository } from './masks/repository-holdings.ts';
import { hashOf, isStrict, workspaceOfSession, writtenHashes } from './masks/session-notes.ts';
import { recordEvent } from './recording.ts';

/** More could outlast the time that a harness allows a hook, and then be shown unmasked. */
const MAX_OUTPUT_LENGTH = 16 * 1024 * 1024;
/** So many of an output's masks are traced to their files. */
const MAX_TRACED = 200;

export interface Output {
  readonly harness: string;
  /** The tool that produced it, or `model`. */
  readonly source: string;
  readonly value: unknown;
  readonly session?: string;
  /** The folder that the harness works in, where it says. */
  readonly cwd?: string;
  /** Set where a replacement reaches the model as an error, which contact details alone are not worth. */
  readonly arrivesAsError?: boolean;
  /** Set where nothing is spared, at any level. */
  readonly masksEverything?: boolean;
}

/** Masks what a tool or the model produced. Clean output comes back as the same value; a failure withholds the text. */
export function maskOutput(guard: Guard, output: Output): unknown {
  const { harness, source, value, session, cwd = guard.caller.cwd, masksEverything, arrivesAsError } = output;
  const workspace = workspaceOfSession(guard, session) ?? cwd;
  for (const folder of [workspace, cwd]) guard.knownSecrets.lookIn(folder);
  const lot = new PersonalDataLot();
  const found: Found[] = [];
  // An output is masked string by string, and the note is the same for them all.
  const written = lazy(() => attempt(() => writtenHashes(guard, session)) ?? new Set<string>());
  const redactor = guard.redactor.extended({
    knownValues: secretFileDiffs,
    spares: (all) => (masksEverything || isStrict(guard) ? () => false : noUseHiding(guard, all, written(), workspace)),
    onMask(each, mask) {
      lot.add(each, mask);
      if (found.length < MAX_TRACED) found.push(each);
    },
  });
  try {
    attempt(() => learnHoldingFiles(guard, session));
    const masked = redactJson(redactor, value, MAX_OUTPUT_LENGTH);
    if (masked === value || (arrivesAsError && [...redactor.hits.keys()].every(isContact))) return value;
    lot.save(guard);
    attempt(() => noteHoldingFiles(guard, session, found));
    const details = { source: guard.sanitize(source), kinds: Object.fromEntries(redactor.hits) };
    bestEffort('record the masking', () => recordEvent(guard, 'redaction', harness, details));
    return masked;
  } catch {
    return withheldJson(value);
  }
}

function isContact(kind: string): boolean {
  return kind === 'email' || kind === 'phone';
}

/** Below `strict`, only what the model must not learn is masked. */
function noUseHiding(
  guard: Guard,
  found: readonly Found[],
  written: ReadonlySet<string>,
  workspace: string,
): (each: Found) => boolean {
  // An agent needs private addresses to reach a container.
  const isHarmless = ({ kind, value }: Found): boolean =>
    kind === 'private-ip' ||
    (!isPersonalKind(kind) && isDevelopmentValue(value)) ||
    (written.size > 0 && written.has(hashOf(guard, value)));
  const contacts = found.filter((each) => isContact(each.kind) && !isHarmless(each)).map(({ value }) => value);
  const held = attempt(() => heldByRepository(guard, workspace, contacts));
  return (each) => (isContact(each.kind) && held?.has(each.value)) || isHarmless(each);
}

/** Masks text that arrives in pieces. After a failure it withholds the rest, and never throws. */
export class OutputStream {
  private stream: RedactionStream | undefined;
  private readonly lot = new PersonalDataLot();

  constructor(private readonly guard: Guard) {
    this.stream = new RedactionStream(guard.redactor.extended({ onMask: this.lot.add }));
  }

  write(piece: string): string {
    return this.released((stream) => stream.write(piece));
  }

  end(): string {
    const rest = this.released((stream) => stream.end());
    this.lot.save(this.guard);
    return rest;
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
