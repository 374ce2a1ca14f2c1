/** A vendor's documented shape for a credential: one of the prefixes, then the body. */
export interface Format {
  readonly kind: string;
  /** Space-separated. */
  readonly prefixes: string;
  /** A regular expression for what follows the prefix. */
  readonly body: string;
}

const ALNUM = '[A-Za-z0-9]';
const URL_SAFE = '[\\w-]';
const HEX = '[0-9a-f]';
const BASE64 = '[A-Za-z0-9+/=]';

/** Where prefixes overlap, the more particular format comes first. */
export const FORMATS: readonly Format[] = [
  { kind: 'anthropic-key', prefixes: 'sk-ant-', body: `${URL_SAFE}{20,}` },
  { kind: 'openrouter-key', prefixes: 'sk-or-v1-', body: `${HEX}{32,}` },
  { kind: 'openai-key', prefixes: 'sk-proj- sk-svcacct- sk-admin-', body: `${URL_SAFE}{20,}` },
  { kind: 'api-key', prefixes: 'sk-', body: `(?:[a-z\\d]{1,10}-){0,2}${ALNUM}{16}${URL_SAFE}*` },
  { kind: 'aws-access-key', prefixes: 'AKIA ASIA ABIA ACCA', body: '[A-Z0-9]{16}' },
  { kind: 'aws-bedrock-key', prefixes: 'ABSK', body: `${BASE64}{100,}` },
  { kind: 'github-token', prefixes: 'ghp_ gho_ ghu_ ghs_ ghr_', body: `${ALNUM}{30,}` },
  { kind: 'github-token', prefixes: 'github_pat_', body: '\\w{40,}' },
  { kind: 'gitlab-token', prefixes: 'glpat- gldt- glrt- glptt- glcbt-', body: `${URL_SAFE}{20,}(?:\\.\\w+){0,2}` },
  { kind: 'slack-token', prefixes: 'xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-', body: '\\d[A-Za-z0-9-]{16,}' },
  { kind: 'slack-webhook', prefixes: 'hooks.slack.com/', body: `(?:services|workflows|triggers)/[\\w/]{30,}` },
  { kind: 'discord-webhook', prefixes: 'discord.com/api/webhooks/', body: `\\d{15,22}/${URL_SAFE}{50,}` },
  { kind: 'feishu-webhook', prefixes: 'open.feishu.cn/open-apis/bot/v2/hook/', body: '[0-9a-f-]{36}' },
  { kind: 'stripe-key', prefixes: 'sk_live_ sk_test_ rk_live_ rk_test_', body: `${ALNUM}{20,}` },
  { kind: 'webhook-secret', prefixes: 'whsec_', body: `${BASE64}{24,}` },
  { kind: 'google-api-key', prefixes: 'AIza', body: `${URL_SAFE}{35}` },
  { kind: 'google-oauth-token', prefixes: 'ya29.', body: '[\\w.-]{29,}[\\w-]' },
  { kind: 'google-client-secret', prefixes: 'GOCSPX-', body: `${URL_SAFE}{24,}` },
  { kind: 'alibaba-access-key', prefixes: 'LTAI', body: `${ALNUM}{12,24}` },
  { kind: 'tencent-secret-id', prefixes: 'AKID', body: `${ALNUM}{32}` },
  { kind: 'volcengine-access-key', prefixes: 'AKLT', body: `${URL_SAFE}{38,}` },
  { kind: 'npm-token', prefixes: 'npm_', body: `${ALNUM}{36}` },
  { kind: 'pypi-token', prefixes: 'pypi-AgE', body: `${URL_SAFE}{50,}` },
  { kind: 'rubygems-key', prefixes: 'rubygems_', body: `${HEX}{48}` },
  { kind: 'nuget-key', prefixes: 'oy2', body: '[a-z0-9]{43}' },
  { kind: 'docker-token', prefixes: 'dckr_pat_ dckr_oat_', body: `${URL_SAFE}{24,}` },
  { kind: 'artifactory-key', prefixes: 'AKCp', body: `${ALNUM}{60,}` },
  { kind: 'huggingface-token', prefixes: 'hf_', body: `${ALNUM}{34,}` },
  { kind: 'replicate-token', prefixes: 'r8_', body: `${ALNUM}{37}` },
  { kind: 'groq-key', prefixes: 'gsk_', body: `${ALNUM}{48,}` },
  { kind: 'xai-key', prefixes: 'xai-', body: `${ALNUM}{60,}` },
  { kind: 'perplexity-key', prefixes: 'pplx-', body: `${ALNUM}{40,}` },
  { kind: 'nvidia-key', prefixes: 'nvapi-', body: `${URL_SAFE}{50,}` },
  { kind: 'pinecone-key', prefixes: 'pcsk_', body: '\\w{50,}' },
  { kind: 'langsmith-key', prefixes: 'lsv2_', body: `(?:pt|sk)_${HEX}{32}_${HEX}{10}` },
  { kind: 'tavily-key', prefixes: 'tvly-', body: `(?:dev-|prod-)?${ALNUM}{28,}` },
  { kind: 'sendgrid-key', prefixes: 'SG.', body: `${URL_SAFE}{20,24}\\.${URL_SAFE}{39,}` },
  { kind: 'brevo-key', prefixes: 'xkeysib-', body: `${HEX}{64}-${ALNUM}{16}` },
  { kind: 'shopify-token', prefixes: 'shpat_ shpss_ shpca_ shppa_', body: '[0-9a-fA-F]{32}' },
  { kind: 'square-token', prefixes: 'sq0atp- sq0csp-', body: `${URL_SAFE}{22,}` },
  { kind: 'digitalocean-token', prefixes: 'dop_v1_ doo_v1_ dor_v1_', body: `${HEX}{64}` },
  { kind: 'heroku-key', prefixes: 'HRKU-', body: `${URL_SAFE}{36,}` },
  { kind: 'netlify-token', prefixes: 'nfp_', body: `${ALNUM}{36}` },
  { kind: 'fly-token', prefixes: 'fm2_ fo1_', body: '[\\w+/=-]{40,}' },
  { kind: 'supabase-token', prefixes: 'sbp_ sb_secret_', body: `${URL_SAFE}{30,}` },
  { kind: 'planetscale-token', prefixes: 'pscale_', body: '(?:tkn|pw|oauth)_[\\w=.-]{31,}[\\w=-]' },
  { kind: 'databricks-token', prefixes: 'dapi', body: `${HEX}{32}(?:-\\d)?` },
  { kind: 'vault-token', prefixes: 'hvs. hvb. hvr.', body: `${URL_SAFE}{24,}` },
  { kind: 'doppler-token', prefixes: 'dp.pt. dp.st. dp.sa. dp.ct.', body: `(?:[\\w-]{1,35}\\.)?${ALNUM}{40,}` },
  { kind: '1password-token', prefixes: 'ops_eyJ', body: '[\\w+/=-]{100,}' },
  { kind: 'age-key', prefixes: 'AGE-SECRET-KEY-1', body: '[A-Z0-9]{58}' },
  { kind: 'pulumi-token', prefixes: 'pul-', body: `${HEX}{40}` },
  { kind: 'tailscale-key', prefixes: 'tskey-', body: `[a-z]{3,8}-${ALNUM}{6,20}-${ALNUM}{20,}` },
  { kind: 'grafana-token', prefixes: 'glsa_ glc_', body: '[\\w+/=]{32,}' },
  { kind: 'sentry-token', prefixes: 'sntrys_ sntryu_', body: '[\\w+/=]{40,}' },
  { kind: 'newrelic-key', prefixes: 'NRAK-', body: '[A-Z0-9]{27}' },
  { kind: 'dynatrace-token', prefixes: 'dt0c01.', body: '[A-Z0-9]{24}\\.[A-Z0-9]{64}' },
  { kind: 'posthog-key', prefixes: 'phx_', body: `${ALNUM}{40,}` },
  { kind: 'sonar-token', prefixes: 'squ_ sqp_ sqa_', body: `${HEX}{40}` },
  { kind: 'circleci-token', prefixes: 'CCIPAT_', body: `${ALNUM}{22}_${HEX}{40}` },
  { kind: 'buildkite-token', prefixes: 'bkua_', body: `${HEX}{40}` },
  { kind: 'atlassian-token', prefixes: 'ATATT3', body: '[\\w=-]{100,}' },
  { kind: 'linear-key', prefixes: 'lin_api_', body: `${ALNUM}{40}` },
  { kind: 'notion-token', prefixes: 'ntn_', body: `${ALNUM}{40,}` },
  { kind: 'figma-token', prefixes: 'figd_', body: `${URL_SAFE}{40,}` },
  { kind: 'postman-key', prefixes: 'PMAK-', body: `${HEX}{24}-${HEX}{34}` },
  { kind: 'jwt', prefixes: 'eyJ', body: `${ALNUM}{8}${URL_SAFE}{0,1000}\\.eyJ${URL_SAFE}{4,}\\.${URL_SAFE}{8,}` },
];
