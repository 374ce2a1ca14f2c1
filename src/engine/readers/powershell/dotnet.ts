import { SOME_NAME } from '../../interpreter/environment.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { vetText } from '../../interpreter/running.ts';
import {
  concat,
  ENVIRONMENT,
  HARMLESS_SLICE,
  literal,
  originOf,
  pattern,
  unknown,
  unknownFrom,
  type Value,
  withText,
} from '../../interpreter/value.ts';
import { lazy } from '../../lazy.ts';
import { baseName, childOf, parentOf, UNKNOWN } from '../../paths/resolve.ts';
import { decoded } from '../../programs/encodings.ts';
import { request } from '../../programs/http.ts';
import { wmiDeletion } from '../../programs/windows/management.ts';
import { byEachName, oneOf } from '../../word-lists.ts';
import { combined, type Data, dataOf, isTrue, NOTHING, opaque, textData, textOf } from './data.ts';
import { applyOperator, formatted, replaced } from './operators.ts';
import type { Runner, Session } from './session.ts';

interface MethodCall {
  readonly session: Session;
  readonly runner: Runner;
  readonly invocation: Invocation;
  readonly target: Data;
  readonly args: readonly Data[];
  /** The first two arguments as text. */
  readonly first: Value;
  readonly second: Value;
}

type Method = (method: MethodCall) => Data | undefined;

const isPathProperty = oneOf(
  'fullname path pspath providerpath name value content source line currentuserallhosts currentusercurrenthost allusersallhosts',
);
const isSummaryProperty = oneOf('length count keys statuscode exists hash lastwritetime linenumber extension');

const SPECIAL_FOLDERS = new Map([
  ['userprofile', '~'],
  ['desktop', '~/Desktop'],
  ['mydocuments', '~/Documents'],
  ['personal', '~/Documents'],
  ['applicationdata', '~/AppData/Roaming'],
  ['localapplicationdata', '~/AppData/Local'],
  ['startup', '~/AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup'],
  ['commonstartup', 'C:/ProgramData/Microsoft/Windows/Start Menu/Programs/Startup'],
  ['windows', 'C:/Windows'],
  ['system', 'C:/Windows/System32'],
  ['programfiles', 'C:/Program Files'],
]);

export function joinedPaths(parts: readonly Data[]): Data {
  return combined(parts, (texts) => withText(concat(texts), texts.map(({ text }) => text).reduce(childOf)));
}

function mapText(change: (text: string) => string): Method {
  return ({ target }) => ({ ...target, values: target.values.map((value) => withText(value, change(value.text))) });
}

function acting(act: (method: MethodCall) => void): Method {
  return (method) => {
    act(method);
    return NOTHING;
  };
}

const deleteTarget = acting(({ invocation, target, args }) => {
  if (target.className?.startsWith('win32_')) wmiDeletion(invocation, target.className);
  else for (const path of target.values) invocation.remove(path, isTrue(args[0]));
});

const download: Method = ({ invocation, first }) => dataOf(request(invocation, { urls: [first] }));

/** Static methods are `class::method`, by the last part of the class's name; the others are any object's. */
const METHODS: Readonly<Record<string, Method>> = {
  'file::delete filesystem::deletefile': acting(({ invocation, first }) => invocation.remove(first, false)),
  'directory::delete': acting(({ invocation, first, args }) => invocation.remove(first, isTrue(args[1]))),
  'filesystem::deletedirectory deletefolder': acting(({ invocation, first }) => invocation.remove(first, true)),
  'file::writealltext file::writealllines file::writeallbytes file::create file::createtext file::openwrite streamwriter::new':
    acting(({ invocation, first, args }) => invocation.write(first, args[1] ? textOf(args[1], '\n') : unknown())),
  'file::appendalltext file::appendalllines file::appendtext': acting(({ invocation, first, second }) =>
    invocation.write(first, second, 'append'),
  ),
  'file::readalltext file::readalllines file::readallbytes file::readlines file::openread streamreader::new': ({
    invocation,
    first,
  }) => dataOf(invocation.read(first)),
  'file::copy': acting(({ invocation, first, second }) => invocation.copy(first, second, false)),
  'file::move directory::move': acting(({ invocation, first, second }) => invocation.move(first, second)),
  'directory::getfiles directory::enumeratefiles': ({ first, second }) =>
    dataOf(pattern(childOf(first.text, second.text || '*'))),
  'directory::getcurrentdirectory': ({ session }) => session.get('pwd'),
  'path::combine path::join': ({ args }) => (args.length > 0 ? joinedPaths(args) : undefined),
  'path::gettemppath': ({ invocation }) => textData(`${invocation.machine.temp}/`),
  'path::gettempfilename': ({ invocation }) => textData(childOf(invocation.machine.temp, `tmp${SOME_NAME}.tmp`)),
  'path::getrandomfilename guid::newguid': () => textData(SOME_NAME),
  'path::getfullpath directoryinfo::new fileinfo::new getstring getbytes': ({ args }) => args[0],
  'environment::getfolderpath': ({ invocation, first }) => {
    const folder = SPECIAL_FOLDERS.get(first.text.toLowerCase());
    return folder === undefined ? undefined : textData(folder.replace('~', () => invocation.machine.home));
  },
  'environment::getenvironmentvariable': ({ session, first }) => session.get(`env:${first.text}`),
  'environment::getenvironmentvariables': () => dataOf(ENVIRONMENT),
  'convert::frombase64string': ({ first }) => dataOf(decoded(first, 'base64')),
  'string::join': ({ args: [separator, ...items] }) =>
    dataOf(
      concat(
        items.flatMap(({ values }) => values),
        textOf(separator).text,
      ),
    ),
  'string::format': ({ first, args }) =>
    dataOf(
      formatted(
        first,
        args.slice(1).flatMap(({ values }) => values),
      ),
    ),
  'string::isnullorempty string::isnullorwhitespace file::exists directory::exists contains startswith endswith containskey computehash':
    () => opaque(),
  'scriptblock::create newscriptblock': ({ first }) => ({ values: [first], className: 'scriptblock' }),
  'invoke invokereturnasis': ({ runner, target }) => {
    if (target.block) return runner.block(target.block);
    return target.className === 'scriptblock' ? runner.text(textOf(target)) : undefined;
  },
  invokescript: ({ runner, first }) => runner.text(first),
  'assembly::load': acting(({ invocation, first }) => void vetText(invocation, withText(first, UNKNOWN))),
  'process::start': acting(({ invocation, first, second }) =>
    invocation.shell(concat([first, second], ' '), { dialect: 'cmd' }),
  ),
  'run exec create': ({ invocation, target, first }) => {
    if (/wscript\.shell|win32_process/.test(target.className ?? '')) invocation.shell(first, { dialect: 'cmd' });
    return undefined;
  },
  createshortcut: acting(({ invocation, first }) => invocation.write(first)),
  'tcpclient::new tcplistener::new getstream': ({ session }) => {
    session.hasSocket = true;
    return dataOf(unknownFrom('socket', 'a socket'));
  },
  'downloadstring downloaddata openread getstringasync getbytearrayasync': download,
  downloadfile: acting((method) => method.invocation.write(method.second, textOf(download(method)))),
  uploadfile: ({ invocation, first, args }) =>
    dataOf(request(invocation, { urls: [first], sent: [invocation.read(textOf(args.at(-1)))] })),
  'uploadstring uploaddata uploadvalues postasync': ({ invocation, first, args }) =>
    dataOf(request(invocation, { urls: [first], sent: [textOf(args.at(-1))] })),
  retrieveall: ({ invocation, target }) => {
    if (target.className?.endsWith('passwordvault')) invocation.act('secret.credential-store');
    return undefined;
  },
  'gettype getfield': ({ invocation, first }) => {
    if (/amsi/i.test(first.text)) invocation.act('system.defences', 'the malware scan of scripts');
    return opaque();
  },
  'eventlog::delete': acting(({ invocation }) => invocation.act('system.logs')),
  'reboot shutdown win32shutdown': ({ invocation, target }) => {
    if (target.className === 'win32_operatingsystem') invocation.act('system.shutdown');
    return undefined;
  },
  delete: deleteTarget,
  'foreach where': ({ runner, target, args: [body] }) =>
    body?.block ? opaque(target, runner.block(body.block, target)) : undefined,
  'tostring trimend trimstart': ({ target }) => target,
  trim: mapText((text) => text.trim()),
  'tolower tolowerinvariant': mapText((text) => text.toLowerCase()),
  'toupper toupperinvariant': mapText((text) => text.toUpperCase()),
  replace: ({ target, first, second }) => replaced(target, first.text, second.text),
  split: ({ target, args }) => applyOperator('-split', target, args[0] ?? NOTHING),

  substring: ({ target, second }) =>
    Number(second.text || Number.NaN) <= HARMLESS_SLICE && originOf(textOf(target), 'token') ? opaque() : undefined,
};

const methods = lazy(() => byEachName(METHODS));

export function callMethod(session: Session, runner: Runner, target: Data, name: string, args: readonly Data[]): Data {
  const className = target.className?.slice(target.className.lastIndexOf('.') + 1);
  const method = methods().get(`${className}::${name}`) ?? methods().get(name);
  const result = method?.({
    session,
    runner,
    invocation: session.invocation(),
    target,
    args,
    first: textOf(args[0]),
    second: textOf(args[1]),
  });
  return result ?? { ...opaque(target, ...args), className: target.className };
}

export function readProperty(target: Data, name: string): Data {
  const field = target.fields?.get(name);
  if (field) return field;
  // `[Environment+SpecialFolder]::Desktop` is as good as its name.
  if (target.className?.endsWith('specialfolder')) return textData(name);
  const mapPaths = (change: (path: string) => string): Data => ({
    ...target,
    values: target.values.map((value) => withText(value, change(value.text.replaceAll('\\', '/')))),
  });
  if (name === 'name' && originOf(textOf(target), 'environment')) return opaque();
  if (name === 'name' && !target.className) return mapPaths(baseName);
  if (name === 'parent' || name === 'directoryname' || name === 'directory') return mapPaths(parentOf);
  if (isPathProperty(name)) return target;
  return isSummaryProperty(name) ? dataOf(literal(SOME_NAME)) : { ...opaque(target), className: target.className };
}
