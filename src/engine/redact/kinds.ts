import { oneOf } from '../word-lists.ts';

/** True for the kinds of mask that cover personal data, and not a credential. */
export const isPersonalKind = oneOf('resident-id bank-card phone email private-ip');
