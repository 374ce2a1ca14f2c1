/** The shape of a vendor's credential: one of the prefixes, then the body. */
export interface Format {
  /** What its masks are called. */
  readonly kind: string;
  /** Each has at least three characters. */
  readonly prefixes: readonly string[];
  /** A regular expression for what follows the prefix. */
  readonly body: string;
  readonly companion?: Companion;
}

/** A secret that has no prefix of its own, and is known by standing right after a key. */
export interface Companion {
  readonly kind: string;
  /** Sticky. It matches from the key's end, and ends in the secret as its group. */
  readonly pattern: RegExp;
}

const ALNUM = '[A-Za-z0-9]';
const URL_SAFE = '[\\w-]';
const HEX = '[0-9a-f]';
const BASE64 = '[A-Za-z0-9+/=]';

/** As in the CSV file in which AWS hands out both. */
const AWS_SECRET_KEY: Companion = {
  kind: 'aws-secret-key',
  pattern: /[ \t,;:|"']{1,8}([A-Za-z0-9+/]{40})(?![\w+/=])/y,
};

/**
 * Each comes with the source that describes it. Lengths are often left open, since vendors lengthen their keys.
 * Where prefixes overlap, the more particular format comes first.
 */
export const FORMATS: readonly Format[] = [
  // https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  { kind: 'anthropic-key', prefixes: ['sk-ant-'], body: `${URL_SAFE}{20,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/openrouter.yml
  { kind: 'openrouter-key', prefixes: ['sk-or-v1-'], body: `${HEX}{32,}` },
  // https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  { kind: 'openai-key', prefixes: ['sk-proj-', 'sk-svcacct-', 'sk-admin-'], body: `${URL_SAFE}{20,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/deepseek.yml
  { kind: 'api-key', prefixes: ['sk-'], body: `(?:[a-z\\d]{1,10}-){0,2}${ALNUM}{16}${URL_SAFE}*` },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/discord.yml
  { kind: 'discord-webhook', prefixes: ['discord.com/api/webhooks/'], body: `\\d{15,22}/${URL_SAFE}{50,}` },
  // https://github.com/Rollingegg/feishu-robot-action
  { kind: 'feishu-webhook', prefixes: ['open.feishu.cn/open-apis/bot/v2/hook/'], body: '[0-9a-f-]{36}' },
  // https://github.com/standard-webhooks/standard-webhooks/blob/03f5f8c/spec/standard-webhooks.md
  { kind: 'webhook-secret', prefixes: ['whsec_'], body: `${BASE64}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/05c396a/crates/kingfisher-rules/data/rules/google.yml
  { kind: 'google-oauth-token', prefixes: ['ya29.'], body: '[\\w.-]{29,}[\\w-]' },
  // https://github.com/mongodb/kingfisher/blob/05c396a/crates/kingfisher-rules/data/rules/google.yml
  { kind: 'google-client-secret', prefixes: ['GOCSPX-'], body: `${URL_SAFE}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/tencent.yml
  { kind: 'tencent-secret-id', prefixes: ['AKID'], body: `${ALNUM}{32}` },
  // https://github.com/mongodb/kingfisher/blob/1e07d53/crates/kingfisher-rules/data/rules/volcengine.yml
  { kind: 'volcengine-access-key', prefixes: ['AKLT'], body: `${URL_SAFE}{38,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/nuget.yml
  { kind: 'nuget-key', prefixes: ['oy2'], body: '[a-z0-9]{43}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/dockerhub.yml
  { kind: 'docker-token', prefixes: ['dckr_pat_', 'dckr_oat_'], body: `${URL_SAFE}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/replicate.yml
  { kind: 'replicate-token', prefixes: ['r8_'], body: `${ALNUM}{37}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/groq.yml
  { kind: 'groq-key', prefixes: ['gsk_'], body: `${ALNUM}{48,}` },
  // https://github.com/trufflesecurity/trufflehog/blob/35a87cf/pkg/detectors/xai/xai.go
  { kind: 'xai-key', prefixes: ['xai-'], body: '\\w{60,}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/nvidia.yml
  { kind: 'nvidia-key', prefixes: ['nvapi-'], body: `${URL_SAFE}{50,}` },
  // https://github.com/mongodb/kingfisher/blob/1e07d53/crates/kingfisher-rules/data/rules/pinecone.yml
  { kind: 'pinecone-key', prefixes: ['pcsk_'], body: '\\w{50,}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/langchain.yml
  { kind: 'langsmith-key', prefixes: ['lsv2_'], body: `(?:pt|sk)_${HEX}{32}_${HEX}{10}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/tavily.yml
  { kind: 'tavily-key', prefixes: ['tvly-'], body: `(?:dev-|prod-)?${ALNUM}{28,}` },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/square.yml
  { kind: 'square-token', prefixes: ['sq0atp-', 'sq0csp-'], body: `${URL_SAFE}{22,}` },
  // https://github.com/trufflesecurity/trufflehog/blob/06a5d3f/pkg/detectors/netlify/v2/netlify_v2.go
  { kind: 'netlify-token', prefixes: ['nfp_'], body: '\\w{36}' },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/supabase.yml
  { kind: 'supabase-token', prefixes: ['sbp_', 'sb_secret_'], body: `${URL_SAFE}{30,}` },
  // https://github.com/secretlint/secretlint/blob/a11a6bc/packages/%40secretlint/secretlint-rule-hashicorp-vault/src/index.ts
  { kind: 'vault-token', prefixes: ['hvs.', 'hvb.', 'hvr.'], body: `${URL_SAFE}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/doppler.yml
  {
    kind: 'doppler-token',
    prefixes: ['dp.pt.', 'dp.st.', 'dp.sa.', 'dp.ct.'],
    body: `(?:[\\w-]{1,35}\\.)?${ALNUM}{40,}`,
  },
  // https://github.com/mongodb/kingfisher/blob/f2a45c9/crates/kingfisher-rules/data/rules/tailscale.yml
  { kind: 'tailscale-key', prefixes: ['tskey-'], body: `[a-z]{3,8}-${ALNUM}{6,20}-${ALNUM}{18,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/dynatrace.yml
  { kind: 'dynatrace-token', prefixes: ['dt0c01.'], body: '[A-Z0-9]{24}\\.[A-Z0-9]{64}' },
  // https://github.com/mongodb/kingfisher/blob/1879479/crates/kingfisher-rules/data/rules/posthog.yml
  { kind: 'posthog-key', prefixes: ['phx_'], body: `${ALNUM}{40,}` },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/sonarqube.yml
  { kind: 'sonar-token', prefixes: ['squ_', 'sqp_', 'sqa_'], body: `${HEX}{40}` },
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/circleci.yml
  { kind: 'circleci-token', prefixes: ['CCIPAT_'], body: `${ALNUM}{22}_${HEX}{40}` },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/buildkite.yml
  { kind: 'buildkite-token', prefixes: ['bkua_'], body: `${HEX}{40}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/figma.yml
  { kind: 'figma-token', prefixes: ['figd_'], body: `${URL_SAFE}{40,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  {
    kind: 'aws-access-key',
    prefixes: ['AKIA', 'ASIA', 'ABIA', 'ACCA'],
    body: '[A-Z0-9]{16}',
    companion: AWS_SECRET_KEY,
  },
  { kind: 'aws-bedrock-key', prefixes: ['ABSK'], body: `${BASE64}{100,}` },
  { kind: 'github-token', prefixes: ['ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_'], body: `${ALNUM}{30,}` },
  { kind: 'github-token', prefixes: ['github_pat_'], body: '\\w{40,}' },
  {
    kind: 'gitlab-token',
    prefixes: ['glpat-', 'gldt-', 'glrt-', 'glptt-', 'glcbt-'],
    body: `${URL_SAFE}{20,}(?:\\.\\w+){0,2}`,
  },
  {
    kind: 'slack-token',
    prefixes: ['xoxb-', 'xoxp-', 'xoxa-', 'xoxr-', 'xoxs-', 'xoxe-', 'xapp-'],
    body: '\\d[A-Za-z0-9-]{16,}',
  },
  { kind: 'slack-webhook', prefixes: ['hooks.slack.com/'], body: `(?:services|workflows|triggers)/[\\w/]{30,}` },
  { kind: 'stripe-key', prefixes: ['sk_live_', 'sk_test_', 'rk_live_', 'rk_test_'], body: `${ALNUM}{20,}` },
  { kind: 'google-api-key', prefixes: ['AIza'], body: `${URL_SAFE}{35}` },
  { kind: 'alibaba-access-key', prefixes: ['LTAI'], body: `${ALNUM}{12,24}` },
  { kind: 'npm-token', prefixes: ['npm_'], body: `${ALNUM}{36}` },
  { kind: 'pypi-token', prefixes: ['pypi-AgE'], body: `${URL_SAFE}{50,}` },
  { kind: 'rubygems-key', prefixes: ['rubygems_'], body: `${HEX}{48}` },
  { kind: 'artifactory-key', prefixes: ['AKCp'], body: `${ALNUM}{60,}` },
  { kind: 'huggingface-token', prefixes: ['hf_'], body: `${ALNUM}{34,}` },
  { kind: 'perplexity-key', prefixes: ['pplx-'], body: `${ALNUM}{40,}` },
  { kind: 'sendgrid-key', prefixes: ['SG.'], body: `${URL_SAFE}{20,24}\\.${URL_SAFE}{39,}` },
  { kind: 'brevo-key', prefixes: ['xkeysib-'], body: `${HEX}{64}-${ALNUM}{16}` },
  { kind: 'shopify-token', prefixes: ['shpat_', 'shpss_', 'shpca_', 'shppa_'], body: '[0-9a-fA-F]{32}' },
  { kind: 'digitalocean-token', prefixes: ['dop_v1_', 'doo_v1_', 'dor_v1_'], body: `${HEX}{64}` },
  { kind: 'heroku-key', prefixes: ['HRKU-'], body: `${URL_SAFE}{36,}` },
  { kind: 'fly-token', prefixes: ['fm2_', 'fo1_'], body: '[\\w+/=-]{40,}' },
  { kind: 'planetscale-token', prefixes: ['pscale_'], body: '(?:tkn|pw|oauth)_[\\w=.-]{31,}[\\w=-]' },
  { kind: 'databricks-token', prefixes: ['dapi'], body: `${HEX}{32}(?:-\\d)?` },
  { kind: '1password-token', prefixes: ['ops_eyJ'], body: '[\\w+/=-]{100,}' },
  { kind: 'age-key', prefixes: ['AGE-SECRET-KEY-1'], body: '[A-Z0-9]{58}' },
  { kind: 'pulumi-token', prefixes: ['pul-'], body: `${HEX}{40}` },
  { kind: 'grafana-token', prefixes: ['glsa_', 'glc_'], body: '[\\w+/=]{32,}' },
  { kind: 'sentry-token', prefixes: ['sntrys_', 'sntryu_'], body: '[\\w+/=]{40,}' },
  { kind: 'newrelic-key', prefixes: ['NRAK-'], body: '[A-Z0-9]{27}' },
  { kind: 'atlassian-token', prefixes: ['ATATT3'], body: '[\\w=-]{100,}' },
  { kind: 'linear-key', prefixes: ['lin_api_'], body: `${ALNUM}{40}` },
  { kind: 'notion-token', prefixes: ['ntn_'], body: `${ALNUM}{40,}` },
  { kind: 'postman-key', prefixes: ['PMAK-'], body: `${HEX}{24}-${HEX}{34}` },
  { kind: 'jwt', prefixes: ['eyJ'], body: `${ALNUM}{8}${URL_SAFE}{0,1000}\\.eyJ${URL_SAFE}{4,}\\.${URL_SAFE}{8,}` },
];
