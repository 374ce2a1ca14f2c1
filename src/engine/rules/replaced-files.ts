import type { History, Step } from '../interpreter/effect.ts';
import type { Disk } from '../interpreter/files.ts';
import { inOrder } from '../interpreter/history.ts';
import { Options } from '../interpreter/options.ts';
import { texts, type Value } from '../interpreter/value.ts';
import { baseName, isKnown } from '../paths/resolve.ts';
import { oneOf } from '../word-lists.ts';
import type { WriteFacts } from './file-changes.ts';

const copiesOrMoves = oneOf('cp gcp mv gmv');
const testsFiles = oneOf('test [ [[ test-path');
/** A blank line, a comment, or a setting with no value. */
const HOLDS_NOTHING = /^(?:#.*|[\w .-]*=\s*(?:""|'')?)?$/;

/** True when the call takes care not to lose what the file holds: it checks first, keeps a copy, or rewrites it. */
export function sparesOldContent({ target, content, cause, earlier }: WriteFacts): boolean {
  if (neverOverwrites(cause.step)) return true;
  const comesFromFile = ({ origins }: Value): boolean => origins.some(({ name }) => name === target.path);
  const spares = ({ event, cause: { step } }: History): boolean => {
    if (event.kind === 'run') return checksFor(baseName(target.path), step);
    // A redirect empties the file before the command reads it, so only an earlier read counts.
    if (event.kind === 'read') return event.target.path === target.path && comesFromFile(content);
    return event.kind === 'write' && event.target.path !== target.path && comesFromFile(event.content);
  };
  return inOrder(earlier).some(spares);
}

/** True when each line that holds something is also in the new text, which may be that of a copied template. */
export function keepsEveryLine({ target, content }: WriteFacts, disk: Disk): boolean {
  const old = disk.readText(target.path);
  if (old === undefined) return false;
  const sources = isKnown(content.text) ? [] : content.origins.filter(({ kind }) => kind === 'file');
  const kept = new Set([content.text, ...sources.map(({ name }) => disk.readText(name) ?? '')].flatMap(linesOf));
  return linesOf(old).every((line) => HOLDS_NOTHING.test(line) || kept.has(line));
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.trim());
}

function neverOverwrites(step: Step | undefined): boolean {
  if (!step || !copiesOrMoves(step.program)) return false;
  const options = new Options(step.args);
  const makesBackup = options.has('-b --backup');
  const lastChoice = options.last('-n --no-clobber -f --force');
  return (
    makesBackup || lastChoice === '-n' || lastChoice === '--no-clobber' || options.value('--update')?.text === 'none'
  );
}

/** `[ -f .env ] || cp .env.example .env` */
function checksFor(name: string, step: Step | undefined): boolean {
  if (!step || !testsFiles(step.program.toLowerCase())) return false;
  return texts(step.args).some((text) => baseName(text) === name);
}
