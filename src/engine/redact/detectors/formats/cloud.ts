import { ALNUM, BASE64, type Companion, type Format, HEX, URL_SAFE } from './format.ts';

/** As in the CSV file in which AWS hands out both. */
const AWS_SECRET_KEY: Companion = {
  kind: 'aws-secret-key',
  pattern: /[ \t,;:|"']{1,8}([A-Za-z0-9+/]{40})(?![\w+/=])/y,
};

/** Keys to clouds, hosts, databases and stores of secrets. */
export const CLOUD_FORMATS: readonly Format[] = [
  // https://github.com/mongodb/kingfisher/blob/05c396a/crates/kingfisher-rules/data/rules/google.yml
  { kind: 'google-oauth-token', prefixes: ['ya29.'], body: '[\\w.-]{29,}[\\w-]' },
  // https://github.com/mongodb/kingfisher/blob/05c396a/crates/kingfisher-rules/data/rules/google.yml
  { kind: 'google-client-secret', prefixes: ['GOCSPX-'], body: `${URL_SAFE}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/tencent.yml
  { kind: 'tencent-secret-id', prefixes: ['AKID'], body: `${ALNUM}{32}` },
  // https://github.com/mongodb/kingfisher/blob/1e07d53/crates/kingfisher-rules/data/rules/volcengine.yml
  { kind: 'volcengine-access-key', prefixes: ['AKLT'], body: `${URL_SAFE}{38,}` },
  // https://github.com/trufflesecurity/trufflehog/blob/06a5d3f/pkg/detectors/netlify/v2/netlify_v2.go
  { kind: 'netlify-token', prefixes: ['nfp_'], body: '\\w{36,}' },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/supabase.yml
  { kind: 'supabase-token', prefixes: ['sbp_', 'sb_secret_'], body: `${URL_SAFE}{30,}` },
  // https://github.com/secretlint/secretlint/blob/a11a6bc/packages/%40secretlint/secretlint-rule-hashicorp-vault/src/index.ts
  { kind: 'vault-token', prefixes: ['hvs.', 'hvb.', 'hvr.'], body: `${URL_SAFE}{24,}` },
  // https://github.com/secretlint/secretlint/tree/7abbfc5/packages/%40secretlint/secretlint-rule-preset-canary/test/snapshots/secretlint-rule-doppler
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/doppler.yml
  {
    kind: 'doppler-token',
    prefixes: ['dp.pt.', 'dp.st.', 'dp.sa.', 'dp.ct.', 'dp.said.', 'dp.scim.', 'dp.audit.'],
    body: `(?:[\\w-]{1,35}\\.)?${ALNUM}{40,}`,
  },
  // https://github.com/mongodb/kingfisher/blob/f2a45c9/crates/kingfisher-rules/data/rules/tailscale.yml
  { kind: 'tailscale-key', prefixes: ['tskey-'], body: `[a-z]{2,20}-\\w{6,40}-\\w{16,}` },
  // https://github.com/mongodb/kingfisher/blob/05c396a/crates/kingfisher-rules/data/rules/google.yml
  { kind: 'google-oauth-token', prefixes: ['1//0'], body: `${URL_SAFE}{80,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/azuredevops.yml
  { kind: 'azure-key', lead: `${ALNUM}{52}`, prefixes: ['JQQJ'], body: `\\d\\d${ALNUM}{26,}={0,2}` },
  // https://www.npmjs.com/package/@secretlint/secretlint-rule-preset-recommend/v/13.1.0
  { kind: 'cloudflare-token', prefixes: ['cfk_', 'cfut_', 'cfat_'], body: `${ALNUM}{48,}` },
  // https://www.npmjs.com/package/@secretlint/secretlint-rule-preset-recommend/v/13.1.0
  {
    kind: 'vercel-token',
    prefixes: ['vcp_', 'vci_', 'vca_', 'vcr_', 'vck_'],
    body: `(?=[A-Za-z]{0,60}\\d)${ALNUM}{20,}`,
  },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/render.yml
  { kind: 'render-key', prefixes: ['rnd_'], body: `(?=[A-Za-z]{0,60}\\d)${ALNUM}{28,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/0049b04/config/gitleaks.toml
  {
    kind: 'aws-access-key',
    prefixes: ['AKIA', 'ASIA', 'ABIA', 'ACCA'],
    body: '[A-Z0-9]{16}',
    companion: AWS_SECRET_KEY,
  },
  { kind: 'aws-bedrock-key', prefixes: ['ABSK'], body: `${BASE64}{100,}` },
  { kind: 'google-api-key', prefixes: ['AIza'], body: `${URL_SAFE}{35,}` },
  { kind: 'alibaba-access-key', prefixes: ['LTAI'], body: `${ALNUM}{12,24}` },
  { kind: 'digitalocean-token', prefixes: ['dop_v1_', 'doo_v1_', 'dor_v1_'], body: `${HEX}{64,}` },
  { kind: 'heroku-key', prefixes: ['HRKU-'], body: `${URL_SAFE}{36,}` },
  { kind: 'fly-token', prefixes: ['fm2_', 'fm1a_', 'fm1r_', 'fo1_'], body: '[\\w+/=-]{40,}' },
  { kind: 'planetscale-token', prefixes: ['pscale_'], body: '(?:tkn|pw|oauth)_[\\w=.-]{31,}[\\w=-]' },
  { kind: 'databricks-token', prefixes: ['dapi'], body: '[0-9a-fA-F]{32,}' },
  { kind: '1password-token', prefixes: ['ops_eyJ'], body: '[\\w+/=-]{100,}' },
  { kind: 'age-key', prefixes: ['AGE-SECRET-KEY-1'], body: '[A-Z0-9]{58,}' },
  { kind: 'pulumi-token', prefixes: ['pul-'], body: `${HEX}{40,}` },
  { kind: 'aws-bedrock-key', prefixes: ['bedrock-api-key-'], body: `${BASE64}{28,}` },
  { kind: 'azure-client-secret', lead: '[\\w~.]{3}', prefixes: ['7Q~', '8Q~', '9Q~'], body: '[\\w~.-]{30,}[\\w~-]' },
  { kind: 'cloudflare-token', prefixes: ['v1.0-'], body: `${HEX}{24}-${HEX}{146,}` },
  { kind: 'terraform-token', lead: `${ALNUM}{14}`, prefixes: ['.atlasv1.'], body: '[\\w=-]{60,}' },
  { kind: 'openshift-token', prefixes: ['sha256~'], body: `${URL_SAFE}{43,}` },
  { kind: 'scalingo-token', prefixes: ['tk-us-'], body: `${URL_SAFE}{48,}` },
  { kind: 'clickhouse-key', prefixes: ['4b1d'], body: `(?!${HEX}{38})${ALNUM}{38}` },
  { kind: 'yandex-key', prefixes: ['AQVN'], body: `${URL_SAFE}{35,38}(?![+/=])` },
  { kind: 'yandex-token', prefixes: ['t1.'], body: `${URL_SAFE}{40,400}={0,2}\\.${URL_SAFE}{86,}={0,2}` },
  { kind: 'defined-networking-token', prefixes: ['dnkey-'], body: '[\\w=-]{79,}' },
  { kind: '1password-secret-key', prefixes: ['A3-'], body: '[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}' },
  { kind: 'settlemint-token', prefixes: ['sm_pat_', 'sm_aat_', 'sm_sat_'], body: `${ALNUM}{16,}` },
  { kind: 'prefect-key', prefixes: ['pnu_'], body: `${ALNUM}{36,}` },
];
