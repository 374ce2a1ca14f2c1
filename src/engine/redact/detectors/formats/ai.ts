import { ALNUM, type Format, HEX, URL_SAFE } from './format.ts';

/** Keys to models, and to the tools around them. */
export const AI_FORMATS: readonly Format[] = [
  // https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  { kind: 'anthropic-key', prefixes: ['sk-ant-'], body: `${URL_SAFE}{20,}` },
  // https://github.com/gitleaks/gitleaks/blob/master/config/gitleaks.toml
  { kind: 'openai-key', prefixes: ['sk-proj-', 'sk-svcacct-', 'sk-admin-'], body: `${URL_SAFE}{20,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/openrouter.yml
  { kind: 'openrouter-key', prefixes: ['sk-or-v1-'], body: `${HEX}{32,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/deepseek.yml
  { kind: 'api-key', prefixes: ['sk-'], body: `(?:[a-z\\d]{1,10}-){0,2}${ALNUM}{16}${URL_SAFE}*` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/replicate.yml
  { kind: 'replicate-token', prefixes: ['r8_'], body: `${ALNUM}{37,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/groq.yml
  { kind: 'groq-key', prefixes: ['gsk_'], body: `${ALNUM}{48,}` },
  // https://github.com/trufflesecurity/trufflehog/blob/35a87cf/pkg/detectors/xai/xai.go
  { kind: 'xai-key', prefixes: ['xai-'], body: '\\w{60,}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/nvidia.yml
  { kind: 'nvidia-key', prefixes: ['nvapi-'], body: `${URL_SAFE}{50,}` },
  // https://github.com/mongodb/kingfisher/blob/1e07d53/crates/kingfisher-rules/data/rules/pinecone.yml
  { kind: 'pinecone-key', prefixes: ['pcsk_'], body: '\\w{50,}' },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/langchain.yml
  { kind: 'langsmith-key', prefixes: ['lsv2_'], body: `(?:pt|sk)_${HEX}{32}_${HEX}{10,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/tavily.yml
  { kind: 'tavily-key', prefixes: ['tvly-'], body: `(?:dev-|prod-)?${ALNUM}{28,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/cerebras.yml
  { kind: 'cerebras-key', prefixes: ['csk-'], body: `${ALNUM}{48,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/togetherai.yml
  { kind: 'together-key', prefixes: ['tgp_v1_'], body: `${URL_SAFE}{43,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/fireworksai.yml
  { kind: 'fireworks-key', prefixes: ['fw_'], body: `\\d${ALNUM}{20,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/elevenlabs.yml
  { kind: 'elevenlabs-key', prefixes: ['sk_'], body: `${HEX}{48,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/jina.yml
  { kind: 'jina-key', prefixes: ['jina_'], body: `${ALNUM}{60,}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/weightsandbiases.yml
  { kind: 'wandb-key', prefixes: ['wandb_v1_'], body: '\\w{70,}' },
  // https://github.com/mongodb/kingfisher/blob/701508d/crates/kingfisher-rules/data/rules/firecrawl.yml
  { kind: 'firecrawl-key', prefixes: ['fc-'], body: `${HEX}{32}` },
  // https://github.com/mongodb/kingfisher/blob/3d1b5d0/crates/kingfisher-rules/data/rules/apify.yml
  { kind: 'apify-token', prefixes: ['apify_api_'], body: `${ALNUM}{34,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/0049b04/config/gitleaks.toml
  { kind: 'huggingface-token', prefixes: ['hf_', 'api_org_'], body: `${ALNUM}{34,}` },
  { kind: 'perplexity-key', prefixes: ['pplx-'], body: `${ALNUM}{40,}` },
];
