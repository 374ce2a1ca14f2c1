import type { Verdict } from '../../engine/verdict.ts';
import type { Decision } from '../../model/decision.ts';
import { isStop } from '../../model/decision.ts';
import { counted, shortened } from '../../model/display.ts';
import { messageOf } from '../../model/errors.ts';
import { copiesIn } from '../../model/snapshot.ts';
import { now } from '../../system/clock.ts';
import type { Guard } from '../guard.ts';
import { AtRisk } from '../undo/at-risk.ts';
import { destroys } from '../undo/destroys.ts';
import { checkSize, saveFiles } from '../undo/save.ts';
import type { LocalContext } from './local-context.ts';

const MAX_SUMMARY = 500;

/** Whether a call can be undone. */
export interface SafetyCopy {
  readonly state: 'saved' | 'would-save' | 'nothing-to-save' | 'failed';
  /** What was saved, or why nothing could be, for the receipt and the stop message. */
  readonly text?: string;
  /** True when the snapshot covers all that the call was stopped for. */
  readonly isComplete: boolean;
}

export const NOTHING_TO_SAVE: SafetyCopy = { state: 'nothing-to-save', isComplete: false };

/** Saves what a call is about to destroy. For a call that is denied, it only works out whether that would succeed. */
export function saveBefore(
  guard: Guard,
  { machine, host, workspace }: LocalContext,
  { effects, findings }: Verdict,
  call: { readonly id: string; readonly summary: string; readonly action: Decision },
): SafetyCopy {
  try {
    const atRisk = new AtRisk(machine, host);
    for (const effect of effects) if (destroys(effect, host)) atRisk.add(effect);
    const { files, refs, covered } = atRisk;
    if (files.size + refs.length === 0) return NOTHING_TO_SAVE;
    checkSize(files);
    const isComplete = findings.every(
      (finding) => !isStop(finding.action) || covered.some((effect) => effect === finding.effect),
    );
    if (call.action === 'deny') return { state: 'would-save', isComplete };

    const { snapshots } = guard.stores;
    const entries = saveFiles(files, snapshots, host);
    const copies = copiesIn({ entries }).length + entries.filter(({ kind }) => kind === 'link').length;
    if (copies + refs.length === 0) return NOTHING_TO_SAVE;
    const summary = shortened(guard.sanitize(call.summary), MAX_SUMMARY);
    snapshots.add({ id: call.id, time: now(), workspace, summary, entries, refs });
    const saved = [
      ...(copies > 0 ? [counted(copies, 'file')] : []),
      ...(refs.length > 0 ? [counted(refs.length, 'ref')] : []),
    ];
    return { state: 'saved', text: `saved ${saved.join(' and ')}`, isComplete };
  } catch (error) {
    return { state: 'failed', text: `no copy could be saved: ${guard.sanitize(messageOf(error))}`, isComplete: false };
  }
}
