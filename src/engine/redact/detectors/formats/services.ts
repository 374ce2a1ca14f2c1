import { ALNUM, type Format, HEX, URL_SAFE, UUID } from './format.ts';

/** Keys to payments, mail, chat and other services that a product calls. */
export const SERVICE_FORMATS: readonly Format[] = [
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/square.yml
  { kind: 'square-token', prefixes: ['sq0atp-', 'sq0csp-'], body: `${URL_SAFE}{22,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/figma.yml
  { kind: 'figma-token', prefixes: ['figd_'], body: `${URL_SAFE}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/4416290/crates/kingfisher-rules/data/rules/resend.yml
  { kind: 'resend-key', prefixes: ['re_'], body: `(?=\\w{0,32}\\d)${ALNUM}{8}_${ALNUM}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/hubspot.yml
  { kind: 'hubspot-token', prefixes: ['pat-'], body: `[a-z0-9]{2,3}-${UUID}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/mapbox.yml
  { kind: 'mapbox-token', prefixes: ['sk.eyJ', 'tk.eyJ'], body: `${URL_SAFE}{29,1000}\\.${URL_SAFE}{20,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/dropbox.yml
  { kind: 'dropbox-token', prefixes: ['sl.'], body: '[\\w=-]{130,}' },
  // https://tgchannel.space/en/faq/poluchit-api-token-bota
  { kind: 'telegram-token', lead: '(?:bot)?\\d{5,16}', prefixes: [':AA'], body: `${URL_SAFE}{33,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/0049b04/config/gitleaks.toml
  {
    kind: 'slack-token',
    prefixes: ['xoxb-', 'xoxp-', 'xoxa-', 'xoxr-', 'xoxs-', 'xoxo-', 'xoxe-', 'xoxe.xoxb-', 'xoxe.xoxp-', 'xapp-'],
    body: '\\d[A-Za-z0-9-]{16,}',
  },
  {
    kind: 'stripe-key',
    prefixes: ['sk_live_', 'sk_test_', 'sk_prod_', 'rk_live_', 'rk_test_', 'rk_prod_'],
    body: `${ALNUM}{20,}`,
  },
  { kind: 'sendgrid-key', prefixes: ['SG.'], body: `${URL_SAFE}{20,24}\\.${URL_SAFE}{39,}` },
  { kind: 'brevo-key', prefixes: ['xkeysib-'], body: `${HEX}{64}-${ALNUM}{16,}` },
  { kind: 'shopify-token', prefixes: ['shpat_', 'shpss_', 'shpca_', 'shppa_'], body: `${ALNUM}{32,}` },
  { kind: 'notion-token', prefixes: ['ntn_'], body: `${ALNUM}{40,}` },
  // It starts with the bot's id in base64. These are the ids of 19 digits.
  // https://github.com/secretlint/secretlint/tree/cd8be06/packages/%40secretlint/secretlint-rule-preset-canary/test/snapshots/secretlint-rule-discord
  {
    kind: 'discord-token',
    prefixes: ['MTA', 'MTE', 'MTI', 'MTM', 'MTQ', 'MTU', 'MTY'],
    body: `${ALNUM}{20,25}\\.${URL_SAFE}{6,7}\\.${URL_SAFE}{27,}`,
  },
  { kind: 'facebook-token', prefixes: ['EAAC', 'EAAM'], body: `${ALNUM}{100,}(?![+/=])` },
  { kind: 'twitter-token', prefixes: ['AAAAAAAAAAAAAAAAAAAAA'], body: `${ALNUM}{0,100}%[A-Za-z0-9%]{40,}` },
  { kind: 'square-token', prefixes: ['EAAA'], body: `${URL_SAFE}{60}(?![\\w+/=-])` },
  { kind: 'adobe-secret', prefixes: ['p8e-'], body: `${URL_SAFE}{32,}` },
  { kind: 'airtable-token', prefixes: ['pat'], body: `${ALNUM}{14}\\.${HEX}{64,}` },
  {
    kind: 'authress-key',
    prefixes: ['sc_', 'ext_', 'scauth_', 'authress_'],
    body: `${ALNUM}{5,30}\\.${ALNUM}{4,6}\\.acc[_-][A-Za-z0-9-]{10,32}\\.[\\w+/=-]{30,}`,
  },
  { kind: 'duffel-token', prefixes: ['duffel_live_', 'duffel_test_'], body: '[\\w=-]{43,}' },
  { kind: 'easypost-key', prefixes: ['EZAK', 'EZTK'], body: `${ALNUM}{54,}` },
  { kind: 'flutterwave-key', prefixes: ['FLWSECK_TEST-'], body: `${ALNUM}{12,}` },
  { kind: 'frameio-token', prefixes: ['fio-u-'], body: '[\\w=-]{64,}' },
  { kind: 'intra42-secret', prefixes: ['s-s4t2ud-', 's-s4t2af-'], body: `${HEX}{64,}` },
  { kind: 'mailchimp-key', lead: `${HEX}{32}`, prefixes: ['-us'], body: '\\d{1,2}' },
  { kind: 'maxmind-key', lead: `${ALNUM}{6}_${ALNUM}{29}`, prefixes: ['_mmk'], body: '' },
  { kind: 'plaid-token', prefixes: ['access-sandbox-', 'access-development-', 'access-production-'], body: UUID },
  { kind: 'shippo-token', prefixes: ['shippo_live_', 'shippo_test_'], body: '[0-9a-fA-F]{40,}' },
  { kind: 'typeform-token', prefixes: ['tfp_'], body: '[\\w.=-]{58,}[\\w=-]' },
];
