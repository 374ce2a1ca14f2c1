import * as z from 'zod/mini';
import { isPersonalKind } from '../../engine/redact/kinds.ts';
import type { Found } from '../../engine/redact/redactor.ts';
import { attempt } from '../../model/errors.ts';
import { lazy } from '../../model/lazy.ts';
import { decrypt, encrypt } from '../../system/cipher.ts';
import { bestEffort } from '../best-effort.ts';
import type { Guard } from '../guard.ts';

/** Of one output. A model uses few of the addresses in a dump, and a file's own values need no store. */
const MAX_VALUES = 2000;

const Lot = lazy(() => z.record(z.string(), z.string()));

/** Gathers the personal data that one output's masks stand for, so that a later call can have it back. */
export class PersonalDataLot {
  private readonly values = new Map<string, string>();

  readonly add = ({ kind, value }: Found, mask: string): void => {
    if (isPersonalKind(kind) && this.values.size < MAX_VALUES) this.values.set(mask, value);
  };

  save(guard: Guard): void {
    if (this.values.size === 0) return;
    const text = JSON.stringify(Object.fromEntries(this.values));
    bestEffort('keep the values behind masks', () => guard.stores.personalData.add(encrypt(keyOf(guard), text)));
  }
}

/** The personal data behind the masks of the last day. */
export function personalValues(guard: Guard): Map<string, string> {
  const key = keyOf(guard);
  const lots = guard.stores.personalData.lots().map((lot) => attempt(() => Lot().parse(JSON.parse(decrypt(key, lot)))));
  return new Map(lots.flatMap((lot) => Object.entries(lot ?? {})));
}

function keyOf({ redactor }: Guard): Buffer {
  return Buffer.from(redactor.digest('key:personal data'), 'hex');
}
