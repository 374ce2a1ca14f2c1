import type { Invocation } from '../interpreter/invocation.ts';
import type { Options } from '../interpreter/options.ts';
import type { Value } from '../interpreter/value.ts';
import { type Handler, type ProgramTable, program } from './declare.ts';

const OCTAL_MODE = /^[+=]?[0-7]{1,6}$/;
/** `chmod -x file` and `chattr -i file` give the mode as if it were an option. */
const REMOVING_MODE = /^-[rwxXst][rwxXstugoa,+=-]*$|^-[0-7]+$/;
const REMOVING_ATTRIBUTES = /^-[aAcCdDeFijmPsStTux]+$/;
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
  const bits = OCTAL_MODE.test(mode) ? Number.parseInt(mode.replace('=', ''), 8) : 0;
  const clauses = mode.slice(0, MAX_MODE_LENGTH).split(',');
  const setsUid = (bits & SETUID_BIT) !== 0 || clauses.some((clause) => SETUID_CLAUSE.test(clause));
  const opensToAll = (bits & WORLD_WRITABLE_BIT) !== 0 || clauses.some((clause) => WORLD_WRITABLE_CLAUSE.test(clause));
  if (setsUid) invocation.act('system.setuid');
  if (opensToAll) invocation.act('system.world-writable');
}

function change(invocation: Invocation, options: Options, files: readonly Value[], mode = ''): void {
  const how = { recursive: options.has('-R --recursive'), tightens: TIGHTENING_MODE.test(mode) };
  for (const file of files) invocation.changePermissions(file, how);
}

const changeMode: Handler = (invocation, options, operands) => {
  const asOption = invocation.args.find(({ text }) => REMOVING_MODE.test(text));
  const isElsewhere = asOption !== undefined || options.has('--reference -N -E');
  const mode = (isElsewhere ? asOption : operands[0])?.text ?? '';
  reportMode(invocation, mode);
  change(invocation, options, isElsewhere ? operands : operands.slice(1), mode);
};

/** The first operand is the new owner, group, flags or context. */
const changeOwner: Handler = (invocation, options, operands) =>
  change(invocation, options, options.has('--reference') ? operands : operands.slice(1));

const changeAttributes: Handler = (invocation, options, operands) => {
  const removes = invocation.args.some(({ text }) => REMOVING_ATTRIBUTES.test(text));
  change(invocation, options, removes ? operands : operands.slice(1));
};

const SHARED_FLAGS = `-c --changes -f --silent --quiet -v --verbose --preserve-root -R --recursive -h --dereference -H -L
  -P`;

export const PERMISSION_PROGRAMS: ProgramTable = {
  'chmod gchmod': program(
    { valued: '--reference', flags: `${SHARED_FLAGS} -N -E -r -w -x -X -s -t`, abbreviates: '' },
    changeMode,
  ),
  'chown gchown chgrp chflags': program(
    { valued: '--reference --from', flags: `${SHARED_FLAGS} -n -x`, abbreviates: '' },
    changeOwner,
  ),
  chattr: program({ valued: '-v -p', flags: '-R -V -f -a -i' }, changeAttributes),
  'setfacl chcon': program(
    {
      valued: '-m --modify -M --modify-file -x --remove -X --remove-file --set --set-file -t --type -u --reference',
      flags: '-R --recursive -b --remove-all -k --remove-default -d --default -n --mask -L -P -v --test',
      dryRun: '--test',
    },
    (invocation, options, files) => change(invocation, options, files),
  ),
  setcap: program({ dryRun: '-r -v' }, 'system.setuid'),
};
