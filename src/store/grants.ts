import { now } from '../system/clock.ts';
import { newId } from '../system/ids.ts';
import { Documents } from './documents.ts';
import { recordEvent } from './events.ts';
import type { GuardHome } from './guard-home.ts';

/** What a grant covers. Every field that is present narrows it. Texts are sanitized, which keeps equal ones equal. */
export interface GrantScope {
  readonly rule?: string;
  /** Paths, or commands as written. */
  readonly targets?: readonly string[];
  /** A tool or an MCP server, by its artifact id. */
  readonly artifact?: string;
  readonly workspace?: string;
  readonly harness?: string;
}

/** A person's standing answer. */
export interface Grant extends GrantScope {
  readonly id: string;
  readonly time: string;
  readonly action: 'allow' | 'deny';
  readonly by: string;
  readonly reason?: string;
  readonly expires?: string;
}

function documents(home: GuardHome): Documents<Grant> {
  return new Documents(home.path('grants'));
}

/** The grants in force, oldest first. */
export function listGrants(home: GuardHome): Grant[] {
  const inForce = documents(home)
    .all()
    .filter(({ expires }) => expires === undefined || expires > now());
  return inForce.sort((one, other) => (one.time < other.time ? -1 : 1));
}

export function addGrant(home: GuardHome, draft: Omit<Grant, 'id' | 'time'>): Grant {
  const grant = { id: newId(), time: now(), ...draft };
  documents(home).put(grant.id, grant);
  recordEvent(home, {
    name: 'approval',
    harness: grant.harness ?? 'all',
    details: { outcome: 'grant-added', ...grant },
  });
  return grant;
}

export function removeGrant(home: GuardHome, { id, harness = 'all' }: Grant): void {
  if (documents(home).remove(id))
    recordEvent(home, { name: 'approval', harness, details: { outcome: 'grant-removed', id } });
}
