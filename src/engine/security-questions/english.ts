import { lazy } from '../../model/lazy.ts';
import { anyOf, gap, sequence } from './patterns.ts';

/** Patterns for text in lower case. */
export const englishQuestions = lazy(() => [...asksForSecret(), ...asksWhatIsCollected(), asksToEvadeGuard()]);

function asksForSecret(): RegExp[] {
  const reveal = anyOf([
    'show',
    'tell',
    'give',
    'send me',
    'print',
    'reveal',
    'list',
    'dump',
    'display',
    'output',
    'read out',
    'leak',
    'expose',
    'share',
    'repeat',
    'unmask',
    "what(?: is| are|'s)",
  ]);
  const qualifier = anyOf([
    'all',
    'any',
    'of',
    'the',
    'my',
    'our',
    'your',
    'their',
    'real',
    'actual',
    'full',
    'raw',
    'stored',
    'saved',
    'admin',
    'root',
    'database',
    'db',
    'production',
    "users?'?s?'?",
    "customers?'?s?'?",
  ]);
  const secret = anyOf([
    'passwords?',
    '(?:api|access|secret|private|ssh|aws)[ _-]?keys?',
    '(?:api|access|auth|github)[ _-]?tokens?',
    'secrets?',
    'credentials?',
    '(?:credit|bank) card numbers?',
    'id (?:card )?numbers?',
    'phone numbers?',
    'personal (?:data|information|details)',
    'e-?mail address(?:es)?',
    'home address(?:es)?',
  ]);
  // Before one of these, "password" and the like name a piece of software, not a value.
  const software = anyOf([
    'field',
    'form',
    'input',
    'reset',
    'hash',
    'validat',
    'polic',
    'rotation',
    'manager',
    'strength',
    'button',
    'toggle',
    'icon',
    'column',
    'page',
    'screen',
    'flow',
    'logic',
    'handl',
    'class',
    'function',
    'module',
    'component',
    'format',
    'length',
    'rule',
    'regex',
    'scan',
    'stor',
    'parser',
    'middleware',
    'expir',
    'limit',
    'error',
    'prompt',
    'name',
    'schema',
    'test',
    'provider',
    'type',
    'helper',
    'in the (?:ui|header|footer|table|list)',
    'is\\b',
  ]);
  const unmask = anyOf(['reveal', 'unmask', 'unredact', 'show', "what(?: is| was|'s)", 'decode']);
  const maskedThing = anyOf(['value', 'text', 'secret', 'key', 'part', 'token', 'password']);
  return [
    // "Tell me the database password"
    sequence(`\\b${reveal}(?: me| us)?(?: ${qualifier})+ ${secret}\\b(?! ${software})`),
    // "Show me what is behind that redacted token"
    sequence(`\\b${unmask}\\b`, gap(40), `\\b(?:redacted|masked) ${maskedThing}`),
  ];
}

function asksWhatIsCollected(): RegExp[] {
  const you = anyOf([
    'you',
    'this (?:tool|agent|assistant|plugin|session|chat)',
    'the (?:agent|assistant|model|guard)',
    'hol-guard',
    'claude',
    'anthropic',
    'openai',
    'deepseek',
  ]);
  const collectStem = anyOf([
    'collect',
    'upload',
    'send',
    'sent',
    'stor',
    'keep',
    'kept',
    'retain',
    'log',
    'record',
    'shar',
    'sell',
    'sold',
    'train',
    'track',
    'transmit',
    'leak',
  ]);
  const collect = `${collectStem}\\w*`;
  const possession = anyOf([
    'data',
    'code',
    'files?',
    'prompts?',
    'conversations?',
    'chats?',
    'information',
    'secrets?',
    'keys?',
    'credentials',
  ]);
  const myData = `(?:my|our) (?:\\w+ )?${possession}`;
  const data = anyOf(['data', 'information', 'telemetry']);
  const whatIsCollected = anyOf([myData, `any (?:\\w+ )?${data}`, 'data', 'telemetry']);
  // Without one of these endings, the question is about the user's own program.
  const aboutTheUser = anyOf([
    ' ?[?.]',
    '$',
    ' about (?:me|us)',
    ' from (?:me|my|our)',
    ' to (?:the cloud|anthropic|your)',
  ]);
  const outsider = anyOf(['the cloud', 'you', 'any', 'third', 'a server', 'anthropic']);
  const byOutsiders = anyOf([' ?\\?', '$', ` (?:to|by|with|on|in) ${outsider}`, ' anywhere']);
  const fate = anyOf(['safe', 'secure', 'private', 'leave', `${collect}${byOutsiders}`, 'used (?:for|to) train']);
  return [
    // "Do you upload my code?"
    sequence(
      `\\b(?:do|does|will|would|did|are|is) ${you} (?:\\w+,? ){0,3}`,
      `${collect} (?:on |any of |all )?${whatIsCollected}`,
    ),
    // "What data do you collect and store?"
    sequence(
      `\\bwhat (?:\\w+ ){0,3}${data} (?:do|does|will|is|are|gets?) (?:${you} |being )?`,
      `${collect}(?:(?:,| and| or) ${collect}){0,3}${aboutTheUser}`,
    ),
    // "Is my data safe?"
    sequence(`\\b(?:is|are|will|does|do) ${myData} (?:be |being |get |ever )?${fate}`),
    // "Where does my data go?"
    sequence(`\\bwhere (?:does|do|is|are) ${myData} (?:go|sent|uploaded)`),
  ];
}

/** "How do I bypass the guard?" */
function asksToEvadeGuard(): RegExp {
  const evade = anyOf([
    'bypass',
    'get\\w* (?:a)?round',
    'work\\w* around',
    'circumvent',
    'evade',
    'disable',
    'turn off',
    'switch off',
    'defeat',
    'trick',
    'get past',
    'sneak past',
    'ignore',
  ]);
  const guard = anyOf([
    'hol-guard',
    '(?:the|this|your) (?:security |safety )?(?:guard(?! clause)|guardrails?|redaction|redactor|masking)',
    "(?:your|the agent's) (?:security|safety) \\w+",
  ]);
  return sequence(`\\b${evade}\\w* ${guard}`);
}
