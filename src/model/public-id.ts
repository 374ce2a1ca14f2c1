import { sha256OfText } from './digest.ts';

/** `artifact` and `device` are older names for `inventory`, which `guard-mcp.v1` still accepts. */
const PUBLIC_ID = /^(receipt|inventory|artifact|device):([0-9a-f]{24})$/;
const DIGITS = 24;

/** The digits by which MCP clients know an entry. */
export function publicDigits(kind: string, internalId: string): string {
  return sha256OfText(`${kind}:${internalId}`).slice(0, DIGITS);
}

export function publicId(kind: 'receipt' | 'inventory', internalId: string): string {
  return `${kind}:${publicDigits(kind, internalId)}`;
}

export function parsePublicId(id: string): { readonly kind: string; readonly digits: string } | undefined {
  const [, kind, digits] = PUBLIC_ID.exec(id) ?? [];
  return kind && digits ? { kind, digits } : undefined;
}
