import { findIssuedCredentials } from '../../engine/redact/find.ts';
import type { SourceFile } from '../findings.ts';
import { isTestOrSample } from '../paths.ts';
import type { ScanRule, ScanSeverity } from '../rule.ts';
import type { ScanTarget } from '../target.ts';

export const HARDCODED_SECRET: ScanRule = {
  id: 'HARDCODED_SECRET',
  category: 'security',
  component: 'security',
  severity: 'high',
  title: 'A credential is written into a file',
  remedy: 'Revoke it, and read it from the environment.',
  barredBy: 'strict-security',
};

/** Keys that are typed by hand for a test or a guide. */
const MADE_UP = /1234|abcd|0000|test|fake|sample/i;
const OFTEN_PUBLIC_KINDS = ['jwt', 'google-api-key'];
/** How far before a private key's first line its `BEGIN` can be. */
const KEY_HEADER_LENGTH = 60;

export function checkCredentials({ findings }: ScanTarget, source: SourceFile): void {
  const { path, text } = source;
  for (const { start, end, kind } of findIssuedCredentials(text)) {
    // Each line of a private key is found by itself, and the first one stands for them all.
    if (kind === 'private-key' && !followsKeyHeader(text, start)) continue;
    if (MADE_UP.test(text.slice(start, end))) continue;
    const description = `It holds a credential of the kind ${kind}.`;
    findings.add(HARDCODED_SECRET, source, { at: start, description, severity: severityOf(kind, path) });
  }
}

function followsKeyHeader(text: string, index: number): boolean {
  return text.slice(Math.max(index - KEY_HEADER_LENGTH, 0), index).includes('BEGIN');
}

function severityOf(kind: string, path: string): ScanSeverity {
  if (isTestOrSample(path)) return 'low';
  return OFTEN_PUBLIC_KINDS.includes(kind) ? 'medium' : 'high';
}
