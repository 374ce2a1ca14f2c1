import { matchAt } from '../../cursor.ts';
import { POSSIBLE_SECRET } from '../field-names.ts';
import type { KeywordReader } from '../keyword-search.ts';
import { lineBefore } from '../text-search.ts';
import { addPasswordAt } from './logins.ts';
import { addSecret } from './values.ts';

/** `://user:password`, before `@host`. A password may hold a slash, but then it does not start like a port. */
const URL_PASSWORD =
  /:\/\/[^\s/:"'<>[]{0,64}:(?:([^\s/"'<>]{1,256})|(?!\d{1,5}\/|[${%:*/])([^\s"'<>@,]{1,64}))(?=@[\w[])/y;
/** A token in the place of the user, as git hosts take it. */
const URL_TOKEN = /:\/\/([\w-]{20,256})(?::(?:x-oauth-basic)?)?@\w/y;

export const urlLogins: KeywordReader = {
  keywords: () => ['://'],
  read(text, index, spans) {
    addPasswordAt(text, URL_PASSWORD, index, spans);
    const token = matchAt(text, URL_TOKEN, index)?.[1];
    if (token) addSecret({ start: index + '://'.length, text: token }, POSSIBLE_SECRET, 'data', spans);
    return undefined;
  },
};

const GO_ADDRESS = /@(?:tcp|unix)\(/y;
/** It ends in the password, as its group. */
const GO_LOGIN = /(?:^|[\s"'`=(])[\w.-]{1,64}:([^\s"'`]{1,128})$/;
const ORACLE_LOGIN = /(?:oracle:(?:thin|oci):|sqlplus (?:-\w+ )?)\w{1,64}\/([^\s@"']{1,128})(?=@)/y;

/** Logins that are no URLs: `user:password@tcp(host)` for Go's MySQL driver, and Oracle's `user/password@host`. */
export const dataSourceNames: KeywordReader = {
  keywords: () => ['@tcp(', '@unix(', 'oracle:', 'sqlplus '],
  read(text, index, spans) {
    addPasswordAt(text, ORACLE_LOGIN, index, spans);
    const password = matchAt(text, GO_ADDRESS, index) && GO_LOGIN.exec(lineBefore(text, index, 200))?.[1];
    if (password) addPasswordAt(text, /(\S{1,128}?)(?=@(?:tcp|unix)\()/y, index - password.length, spans);
    return undefined;
  },
};

/** A parameter whose name tells nothing outside a URL, with its value as the group. */
const PARAMETER =
  /(?:[?&;](?:key|sig|signature|code|hmac|jwt|appid)|-signature|;jsessionid)=([\w%+/.~=-]{15,2048}[\w=+/-])/iy;

export const signedUrls: KeywordReader = {
  keywords: () => [
    '-signature=',
    ';sig=',
    ';jsessionid=',
    ...['key', 'sig', 'code', 'hmac', 'jwt', 'appid'].flatMap((name) => [`?${name}`, `&${name}`]),
  ],
  read(text, index, spans) {
    const [parameter, value] = matchAt(text, PARAMETER, index) ?? [];
    if (!parameter || !value) return undefined;
    return addSecret({ start: index + parameter.length - value.length, text: value }, POSSIBLE_SECRET, 'data', spans);
  },
};
