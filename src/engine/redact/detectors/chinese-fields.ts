import { matchAt } from '../../cursor.ts';
import { type Meaning, PASSWORD, POSSIBLE_SECRET } from '../field-names.ts';
import type { Detector } from '../span.ts';
import { eachOccurrence } from '../text-search.ts';
import { isSecretValue, looksLikeCode } from './field-values.ts';

const CHINESE_FIELDS: readonly { readonly name: string; readonly kind: Meaning['kind'] }[] = [
  { name: '密码', kind: 'password' },
  { name: '密碼', kind: 'password' },
  { name: '口令', kind: 'password' },
  { name: '密钥', kind: 'secret' },
  { name: '秘钥', kind: 'secret' },
  { name: '令牌', kind: 'secret' },
];

/** A JSON key with one of these characters may name one of the Chinese fields. */
export const CHINESE_FIELD_HINTS = ['密', '令'];

/** Any closing quote, then a colon, `=`, "is" or a space, any opening quote, and as the group ASCII without quotes or commas. */
const CHINESE_VALUE = /["'”」]? {0,3}(?:[:：=]|[是为為][:：]?| ) {0,3}["'“「]?([!#-&(-+\--~]{4,256})/y;

export const chineseFields: Detector = (text, spans) => {
  for (const { name, kind } of CHINESE_FIELDS) {
    eachOccurrence(text, name, (at) => {
      const [afterName, value] = matchAt(text, CHINESE_VALUE, at + name.length) ?? [];
      if (!afterName || !value || looksLikeCode(value)) return;
      if (
        !isSecretValue(
          value,
          kind === 'password' ? PASSWORD : POSSIBLE_SECRET,
          afterName.startsWith(' ') ? 'bare' : 'quoted',
        )
      )
        return;
      const end = at + name.length + afterName.length;
      spans.push({ start: end - value.length, end, kind });
    });
  }
};
