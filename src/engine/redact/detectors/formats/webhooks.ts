import { BASE64, type Format, URL_SAFE, UUID } from './format.ts';

/** Addresses that let whoever has them post, and the secrets that sign such posts. */
export const WEBHOOK_FORMATS: readonly Format[] = [
  // https://github.com/mongodb/kingfisher/blob/28b784f/crates/kingfisher-rules/data/rules/discord.yml
  {
    kind: 'discord-webhook',
    prefixes: ['discord.com/api/webhooks/', 'discordapp.com/api/webhooks/'],
    body: `\\d{15,22}/${URL_SAFE}{50,}`,
  },
  // https://github.com/Rollingegg/feishu-robot-action
  { kind: 'feishu-webhook', prefixes: ['open.feishu.cn/open-apis/bot/v2/hook/'], body: UUID },
  // https://github.com/standard-webhooks/standard-webhooks/blob/03f5f8c/spec/standard-webhooks.md
  { kind: 'webhook-secret', prefixes: ['whsec_'], body: `${BASE64}{24,}` },
  // https://github.com/mongodb/kingfisher/blob/b3ce155/crates/kingfisher-rules/data/rules/zapier.yml
  { kind: 'zapier-webhook', prefixes: ['hooks.zapier.com/hooks/catch/'], body: '\\d{5,10}/[a-z0-9]{5,}' },
  // https://www.beszel.dev/guide/notifications/wecom
  { kind: 'wecom-webhook', prefixes: ['qyapi.weixin.qq.com/cgi-bin/webhook/send?key='], body: `${URL_SAFE}{32,}` },

  // All from here on: https://github.com/gitleaks/gitleaks/blob/0049b04/config/gitleaks.toml
  { kind: 'slack-webhook', prefixes: ['hooks.slack.com/'], body: `(?:services|workflows|triggers)/[\\w/]{30,}` },
  {
    kind: 'teams-webhook',
    prefixes: ['webhook.office.com/webhookb2/'],
    body: '[\\w@-]{73}/IncomingWebhook/\\w{32}/[\\w-]{36}(?:/[\\w-]{20,})?',
  },
];
