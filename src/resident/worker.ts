import { realpathSync, rmSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { answerWholeHookText } from '../app/answer-hook.ts';
import { openGuard } from '../app/guard.ts';
import { ANSWER_WITHIN_MS, parseHookArguments, printed } from '../hook/command.ts';
import { warmUp } from '../hook/warm-up.ts';
import { attempt } from '../model/errors.ts';
import { RESIDENT_SIGNATURE } from '../model/installation.ts';
import { decline, sendReply } from './call.ts';
import type { Job, WorkerNews, WorkerSetup } from './messages.ts';

// A thread of the resident. It answers one call at a time, with a guard that is opened for that call alone.

/** Were the review of so little ever stuck, the launcher would end the resident, and a new Node would deny in time. */
const SHORT_PAYLOAD = 4096;

function report(news: WorkerNews): void {
  parentPort?.postMessage(news);
}

/** False if it has left the call to a new Node. */
function answer({ call, id, takenAt }: Job, later: (() => void)[]): boolean {
  const { cwd, env, args, payload } = call.request;
  const given = parseHookArguments(args);
  const guard = openGuard(
    { cwd: realpathSync.native(cwd), env },
    {
      guardHome: given['guard-home'],
      attempt: { id, isRetry: false },
      answerBy: takenAt + ANSWER_WITHIN_MS,
      isSupervised: payload.length < SHORT_PAYLOAD,
      afterAnswer: (work) => later.push(work),
    },
  );
  if (!guard.settings.resident && !given['probe-resident']) {
    report('unwanted');
    return false;
  }
  const reply = answerWholeHookText(guard, given, payload);
  if (!reply) return false;
  const signed = given['probe-resident'] ? { ...reply, stderr: `${reply.stderr}${RESIDENT_SIGNATURE}\n` } : reply;
  if (sendReply(call, printed(signed, given))) later.push(() => guard.finishAttempt());
  return true;
}

function run(job: Job): void {
  const later: (() => void)[] = [];
  if (!attempt(() => answer(job, later))) decline(job.call);
  report('answered');
  for (const work of later) attempt(work);
  report('free');
}

const { scratch }: WorkerSetup = workerData;
attempt(() => warmUp(scratch));
rmSync(scratch, { recursive: true, force: true });
parentPort?.on('message', run);
report('free');
