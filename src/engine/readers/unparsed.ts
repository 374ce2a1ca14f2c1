import type { Invocation } from '../interpreter/invocation.ts';
import { oneOf } from '../word-lists.ts';

const isDestructiveProgram = oneOf(`
  rm shred dd mkfs wipefs fdisk parted sgdisk blkdiscard truncate shutdown reboot halt poweroff userdel dropdb
  rd rmdir del erase format diskpart vssadmin bcdedit remove-item format-volume clear-disk stop-computer`);
/** The same in Ruby, Perl and PHP. */
const DESTRUCTIVE_FUNCTION = /\b(?:rmtree|remove_tree|rm_rf?|remove_dir|remove_entry|unlink)\b/;

/** Programs that are destructive only with certain arguments: git's reset, clean and push, and `find -delete`. */
const DESTRUCTIVE_PHRASE = /\bgit\s+(?:reset\s+--hard|clean\s+-\w*f|push\s+(?:-f|--force))|\s-delete\b/;

/** Names of destructive programs that are everyday words in code, unless an option or a drive follows. */
const ORDINARY_WORDS = /\b(?:del|format|erase|truncate|shutdown|halt|dd|rd)\b(?! +(?:[-/]|[a-z]:|[io]f=))/gi;

/** Like `readUnparsed`, for a programming language. */
export function readUnparsedCode(invocation: Invocation, code: string, problem: string): void {
  readUnparsed(invocation, code.replace(ORDINARY_WORDS, ''), problem);
}

/** Judges text that did not parse: it asks only if that text names a destructive program. */
export function readUnparsed(invocation: Invocation, rest: string, problem: string): void {
  const names = rest.toLowerCase().split(/[^\w.-]+/);
  const program = names.find((name) => isDestructiveProgram(name.replace(/^mkfs\..*/, 'mkfs')));
  const named = program ?? (DESTRUCTIVE_PHRASE.exec(rest) ?? DESTRUCTIVE_FUNCTION.exec(rest))?.[0].trim();
  if (named) invocation.act('run.unparsed', `${problem}, and the rest names "${named}"`);
}
