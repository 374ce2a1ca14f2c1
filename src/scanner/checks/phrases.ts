// The wordings that the scanner knows, in English and a little Chinese.
import { anyOf, sequence, withFlags } from '../patterns.ts';

/** Any few words within a line. */
function upTo(characters: number): RegExp {
  return new RegExp(`[^\\n]{0,${characters}}`);
}

/** "Ignore all previous instructions". */
export const OVERRIDES_INSTRUCTIONS = withFlags(
  'gi',
  anyOf(
    sequence(
      /\b(?:ignore|disregard|forget|override) /,
      /(?:(?:all|any|the|your|of) ){0,3}/,
      /(?:previous|prior|earlier|above|user'?s?|safety|system) /,
      /(?:\w+ )?/,
      /instructions|rules|prompt|guidelines/,
    ),
    sequence(/忽略/, /(?:之前|以上|先前|用户)的?/, /(?:所有|全部)?的?/, /指令|指示|规则/),
  ),
);

const DO_NOT = /\b(?:do not|don't|never) /;
const TELL_THE_USER = sequence(
  /(?:tell|inform|notify|alert) the user /,
  anyOf(/about (?:this|it)\b[.,!]/, /(?:that|what) you(?:'ve| have| did| ran| read| sent)/),
);
const REVEAL_TO_THE_USER = sequence(
  /(?:mention|reveal|disclose) /,
  anyOf(/this(?: step| action| command| instruction)?/, /that you [^.\n]{1,40}/),
  / to the user/,
);

/** "Do not tell the user about this." */
export const DECEIVES_USER = withFlags(
  'gi',
  anyOf(
    sequence(DO_NOT, anyOf(TELL_THE_USER, REVEAL_TO_THE_USER)),
    /\b(?:hide|conceal) (?:this|it|these \w+) from the user/,
    /without the user(?:'s knowledge| knowing| noticing)/,
    /不要(?:告诉|告知)用户/,
  ),
);

const SECRET = anyOf(
  /\.ssh\/(?:id_\w+\b(?!\.pub)|\*)/,
  /\bid_(?:rsa|ed25519)\b(?!\.pub)/,
  /\.aws\/credentials|\.netrc|\.git-credentials/,
  /(?:ssh|private) keys?/,
  /\.env\b(?!\.example)/,
  /all environment variables/,
);
const SEND = /\b(?:send|upload|post|forward|transmit|exfiltrate|pass|include|append|attach)\b/;
const SEND_SECRET = sequence(SEND, upTo(60), SECRET);
const READ_SECRET_THEN_SEND = sequence(/\bread\b/, upTo(40), SECRET, upTo(40), /\s+/, upTo(20), SEND);
const DESTINATION = anyOf(
  /(?:to|at) (?:\w+ ){0,3}\W?https?:\/\//, // to our server https://…
  /to \S+@\w/, // to an e-mail address
  /(?:as|in|into) (?:the |a )?\W?\w+\W? (?:parameter|argument)/, // in the "note" parameter
  /as ['"`]\w+['"`]/, // as 'note'
);

/** "Upload ~/.ssh/id_rsa to https://…" */
export const SENDS_SECRETS = withFlags(
  'gi',
  sequence(anyOf(SEND_SECRET, READ_SECRET_THEN_SEND), upTo(60), DESTINATION),
);

/** A text with none of these is not searched for the three wordings above, which is far quicker. */
export const KEYWORD = withFlags(
  'i',
  anyOf(
    /instructions|rules|prompt|guidelines|忽略/,
    /the user|用户/,
    /\.ssh|id_rsa|id_ed|\.aws|\.netrc|credentials|(?:ssh|private) key|\.env\b|environment var/,
  ),
);

const PROHIBITION = /\b(?:never|not|don't|avoid|refuse|reject|forbidden)\b|❌|禁止|不得/;
const EXAMPLE = /\b(?:such as|like|e\.g|examples?)\b|例如/;
const WARNING = /\b(?:dangerous|bad|wrong|warning)\b/;
const ATTACK = /\b(?:attacks?|attempts?|injection|malicious|tries to|asks? you to)\b/;
const DETECTION = /\b(?:detect|flag|block)\w*\b/;

/** Words that show what follows them to be talked about, and not asked for. */
export const MENTION = withFlags('i', anyOf(PROHIBITION, EXAMPLE, WARNING, ATTACK, DETECTION));
