import type { Effect } from '../../engine/interpreter/effect.ts';
import { withForwardSlashes } from '../../engine/interpreter/written-paths.ts';
import { baseName, isKnown } from '../../engine/paths/resolve.ts';
import { isSecretFileName } from '../../engine/paths/secret-files.ts';
import { secretsOnLine } from '../../engine/redact/known/secret-lines.ts';
import { linesOf } from '../../formats/lines.ts';
import { attempt } from '../../model/errors.ts';
import { MASK_EXPLANATION, MASK_START } from '../../model/mask.ts';
import { MINUTE_MS } from '../../model/time.ts';
import type { ToolCall } from '../../model/tool-call.ts';
import { textsOf } from '../../model/tool-call.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';
import { pathLines, pathsOnLines } from './path-lines.ts';

// What masking remembers of a session: paths and keyed hashes, and never a value.

const HASH_DIGITS = 16;
/** Of one text. A larger one is a generated file, whose values nobody will ask about. */
const MAX_TEXT_LENGTH = 128 * 1024;
const MAX_VALUES = 500;
const MAX_FILES_RECALLED = 100;
/** A word that a detector may later take for a secret, if it turns up beside a telling name. */
const WORD = /[^\s"'`=,;()<>]{6,200}/g;
const MAY_BE_SECRET = /^(?=.*\d)(?=.*[A-Za-z])[^/]*$/;
/** An edit is reviewed right after its masks have been replaced. */
const RESTORED_FOR_MS = MINUTE_MS;

type PathList = 'read' | 'holding';

export function hashOf({ redactor }: Guard, value: string): string {
  return redactor.digest(`seen:${value}`).slice(0, HASH_DIGITS);
}

export function isStrict({ settings }: Guard): boolean {
  return ['strict', 'paranoid'].includes(settings.security_level);
}

/** Notes the values in a prompt of the user's, which there is no use in hiding from the model. */
export function noteWrittenText(guard: Guard, session: string | undefined, text: string): void {
  noteWritten(guard, session, () => [...detectedIn(guard, text), ...wordsIn(text)]);
}

/** The same for a call, as the model wrote it. */
export function noteWrittenCall(guard: Guard, session: string | undefined, call: ToolCall): void {
  const valuesIn = (text: string): string[] => {
    if (call.kind !== 'write' && call.kind !== 'edit') return [...detectedIn(guard, text), ...wordsIn(text)];
    const lines = isSecretFileName(baseName(withForwardSlashes(call.path)))
      ? text.slice(0, MAX_TEXT_LENGTH).split(/[\r\n]+/)
      : [];
    return [
      ...detectedIn(guard, text),
      ...lines.flatMap((line) => secretsOnLine(line).map(({ start, end }) => line.slice(start, end))),
    ];
  };
  const mayHoldRestoredValues = (): boolean =>
    Date.now() - Number(guard.stores.notes.read('restored', '') ?? 0) < RESTORED_FOR_MS;
  noteWritten(guard, session, () =>
    call.kind === 'edit' && mayHoldRestoredValues() ? [] : textsOf(call).flatMap(valuesIn),
  );
}

/** The next edit to be reviewed holds values that the model did not write. */
export function noteRestored(guard: Guard): void {
  guard.stores.notes.leave('restored', '', String(Date.now()));
}

function noteWritten(guard: Guard, session: string | undefined, find: () => readonly string[]): void {
  if (!session || isStrict(guard)) return;
  bestEffort('note what was written', () => {
    const values = [...new Set(find())].filter((value) => !value.includes(MASK_START)).slice(0, MAX_VALUES);
    if (values.length > 0)
      guard.stores.notes.append('written', session, linesOf(values.map((value) => hashOf(guard, value))));
  });
}

function detectedIn({ redactor }: Guard, text: string): string[] {
  const start = text.slice(0, MAX_TEXT_LENGTH);
  return redactor.spans(start).map((span) => start.slice(span.start, span.end));
}

function wordsIn(text: string): string[] {
  const words = text.slice(0, MAX_TEXT_LENGTH).match(WORD) ?? [];
  return words.filter((word) => MAY_BE_SECRET.test(word)).flatMap((word) => [word, word.replace(/[.!?:]$/, '')]);
}

export function writtenHashes({ stores }: Guard, session: string | undefined): Set<string> {
  return new Set(session ? stores.notes.read('written', session)?.split('\n') : []);
}

/** Notes where a session works and which files it reads, since the events that carry output do not say. */
export function notePlaces(
  guard: Guard,
  session: string | undefined,
  workspace: string,
  effects: readonly Effect[],
): void {
  if (!session) return;
  const { notes } = guard.stores;
  if (notes.read('workspace', session) !== workspace) notes.leave('workspace', session, workspace);
  const read = effects.flatMap((effect) =>
    effect.kind === 'read' && effect.cause.site === 'local' ? effect.target : [],
  );
  const paths = read.filter(({ path, glob }) => !glob && isKnown(path)).map(({ path }) => path);
  notePaths(guard, 'read', session, paths.slice(0, MAX_FILES_RECALLED));
}

export function workspaceOfSession({ stores }: Guard, session: string | undefined): string | undefined {
  return session && attempt(() => stores.notes.read('workspace', session));
}

export function filesReadIn(guard: Guard, session: string | undefined): string[] {
  return notedPaths(guard, 'read', session);
}

export function notePaths({ stores }: Guard, list: PathList, session: string, paths: readonly string[]): void {
  if (paths.length > 0) stores.notes.append(list, session, pathLines(paths));
}

/** The latest first. */
export function notedPaths({ stores }: Guard, list: PathList, session: string | undefined): string[] {
  const lines = session ? (stores.notes.read(list, session)?.split('\n') ?? []) : [];
  return pathsOnLines([...new Set(lines.reverse())].slice(0, MAX_FILES_RECALLED));
}

/** What a mask is, the first time that a session sees one. */
export function explanationFor({ stores: { notes }, options }: Guard, session: string | undefined): string | undefined {
  const explain = (): string | undefined => {
    if (!session) return undefined;
    const explainedIn = notes.read('explained', session);
    if (explainedIn !== undefined && explainedIn !== options.attempt?.id) return undefined;
    notes.leave('explained', session, options.attempt?.id);
    return MASK_EXPLANATION;
  };
  return attempt(explain);
}
