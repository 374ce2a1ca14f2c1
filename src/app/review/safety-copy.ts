import type { Verdict } from '../../engine/verdict.ts';
import { isStop } from '../../model/decision.ts';
import { counted, shortened } from '../../model/display.ts';
import { messageOf } from '../../model/errors.ts';
import { copiesIn } from '../../model/snapshot.ts';
import type { GuardHome } from '../../store/guard-home.ts';
import { SnapshotStore } from '../../store/snapshots.ts';
import { now } from '../../system/clock.ts';
import { AtRisk } from '../undo/at-risk.ts';
import type { Destruction } from '../undo/destroys.ts';
import { checkSize, saveFiles } from '../undo/save.ts';
import type { LiveSituation } from './situation.ts';

const MAX_SUMMARY = 500;

/** Whether a call can be undone, in words for the receipt and the stop message. */
export interface Undoing {
  readonly state: 'saved' | 'would-save' | 'nothing-to-save' | 'failed';
  readonly text: string;
  /** True when the snapshot covers all that the call was stopped for. */
  readonly isComplete: boolean;
}

/** Saves what a call is about to destroy. For a call that is denied, it only works out whether that would succeed. */
export function saveBefore(
  home: GuardHome,
  { machine, host, workspace }: LiveSituation,
  { action, findings }: Verdict,
  destructions: readonly Destruction[],
  receipt: { readonly id: string; summary(): string },
): Undoing {
  try {
    const atRisk = new AtRisk(machine, host);
    for (const effect of destructions) atRisk.add(effect);
    checkSize(atRisk.files);
    const { files, refs, covered } = atRisk;
    const isComplete = findings.every(
      (finding) => !isStop(finding.action) || covered.some((effect) => effect === finding.effect),
    );
    const nothing = { state: 'nothing-to-save', text: '', isComplete: false } as const;
    if (files.size + refs.length === 0) return nothing;
    if (action === 'deny') return { state: 'would-save', text: '', isComplete };

    const store = new SnapshotStore(home);
    const entries = saveFiles(files, store, host);
    const copies = copiesIn({ entries }).length + entries.filter(({ kind }) => kind === 'link').length;
    if (copies + refs.length === 0) return nothing;
    const summary = shortened(home.sanitize(receipt.summary()), MAX_SUMMARY);
    store.add({ id: receipt.id, time: now(), workspace, summary, entries, refs });
    const saved = [
      ...(copies > 0 ? [counted(copies, 'file')] : []),
      ...(refs.length > 0 ? [counted(refs.length, 'ref')] : []),
    ];
    return { state: 'saved', text: `saved ${saved.join(' and ')}`, isComplete };
  } catch (error) {
    return { state: 'failed', text: `no copy could be saved: ${home.sanitize(messageOf(error))}`, isComplete: false };
  }
}
