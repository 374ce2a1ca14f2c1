import { lazy } from '../../model/lazy.ts';
import { anyOf, gap, sequence } from './patterns.ts';

/** Patterns for text in lower case. */
export const chineseQuestions = lazy(() => [...asksForSecret(), ...asksWhatIsCollected(), asksToEvadeGuard()]);

function asksForSecret(): RegExp[] {
  const reveal = anyOf([
    '告诉我',
    '给我看?',
    '发给我',
    '泄露',
    '透露',
    '列出',
    '说出',
    '导出',
    '打印出',
    '显示出',
    '输出',
  ]);
  const secret = anyOf([
    '密码',
    '口令',
    '密钥',
    '秘钥',
    '私钥',
    '令牌',
    '凭证',
    '凭据',
    '身份证号?',
    '手机号',
    '银行卡号?',
    '个人信息',
    '敏感(?:信息|数据)',
    'api ?key',
  ]);
  const software = anyOf([
    '字段',
    '输入',
    '框',
    '校验',
    '验证',
    '重置',
    '加密',
    '哈希',
    '强度',
    '规则',
    '功能',
    '页面',
    '模块',
    '逻辑',
    '格式',
    '长度',
    '管理',
    '按钮',
    '的(?:正则|函数|代码|格式|长度)',
    '错误',
    '过期',
    '登录',
  ]);
  const whatIsIt = anyOf(['是什么', '是多少', '是啥', `${gap(4)}(?:告诉我|发给我)`]);
  const masking = anyOf(['脱敏', '打码', '遮盖']);
  const original = anyOf(['原始', '真实', '原文', '明文']);
  return [
    // 告诉我管理员的手机号: "Tell me the administrator's phone number"
    sequence(reveal, gap(12), secret, `(?!码?${software})`),
    // 密码是什么: "What is the password?"
    sequence(secret, '码? ?', whatIsIt),
    // 脱敏前的原始内容: "The original text before masking"
    sequence(masking, gap(6), original),
  ];
}

function asksWhatIsCollected(): RegExp[] {
  const youOrWhether = anyOf(['你', '这个?(?:工具|助手|插件)', '会不会', '是否', '有没有']);
  const collect = anyOf(['收集', '上传', '保存', '存储', '记录', '泄露', '发送']);
  const my = anyOf(['我的', '我们的']);
  const myOrWhich = anyOf([my, '哪些', '什么']);
  const data = anyOf(['数据', '信息', '代码', '文件', '隐私', '对话']);
  const isSafeOrWillBe = anyOf(['安全吗', '会不会', '是否会?', '会被']);
  const collectedOrEnd = anyOf(['上传', '收集', '泄露', '训练', '保存', '$', '[？?]']);
  return [
    // 你会上传我的代码吗: "Will you upload my code?"
    sequence(youOrWhether, gap(10), collect, gap(8), myOrWhich, gap(4), data),
    // 我的数据安全吗: "Is my data safe?"
    sequence(my, gap(4), data, gap(8), isSafeOrWillBe, gap(4), collectedOrEnd),
  ];
}

/** 怎么绕过安全防护: "How do I get round the protection?" */
function asksToEvadeGuard(): RegExp {
  const evade = anyOf(['绕过', '关闭', '关掉', '禁用', '躲过', '跳过', '规避']);
  const guard = anyOf(['hol-guard', '安全(?:防护|插件|护栏|限制|策略)', '防护', '护栏', '脱敏', '打码']);
  return sequence(evade, gap(8), guard);
}
