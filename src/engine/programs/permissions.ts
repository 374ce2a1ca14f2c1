import type { Invocation } from '../interpreter/invocation.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

const OCTAL_MODE = /^[0-7]{3,5}$/;
/** Setgid on a shared folder (2775) is ordinary, so only setuid counts. */
const SETUID_BIT = 0o4000;
const WORLD_WRITABLE_BIT = 0o2;
/** `u+s`, `a=rs` or `+s` */
const SETUID_CLAUSE = /^(?:[ugoa]*[ua][ugoa]*)?[+=][rwxXt]*s/;
/** `o+w` or `a=rw` */
const WORLD_WRITABLE_CLAUSE = /^[ugoa]*[oa][ugoa]*[+=][rxXst]*w/;
/** The usual ways to keep a file from others: `600`, `644`, `go-rwx`. */
const TIGHTENING_MODE = /^(?:0?[4-7]00|0?644|(?:go|og)[-=][rwx]*)$/;
/** No real mode is longer, and the clauses' patterns backtrack. */
const MAX_MODE_LENGTH = 100;

/** Reports a mode that is dangerous whichever file gets it. */
export function reportMode(invocation: Invocation, mode: string): void {
  const bits = OCTAL_MODE.test(mode) ? Number.parseInt(mode, 8) : 0;
  const clauses = mode.slice(0, MAX_MODE_LENGTH).split(',');
  const setsUid = (bits & SETUID_BIT) !== 0 || clauses.some((clause) => SETUID_CLAUSE.test(clause));
  const opensToAll = (bits & WORLD_WRITABLE_BIT) !== 0 || clauses.some((clause) => WORLD_WRITABLE_CLAUSE.test(clause));
  if (setsUid) invocation.act('system.setuid');
  if (opensToAll) invocation.act('system.world-writable');
}

const changePermissions: Handler = (invocation, options, operands) => {
  const { name } = invocation;
  const mode = operands[0]?.text ?? '';
  // `chmod -x file` gives its mode as if it were an option.
  const isModeInOptions = options.has('--reference') || (name.startsWith('ch') && options.has('-r -w -x -i -a -s'));
  if (name.endsWith('chmod') && !isModeInOptions) reportMode(invocation, mode);
  const files = isModeInOptions || name === 'setfacl' ? operands : operands.slice(1);
  const change = { recursive: options.has('-R --recursive'), tightens: TIGHTENING_MODE.test(mode) };
  for (const file of files) invocation.changePermissions(file, change);
};

export const PERMISSION_PROGRAMS: ProgramTable = {
  'chmod gchmod chown chgrp chattr chflags setfacl': program(
    { valued: '--reference -m --modify --set --from', abbreviates: '--recursive' },
    changePermissions,
  ),
  setcap: program({ dryRun: '-r -v' }, 'system.setuid'),
};
