import type { Invocation } from '../../interpreter/invocation.ts';
import {
  derivedFrom,
  EMPTY,
  listed,
  literal,
  narrowed,
  pattern,
  texts,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { ANY_DEPTH } from '../../paths/glob.ts';
import { childOf } from '../../paths/resolve.ts';
import type { ProgramTable } from '../declare.ts';
import { decoded } from '../encodings.ts';
import { request } from '../http.ts';
import { type SlashOptions, windowsProgram } from './slash-options.ts';

function copyInto(call: Invocation, source: Value, folder: Value): void {
  call.write(
    call.landing(source, withText(folder, folder.text.replace(/[\\/]\*$/, '')), true),
    call.read(source, true),
    'edit',
  );
}

function robocopy(call: Invocation, options: SlashOptions): void {
  const [source, destination, ...names] = options.operands;
  if (!source || !destination || options.has('l')) return;
  // Names after `/XD` or `/XF` are what to leave out.
  const picked = options.has('xd', 'xf') ? [] : names;
  for (const name of picked.length > 0 ? texts(picked) : ['…']) {
    const content = name === '…' ? call.read(source, true) : call.read(withText(source, childOf(source.text, name)));
    call.write(withText(destination, childOf(destination.text, name)), content, 'edit');
  }
  if (options.has('mir', 'purge')) call.remove(pattern(childOf(destination.text, '*')), true);
  if (options.has('mov', 'move')) call.move(source, destination);
}

function takeown(call: Invocation, options: SlashOptions): void {
  const path = options.value('f');
  if (path) call.changePermissions(path, options.has('r'));
}

function icacls(call: Invocation, options: SlashOptions): void {
  if (!options.has('grant', 'deny', 'remove', 'reset', 'setowner', 'inheritance', 'restore', 'g', 'p', 'd')) return;
  const opensToAll = /everyone:\S*[fmw]/.test(options.words) && !options.has('deny');
  if (opensToAll) call.act('system.world-writable');
  // Dropping inherited rights is how a key file is made private.
  const [path] = options.operands;
  if (path) call.changePermissions(path, options.has('t'), options.has('inheritance') && !opensToAll);
}

function certutil(call: Invocation, options: SlashOptions): void {
  const [first, second] = options.operands;
  if (options.has('addstore') && /root/.test(options.words)) call.act('system.defences', 'a trusted root certificate');
  if (!first) return;
  if (options.has('urlcache', 'verifyctl')) call.output(second, request(call, { urls: [first] }));
  if (options.has('decode', 'decodehex'))
    call.output(second, decoded(call.read(first), options.has('decode') ? 'base64' : 'hex'));
  if (options.has('encode', 'encodehex', 'dump')) call.output(second, derivedFrom(call.read(first)));
}

function bitsadmin(call: Invocation, options: SlashOptions): void {
  const [url, file] = options.operands.slice(-2);
  if (!url || !file || !/^https?:/i.test(url.text)) return;
  if (options.has('upload')) call.send(call.read(file));
  else call.write(file, request(call, { urls: [url] }));
}

function forfiles(call: Invocation, options: SlashOptions): void {
  const folder = options.value('p')?.text ?? '.';
  const name = options.value('m')?.text ?? '*';
  const found = listed(pattern(childOf(folder, options.has('s') ? `${ANY_DEPTH}/${name}` : name)), options.has('d'));
  const command = options.value('c');
  if (command)
    call.runLine(
      withText(
        found,
        command.text.replace(/@(?:file|path|relpath)/gi, () => `"${found.text}"`),
      ),
    );
}

function findText(call: Invocation, options: SlashOptions): void {
  const files = options.has('c') ? options.operands : options.operands.slice(1);
  if (!options.has('m')) call.print(narrowed(call.input(files)));
}

export const WINDOWS_FILE_PROGRAMS: ProgramTable = {
  xcopy: windowsProgram((call, options) => {
    const [source, destination = literal('.')] = options.operands;
    if (source && !options.has('l')) copyInto(call, source, destination);
  }),
  robocopy: windowsProgram(robocopy),
  'icacls cacls': windowsProgram(icacls),
  takeown: windowsProgram(takeown, ['f', 'd']),
  'sdelete sdelete64': windowsProgram(
    (call, options) => {
      for (const path of options.operands) {
        call.write(path, EMPTY);
        call.remove(path, options.has('s', 'r'));
      }
    },
    ['p'],
  ),
  certutil: windowsProgram(certutil),
  bitsadmin: windowsProgram(bitsadmin),
  forfiles: windowsProgram(forfiles, ['p', 'm', 'c', 'd']),
  findstr: windowsProgram(findText),
};
