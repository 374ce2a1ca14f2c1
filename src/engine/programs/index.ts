import type { Analysis, Context } from '../interpreter/analysis.ts';
import { Invocation, type Program } from '../interpreter/invocation.ts';
import { runFile, vetText } from '../interpreter/running.ts';
import { derivedFrom, unknown, type Value, withoutOrigins } from '../interpreter/value.ts';
import { isVital } from '../paths/landmarks.ts';
import { isProtected, placeOf } from '../paths/places.ts';
import { baseName, isKnown } from '../paths/resolve.ts';
import { programName } from './names.ts';
import { programNamed } from './tables.ts';

/** Reports what one program does, whichever shell started it. */
export function runProgram(analysis: Analysis, outer: Context, [word, ...args]: readonly Value[]): void {
  if (!word) return;
  analysis.step(outer.depth);
  analysis.spend(args.length * 8);
  const name = programName(word);
  const call = new Invocation(analysis, outer, name, args).asStep(name, args);

  const isPath = word.text.includes('/') || word.text.includes('\\');
  const known = programNamed(name) ?? (isPath ? linkedProgram(call, word) : undefined);
  if (word.origins.length > 0) vetText(call, word);
  // Only cmd looks for a bare name in the working folder.
  if (isPath || (outer.dialect === 'cmd' && word.text.includes('.'))) runFile(call, word);
  if (known) known(call);
  else if (!isKnown(name)) runUnknownProgram(call);
  // A program that we do not know may well print what it is fed.
  if (!call.hasPrinted) call.print(known ? unknown() : derivedFrom(withoutOrigins(call.stdin, 'token', 'listing')));
}

function linkedProgram(call: Invocation, word: Value): Program | undefined {
  const [target] = call.targets(word);
  return target && programNamed(baseName(target.path));
}

/** With the name unknown, the arguments are all there is to go by. */
function runUnknownProgram(call: Invocation): void {
  const isRecursiveDelete = call.args.some(({ text }) =>
    /^-(?:[rR]f|f[rR])v?$|^--no-preserve-root$|^-delete$|^-Recurse$/.test(text),
  );
  const paths = call.args.filter(({ text }) => /^[/.\\]|^[a-z]:/i.test(text)).flatMap((word) => call.targets(word));
  const namesProtectedPlace = paths.some(
    (path) => isProtected(placeOf(path, call.machine)) || isVital(path, call.machine),
  );
  call.act(isRecursiveDelete || namesProtectedPlace ? 'run.unknown-destructive' : 'run.unknown');
}
