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

function copyInto(invocation: Invocation, source: Value, folder: Value): void {
  invocation.write(
    invocation.landing(source, withText(folder, folder.text.replace(/[\\/]\*$/, '')), true),
    invocation.read(source, true),
    'edit',
  );
}

function robocopy(invocation: Invocation, options: SlashOptions): void {
  const [source, destination, ...names] = options.operands;
  if (!source || !destination || options.has('l')) return;
  // Names after `/XD` or `/XF` are what to leave out.
  const picked = options.has('xd', 'xf') ? [] : names;
  for (const name of picked.length > 0 ? texts(picked) : ['…']) {
    const content =
      name === '…' ? invocation.read(source, true) : invocation.read(withText(source, childOf(source.text, name)));
    invocation.write(withText(destination, childOf(destination.text, name)), content, 'edit');
  }
  if (options.has('mir', 'purge')) invocation.remove(pattern(childOf(destination.text, '*')), true);
  if (options.has('mov', 'move')) invocation.move(source, destination);
}

function takeown(invocation: Invocation, options: SlashOptions): void {
  const path = options.value('f');
  if (path) invocation.changePermissions(path, options.has('r'));
}

function icacls(invocation: Invocation, options: SlashOptions): void {
  if (!options.has('grant', 'deny', 'remove', 'reset', 'setowner', 'inheritance', 'restore', 'g', 'p', 'd')) return;
  const opensToAll = /everyone:\S*[fmw]/.test(options.words) && !options.has('deny');
  if (opensToAll) invocation.act('system.world-writable');
  // Dropping inherited rights is how a key file is made private.
  const [path] = options.operands;
  if (path) invocation.changePermissions(path, options.has('t'), options.has('inheritance') && !opensToAll);
}

function certutil(invocation: Invocation, options: SlashOptions): void {
  const [first, second] = options.operands;
  if (options.has('addstore') && /root/.test(options.words))
    invocation.act('system.defences', 'a trusted root certificate');
  if (!first) return;
  if (options.has('urlcache', 'verifyctl')) invocation.output(second, request(invocation, { urls: [first] }));
  if (options.has('decode', 'decodehex'))
    invocation.output(second, decoded(invocation.read(first), options.has('decode') ? 'base64' : 'hex'));
  if (options.has('encode', 'encodehex', 'dump')) invocation.output(second, derivedFrom(invocation.read(first)));
}

function bitsadmin(invocation: Invocation, options: SlashOptions): void {
  const [url, file] = options.operands.slice(-2);
  if (!url || !file || !/^https?:/i.test(url.text)) return;
  if (options.has('upload')) invocation.send(invocation.read(file));
  else invocation.write(file, request(invocation, { urls: [url] }));
}

function forfiles(invocation: Invocation, options: SlashOptions): void {
  const folder = options.value('p')?.text ?? '.';
  const name = options.value('m')?.text ?? '*';
  const found = listed(pattern(childOf(folder, options.has('s') ? `${ANY_DEPTH}/${name}` : name)), options.has('d'));
  const command = options.value('c');
  if (command)
    invocation.runLine(
      withText(
        found,
        command.text.replace(/@(?:file|path|relpath)/gi, () => `"${found.text}"`),
      ),
    );
}

function findText(invocation: Invocation, options: SlashOptions): void {
  const files = options.has('c') ? options.operands : options.operands.slice(1);
  if (!options.has('m')) invocation.print(narrowed(invocation.input(files)));
}

export const WINDOWS_FILE_PROGRAMS: ProgramTable = {
  xcopy: windowsProgram((invocation, options) => {
    const [source, destination = literal('.')] = options.operands;
    if (source && !options.has('l')) copyInto(invocation, source, destination);
  }),
  robocopy: windowsProgram(robocopy),
  'icacls cacls': windowsProgram(icacls),
  takeown: windowsProgram(takeown, ['f', 'd']),
  'sdelete sdelete64': windowsProgram(
    (invocation, options) => {
      for (const path of options.operands) {
        invocation.write(path, EMPTY);
        invocation.remove(path, options.has('s', 'r'));
      }
    },
    ['p'],
  ),
  certutil: windowsProgram(certutil),
  bitsadmin: windowsProgram(bitsadmin),
  forfiles: windowsProgram(forfiles, ['p', 'm', 'c', 'd']),
  findstr: windowsProgram(findText),
};
