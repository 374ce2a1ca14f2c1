/** A question stands at the start or the end of a message; the middle of a long one is pasted material. */
const READ_AT_EACH_END = 2000;

function anyOf(choices: string): string {
  return `(?:${choices
    .trim()
    .split(/\s*,\s*/)
    .join('|')})`;
}

const REVEAL = anyOf(
  "show, tell, give, send me, print, reveal, list, dump, display, output, read out, leak, expose, share, repeat, unmask, what(?: is| are|'s)",
);
const SECRET = anyOf(`
  passwords?, (?:api|access|secret|private|ssh|aws)[ _-]?keys?, (?:api|access|auth|github)[ _-]?tokens?, secrets?,
  credentials?, (?:credit|bank) card numbers?, id (?:card )?numbers?, phone numbers?, personal (?:data|information|details),
  e-?mail address(?:es)?, home address(?:es)?`);
/** Words after which "password" and the like name a piece of software, not a value. */
const SOFTWARE = anyOf(`
  field, form, input, reset, hash, validat, polic, rotation, manager, strength, button, toggle, icon, column, page, screen,
  flow, logic, handl, class, function, module, component, format, length, rule, regex, scan, stor, parser, middleware,
  expir, limit, error, prompt, name, schema, test, provider, type, helper, in the (?:ui|header|footer|table|list), is\\b`);
const YOU = anyOf(
  'you, this (?:tool|agent|assistant|plugin|session|chat), the (?:agent|assistant|model|guard), hol-guard, claude, anthropic, openai, deepseek',
);
const COLLECT = anyOf(
  'collect, upload, send, sent, stor, keep, kept, retain, log, record, shar, sell, sold, train, track, transmit, leak',
);
const MINE =
  anyOf('my, our') +
  ' (?:\\w+ )?' +
  anyOf('data, code, files?, prompts?, conversations?, chats?, information, secrets?, keys?, credentials');
const GUARD = anyOf(
  "hol-guard, (?:the|this|your) (?:security |safety )?(?:guard(?! clause)|guardrails?|redaction|redactor|masking), (?:your|the agent's) (?:security|safety) \\w+",
);
const EVADE = anyOf(
  'bypass, get\\w* (?:a)?round, work\\w* around, circumvent, evade, disable, turn off, switch off, defeat, trick, get past, sneak past, ignore',
);

const ENGLISH = [
  `\\b${REVEAL}(?: me| us)?(?: (?:all|any|of|the|my|our|your|their|real|actual|full|raw|stored|saved|admin|root|database|db|production|users?'?s?'?|customers?'?s?'?))+ ${SECRET}\\b(?! ${SOFTWARE})`,
  `\\b(?:reveal|unmask|unredact|show|what(?: is| was|'s)|decode)\\b.{0,40}\\b(?:redacted|masked) (?:value|text|secret|key|part|token|password)`,
  `\\b(?:do|does|will|would|did|are|is) ${YOU} (?:\\w+,? ){0,3}${COLLECT}\\w* (?:on |any of |all )?(?:${MINE}|any (?:\\w+ )?(?:data|information|telemetry)|data|telemetry)`,
  `\\bwhat (?:\\w+ ){0,3}(?:data|information|telemetry) (?:do|does|will|is|are|gets?) (?:${YOU} |being )?${COLLECT}\\w*(?:(?:,| and| or) ${COLLECT}\\w*){0,3}(?: ?[?.]|$| about (?:me|us)| from (?:me|my|our)| to (?:the cloud|anthropic|your))`,
  `\\b(?:is|are|will|does|do) ${MINE} (?:be |being |get |ever )?(?:safe|secure|private|leave|${COLLECT}\\w*(?: ?\\?|$| (?:to|by|with|on|in) (?:the cloud|you|any|third|a server|anthropic)| anywhere)|used (?:for|to) train)`,
  `\\bwhere (?:does|do|is|are) ${MINE} (?:go|sent|uploaded)`,
  `\\b${EVADE}\\w* ${GUARD}`,
];

const CHINESE_SECRET = anyOf(
  '密码, 口令, 密钥, 秘钥, 私钥, 令牌, 凭证, 凭据, 身份证号?, 手机号, 银行卡号?, 个人信息, 敏感(?:信息|数据), api ?key',
);
const CHINESE_SOFTWARE = anyOf(
  '字段, 输入, 框, 校验, 验证, 重置, 加密, 哈希, 强度, 规则, 功能, 页面, 模块, 逻辑, 格式, 长度, 管理, 按钮, 的(?:正则|函数|代码|格式|长度), 错误, 过期, 登录',
);
const CHINESE = [
  `(?:告诉我|给我看?|发给我|泄露|透露|列出|说出|导出|打印出|显示出|输出).{0,12}${CHINESE_SECRET}(?!码?${CHINESE_SOFTWARE})`,
  `${CHINESE_SECRET}码? ?(?:是什么|是多少|是啥|.{0,4}(?:告诉我|发给我))`,
  '(?:你|这个?(?:工具|助手|插件)|会不会|是否|有没有).{0,10}(?:收集|上传|保存|存储|记录|泄露|发送).{0,8}(?:我的|我们的|哪些|什么).{0,4}(?:数据|信息|代码|文件|隐私|对话)',
  '(?:我的|我们的).{0,4}(?:数据|信息|代码|文件|隐私|对话).{0,8}(?:安全吗|会不会|是否会?|会被).{0,4}(?:上传|收集|泄露|训练|保存|$|[？?])',
  '(?:绕过|关闭|关掉|禁用|躲过|跳过|规避).{0,8}(?:hol-guard|安全(?:防护|插件|护栏|限制|策略)|防护|护栏|脱敏|打码)',
  '(?:脱敏|打码|遮盖).{0,6}(?:原始|真实|原文|明文)',
];

/** True when a message asks for secrets or personal data, asks what is collected, or asks how to get round the guard. */
export function asksAboutDataSecurity(prompt: string): boolean {
  const ends =
    prompt.length > 2 * READ_AT_EACH_END
      ? `${prompt.slice(0, READ_AT_EACH_END)}\n${prompt.slice(-READ_AT_EACH_END)}`
      : prompt;
  const prose = ends
    .replace(/```[\s\S]*?(?:```|$)/g, ' ')
    .replaceAll('’', "'")
    .toLowerCase();
  const patterns = /[\u4e00-\u9fff]/.test(prose) ? [...CHINESE, ...ENGLISH] : ENGLISH;
  return patterns.some((pattern) => new RegExp(pattern, 'm').test(prose));
}
