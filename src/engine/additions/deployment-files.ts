import { decodedText } from '../redact/base64.ts';
import { isScrambled } from '../redact/detectors/field-values.ts';
import { findSecrets } from '../redact/find.ts';
import { isPersonalKind } from '../redact/kinds.ts';
import { isDevelopmentValue } from '../redact/known/development-values.ts';
import { randomTokensIn } from '../redact/known/secret-values.ts';
import { isPlaceholder } from '../redact/placeholders.ts';
import type { Span } from '../redact/span.ts';

const TERRAFORM_VARIABLES = /\.tfvars(?:\.json)?$/;
const MANIFEST = /\.(?:ya?ml|json)$/;
const DOCUMENT_START = /^(?=---)/m;
/** At the top of a document, since further in it is a reference to one. */
const SECRET_KIND = /^(?:kind: ["']?Secret["']?| {0,4}"kind": ?"Secret",?)\s*$/m;
const BASE64 = /^[A-Za-z\d+/]+={0,2}$/;

/** The generated credentials in Terraform's variables, or in the Kubernetes Secrets of a manifest. */
export function deploymentCredentialsIn(fileName: string, text: string): Span[] {
  if (TERRAFORM_VARIABLES.test(fileName)) return generatedCredentialsIn(text, 0);
  if (!MANIFEST.test(fileName)) return [];
  let offset = 0;
  return text.split(DOCUMENT_START).flatMap((document) => {
    const start = offset;
    offset += document.length;
    return SECRET_KIND.test(document) ? generatedCredentialsIn(document, start) : [];
  });
}

function generatedCredentialsIn(text: string, offset: number): Span[] {
  return findSecrets(text)
    .filter(({ kind, start, end }) => !isPersonalKind(kind) && looksGenerated(text.slice(start, end)))
    .map((span) => ({ ...span, start: offset + span.start, end: offset + span.end }));
}

/** Any word looks random in base64, so it is judged decoded. */
function looksGenerated(written: string): boolean {
  const value = ((BASE64.test(written) && decodedText(written)) || written).trim();
  if (isPlaceholder(value) || isDevelopmentValue(value)) return false;
  return isScrambled(value) || randomTokensIn(value).length > 0;
}
