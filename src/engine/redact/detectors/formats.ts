import { AI_FORMATS } from './formats/ai.ts';
import { CLOUD_FORMATS } from './formats/cloud.ts';
import { DEVELOPMENT_FORMATS } from './formats/development.ts';
import { ALNUM, type Format, URL_SAFE } from './formats/format.ts';
import { SERVICE_FORMATS } from './formats/services.ts';
import { WEBHOOK_FORMATS } from './formats/webhooks.ts';

/**
 * Each comes with the source that describes it. Vendors lengthen their keys, so a length is exact only where the prefix
 * is common in other text. Where prefixes overlap, the more particular format comes first.
 */
export const FORMATS: readonly Format[] = [
  ...AI_FORMATS,
  ...CLOUD_FORMATS,
  ...DEVELOPMENT_FORMATS,
  ...SERVICE_FORMATS,
  ...WEBHOOK_FORMATS,
  // https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  { kind: 'jwt', prefixes: ['eyJ'], body: `${ALNUM}{8}${URL_SAFE}{0,1000}\\.eyJ${URL_SAFE}{4,}\\.${URL_SAFE}{8,}` },
];
