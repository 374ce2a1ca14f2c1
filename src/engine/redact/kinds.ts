export const PERSONAL_KINDS: readonly string[] = ['resident-id', 'bank-card', 'phone', 'email', 'private-ip'];

/** True for the kinds of mask that cover personal data, and not a credential. */
export function isPersonalKind(kind: string): boolean {
  return PERSONAL_KINDS.includes(kind);
}
