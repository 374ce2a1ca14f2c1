import { ALPHANUMERIC, BASE64, CAPITALS, DIGITS, randomText, SMALL_LETTERS } from './fake-keys.ts';

/** Makers of random text of a given length, one for each alphabet. Every call gives different text. */
function randomParts(seed) {
  let calls = 0;
  const from = (alphabet) => (length) => randomText(length, seed * 1000 + calls++, alphabet);
  return {
    digits: from(DIGITS),
    hex: from(`${DIGITS}abcdef`),
    letters: from(CAPITALS + SMALL_LETTERS),
    alnum: from(ALPHANUMERIC),
    word: from(`${ALPHANUMERIC}_`),
    urlSafe: from(`${ALPHANUMERIC}_-`),
    capitalsAndDigits: from(CAPITALS + DIGITS),
    base32: from(`${CAPITALS}234567`),
    base36: from(DIGITS + SMALL_LETTERS),
    base64: from(BASE64),
    bech32: from('QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L'),
  };
}

const encoded = (json) => Buffer.from(JSON.stringify(json)).toString('base64url');

/**
 * For each kind, one key of every form. They follow the sources that `detectors/formats.ts` links to, and never our own
 * patterns, so that a wrong pattern fails. Where a source's pattern is looser than its examples, they follow the examples.
 */
const SAMPLES = {
  '1password-token': (random) => [`ops_eyJ${random.base64(630)}==`],
  'age-key': (random) => [`AGE-SECRET-KEY-1${random.bech32(58)}`],
  'alibaba-access-key': (random) => [`LTAI${random.alnum(20)}`],
  'anthropic-key': (random) => [`sk-ant-api03-${random.urlSafe(93)}AA`, `sk-ant-admin01-${random.urlSafe(93)}AA`],
  'api-key': (random) => [`sk-${random.hex(32)}`, `sk-${random.alnum(20)}T3BlbkFJ${random.alnum(20)}`],
  'artifactory-key': (random) => [`AKCp${random.alnum(69)}`],
  'atlassian-token': (random) => [`ATATT3${random.urlSafe(177)}=${random.capitalsAndDigits(8)}`],
  'aws-access-key': (random) => [
    `AKIA${random.base32(16)}`,
    `ASIA${random.base32(16)}`,
    `ABIA${random.base32(16)}`,
    `ACCA${random.base32(16)}`,
  ],
  'aws-bedrock-key': (random) => [`ABSK${random.base64(109)}`, `ABSK${random.base64(127)}=`],
  'brevo-key': (random) => [`xkeysib-${random.hex(64)}-${random.alnum(16)}`],
  'buildkite-token': (random) => [`bkua_${random.hex(40)}`],
  'circleci-token': (random) => [`CCIPAT_${random.alnum(22)}_${random.hex(40)}`],
  'databricks-token': (random) => [`dapi${random.hex(32)}`, `dapi${random.hex(32)}-${random.digits(1)}`],
  'digitalocean-token': (random) => [
    `dop_v1_${random.hex(64)}`,
    `doo_v1_${random.hex(64)}`,
    `dor_v1_${random.hex(64)}`,
  ],
  'discord-webhook': (random) => [`discord.com/api/webhooks/${random.digits(18)}/${random.urlSafe(68)}`],
  'docker-token': (random) => [`dckr_pat_${random.urlSafe(27)}`, `dckr_oat_${random.urlSafe(32)}`],
  'doppler-token': (random) => [
    `dp.pt.${random.alnum(43)}`,
    `dp.ct.${random.alnum(40)}`,
    `dp.sa.${random.alnum(44)}`,
    `dp.st.${random.alnum(43)}`,
    `dp.st.dev.${random.alnum(43)}`,
  ],
  'dynatrace-token': (random) => [`dt0c01.${random.base32(24)}.${random.base32(64)}`],
  'feishu-webhook': (random) => [
    `open.feishu.cn/open-apis/bot/v2/hook/${random.hex(8)}-${random.hex(4)}-4${random.hex(3)}-${random.hex(4)}-${random.hex(12)}`,
  ],
  'figma-token': (random) => [`figd_${random.urlSafe(40)}`],
  'fly-token': (random) => [`fo1_${random.urlSafe(43)}`, `fm2_${random.base64(100)}`, `fm2_${random.base64(598)}==`],
  'github-token': (random) => [
    `ghp_${random.alnum(36)}`,
    `gho_${random.alnum(36)}`,
    `ghu_${random.alnum(36)}`,
    `ghs_${random.alnum(36)}`,
    `ghr_${random.alnum(36)}`,
    `github_pat_${random.alnum(22)}_${random.alnum(59)}`,
  ],
  'gitlab-token': (random) => [
    `glpat-${random.urlSafe(20)}`,
    `glpat-${random.urlSafe(27)}.${random.base36(9)}`,
    `gldt-${random.urlSafe(20)}`,
    `glrt-${random.urlSafe(20)}`,
    `glrt-t1_${random.urlSafe(27)}.${random.base36(9)}`,
    `glptt-${random.hex(40)}`,
    `glcbt-${random.alnum(2)}_${random.urlSafe(20)}`,
  ],
  'google-api-key': (random) => [`AIza${random.urlSafe(35)}`],
  'google-client-secret': (random) => [`GOCSPX-${random.urlSafe(28)}`],
  'google-oauth-token': (random) => [`ya29.${random.urlSafe(66)}`, `ya29.${random.urlSafe(160)}`],
  'grafana-token': (random) => [
    `glsa_${random.alnum(32)}_${random.hex(8)}`,
    `glc_${random.base64(32)}`,
    `glc_${random.base64(150)}==`,
  ],
  'groq-key': (random) => [`gsk_${random.alnum(52)}`],
  'heroku-key': (random) => [`HRKU-AA${random.urlSafe(58)}`],
  'huggingface-token': (random) => [`hf_${random.letters(34)}`],
  jwt: (random) => [
    `${encoded({ alg: 'HS256', typ: 'JWT' })}.${encoded({ sub: random.digits(10) })}.${random.urlSafe(43)}`,
  ],
  'langsmith-key': (random) => [
    `lsv2_pt_${random.hex(32)}_${random.hex(10)}`,
    `lsv2_sk_${random.hex(32)}_${random.hex(10)}`,
  ],
  'linear-key': (random) => [`lin_api_${random.alnum(40)}`],
  'netlify-token': (random) => [`nfp_${random.word(36)}`],
  'newrelic-key': (random) => [`NRAK-${random.capitalsAndDigits(27)}`],
  'notion-token': (random) => [`ntn_${random.digits(11)}${random.alnum(35)}`],
  'npm-token': (random) => [`npm_${random.alnum(36)}`],
  'nuget-key': (random) => [`oy2${random.base36(43)}`],
  'nvidia-key': (random) => [`nvapi-${random.urlSafe(64)}`],
  'openai-key': (random) => [
    `sk-proj-${random.urlSafe(74)}T3BlbkFJ${random.urlSafe(74)}`,
    `sk-svcacct-${random.urlSafe(74)}T3BlbkFJ${random.urlSafe(74)}`,
    `sk-admin-${random.urlSafe(58)}T3BlbkFJ${random.urlSafe(58)}`,
  ],
  'openrouter-key': (random) => [`sk-or-v1-${random.hex(64)}`],
  'perplexity-key': (random) => [`pplx-${random.alnum(48)}`],
  'pinecone-key': (random) => [`pcsk_${random.alnum(5)}_${random.alnum(63)}`],
  'planetscale-token': (random) => [
    `pscale_tkn_${random.urlSafe(32)}`,
    `pscale_oauth_${random.urlSafe(43)}`,
    `pscale_pw_${random.urlSafe(64)}`,
  ],
  'posthog-key': (random) => [`phx_${random.alnum(47)}`],
  'postman-key': (random) => [`PMAK-${random.hex(24)}-${random.hex(34)}`],
  'pulumi-token': (random) => [`pul-${random.hex(40)}`],
  'pypi-token': (random) => [
    `pypi-AgEIcHlwaS5vcmc${random.urlSafe(50)}`,
    `pypi-AgEIcHlwaS5vcmc${random.urlSafe(1000)}`,
  ],
  'replicate-token': (random) => [`r8_${random.alnum(37)}`],
  'rubygems-key': (random) => [`rubygems_${random.hex(48)}`],
  'sendgrid-key': (random) => [`SG.${random.urlSafe(22)}.${random.urlSafe(43)}`],
  'sentry-token': (random) => [
    `sntryu_${random.hex(64)}`,
    `sntrys_eyJpYXQiO${random.base64(60)}LCJyZWdpb25fdXJs${random.base64(60)}==_${random.base64(43)}`,
  ],
  'shopify-token': (random) => [
    `shpat_${random.hex(32)}`,
    `shpca_${random.hex(32)}`,
    `shppa_${random.hex(32)}`,
    `shpss_${random.hex(32)}`,
  ],
  'slack-token': (random) => [
    `xoxb-${random.digits(13)}-${random.digits(13)}-${random.alnum(24)}`,
    `xoxb-${random.digits(8)}-${random.alnum(18)}`,
    `xoxp-${random.digits(12)}-${random.digits(12)}-${random.digits(13)}-${random.hex(32)}`,
    `xoxa-2-${random.alnum(48)}`,
    `xoxr-2-${random.alnum(48)}`,
    `xoxs-${random.digits(10)}-${random.digits(10)}-${random.digits(10)}-${random.hex(10)}`,
    `xoxe-1-${random.capitalsAndDigits(146)}`,
    `xapp-1-${random.capitalsAndDigits(11)}-${random.digits(13)}-${random.hex(64)}`,
  ],
  'slack-webhook': (random) => [
    `hooks.slack.com/services/T${random.capitalsAndDigits(8)}/B${random.capitalsAndDigits(10)}/${random.alnum(24)}`,
  ],
  'sonar-token': (random) => [`squ_${random.hex(40)}`, `sqp_${random.hex(40)}`, `sqa_${random.hex(40)}`],
  'square-token': (random) => [`sq0atp-${random.urlSafe(22)}`, `sq0csp-${random.urlSafe(43)}`],
  'stripe-key': (random) => [
    `sk_live_${random.alnum(24)}`,
    `sk_test_${random.alnum(99)}`,
    `rk_live_${random.alnum(99)}`,
    `rk_test_${random.alnum(24)}`,
  ],
  'supabase-token': (random) => [`sbp_${random.hex(40)}`, `sb_secret_${random.urlSafe(31)}`],
  'tailscale-key': (random) => [`tskey-api-${random.alnum(12)}-${random.alnum(18)}`],
  'tavily-key': (random) => [`tvly-${random.alnum(32)}`],
  'tencent-secret-id': (random) => [`AKID${random.alnum(32)}`],
  'vault-token': (random) => [`hvs.${random.urlSafe(90)}`, `hvb.${random.urlSafe(138)}`, `hvr.${random.urlSafe(120)}`],
  'volcengine-access-key': (random) => [`AKLT${random.urlSafe(46)}`],
  'webhook-secret': (random) => [`whsec_${random.base64(32)}`, `whsec_${random.base64(86)}==`],
  'xai-key': (random) => [`xai-${random.word(80)}`],
};

/** Every form of key: its kind, and which of that kind's samples it is. */
export const VENDOR_FORMATS = Object.entries(SAMPLES).flatMap(([kind, make]) =>
  make(randomParts(1)).map((_key, index) => ({ kind, index })),
);

export function vendorKey({ kind, index }, seed) {
  return SAMPLES[kind](randomParts(seed))[index];
}
