import { UserError } from '../model/errors.ts';
import { hoursFromNow, now } from '../system/clock.ts';
import { Documents } from './documents.ts';
import type { GrantScope } from './grants.ts';
import type { GuardHome } from './guard-home.ts';
import { recordOutcome } from './outcomes.ts';

/** Long enough for a stop on Friday night to be answered on Monday. */
const REQUEST_HOURS = 72;
export const APPROVAL_HOURS = 1;

/** A stopped call that a person may let through. Its texts are sanitized. */
export interface ApprovalRequest {
  /** The id of the receipt that first recorded the stop. */
  readonly id: string;
  /** A keyed hash of the unredacted call and of all that it depends on. */
  readonly fingerprint: string;
  readonly time: string;
  readonly expires: string;
  readonly harness: string;
  readonly workspace: string;
  readonly tool: string;
  readonly summary: string;
  readonly action: 'ask' | 'deny';
  readonly rule: string;
  /** Why it was stopped, what would be lost, and whether that can be undone. */
  readonly explanation: readonly string[];
  /** What `--remember` would save; absent when the stop may only be lifted once. */
  readonly grants?: readonly GrantScope[];
  readonly approvedBy?: string;
}

/** Requests wait in one folder, and approvals in another until a retry takes them. Both are named by fingerprint. */
export class Approvals {
  private readonly waiting: Documents<ApprovalRequest>;
  private readonly approved: Documents<ApprovalRequest>;

  constructor(private readonly home: GuardHome) {
    this.waiting = new Documents(home.path('approvals', 'waiting'));
    this.approved = new Documents(home.path('approvals', 'approved'));
  }

  /** A call that is stopped again keeps the request, and so the id, that it has already. */
  request(draft: Omit<ApprovalRequest, 'time' | 'expires'>): ApprovalRequest {
    const earlier = this.unexpired(this.waiting, this.waiting.get(draft.fingerprint));
    const request = { ...draft, id: earlier?.id ?? draft.id, time: now(), expires: hoursFromNow(REQUEST_HOURS) };
    this.waiting.put(request.fingerprint, request);
    return request;
  }

  /** Newest first. */
  pending(): ApprovalRequest[] {
    return this.list(this.waiting);
  }

  unused(): ApprovalRequest[] {
    return this.list(this.approved);
  }

  /** Lets the call through once, unless a grant now does that. */
  approve(
    request: ApprovalRequest,
    by: string,
    { reason, isGranted }: { reason?: string; isGranted?: boolean } = {},
  ): void {
    this.takeWaiting(request);
    if (!isGranted)
      this.approved.put(request.fingerprint, { ...request, approvedBy: by, expires: hoursFromNow(APPROVAL_HOURS) });
    recordOutcome(this.home, request, { outcome: 'approved', by, reason });
  }

  /** Rejects a request, or takes back an approval that no retry has used. */
  reject(request: ApprovalRequest, by: string, reason?: string): void {
    if (!this.approved.remove(request.fingerprint)) this.takeWaiting(request);
    recordOutcome(this.home, request, { outcome: 'rejected', by, reason });
  }

  /** Uses up the approval for a call, if there is one. Of racing retries, only one gets it. */
  use(fingerprint: string): ApprovalRequest | undefined {
    const approval = this.unexpired(this.approved, this.approved.get(fingerprint));
    return approval && this.approved.remove(fingerprint) ? approval : undefined;
  }

  /** Drops a request that was answered in the harness's own prompt. */
  withdraw(fingerprint: string): void {
    this.waiting.remove(fingerprint);
  }

  private takeWaiting({ id, fingerprint }: ApprovalRequest): void {
    if (!this.waiting.remove(fingerprint))
      throw new UserError(`The request ${id} has been answered already.`, 'not-found');
  }

  private list(folder: Documents<ApprovalRequest>): ApprovalRequest[] {
    const requests = folder.all().flatMap((request) => this.unexpired(folder, request) ?? []);
    return requests.sort((one, other) => (one.time < other.time ? 1 : -1));
  }

  private unexpired(
    folder: Documents<ApprovalRequest>,
    request: ApprovalRequest | undefined,
  ): ApprovalRequest | undefined {
    if (!request || request.expires > now()) return request;
    if (folder.remove(request.fingerprint)) recordOutcome(this.home, request, { outcome: 'expired' });
    return undefined;
  }
}
