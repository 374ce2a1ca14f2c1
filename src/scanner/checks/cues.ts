import { anyOf, withFlags } from '../patterns.ts';

const SECRET_FILE = anyOf(
  /\.(?:ssh|aws|kube)\b/,
  /\.(?:netrc|npmrc|gnupg)/,
  /id_rsa/,
  /(?:credentials|auth)\.json/,
  /[ @/'"]\.env\b/,
);
const WHOLE_ENVIRONMENT = anyOf(/\(process\.env\)/, /\(os\.environ\)/, /\b(?:print)?env ?[|)]/);
const NETWORK = anyOf(/\b(?:curl|wget|iwr|irm|nc|ncat|socat) /, /\/dev\/tcp/);
const DECODING = /b64decode|base64 -|atob\(/;
const EVALUATION = anyOf(/\biex |Invoke-Expression/, /\b(?:eval|exec)\(.{0,40}(?:fetch|urlopen|requests\.|base64)/);
const DESTRUCTION = anyOf(/\b(?:mkfs|dd) /, /\brm -\w*[rR]/, /Remove-Item/, /rmtree\(/);
const TAMPERING = /disableAllHooks|hol-guard/;
const PERSISTENCE = /crontab|\.(?:ba|z)shrc/;

/** Reading every program in full would take too long. A danger of note has one of these in it. */
const CUE = anyOf(SECRET_FILE, WHOLE_ENVIRONMENT, NETWORK, DECODING, EVALUATION, DESTRUCTION, TAMPERING, PERSISTENCE);
const EVERY_CUE = withFlags('g', CUE);

export function mayBeDangerous(code: string): boolean {
  return CUE.test(code);
}

/** Where each sign of a possible danger starts. */
export function* cuesIn(code: string): Generator<number> {
  for (const { index } of code.matchAll(EVERY_CUE)) yield index;
}
