import { readFileSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { heading, median, milliseconds, row, runBeside, type Subject, timedAsync } from './measure.ts';
import { Project } from './project.ts';
import { ORDINARY_COMMAND, READING_COMMAND, Sandbox } from './sandbox.ts';

const AT_ONCE = 32;
const ROUNDS = 15;
const LARGE_PROJECT = 50_000;
/** By then the slow call has reached git. */
const HEAD_START_MS = 20;
const MEMORY_CALLS = 100_000;
const MEMORY_SAMPLES = 10;
const CALLS_IN_SESSION = 500;

async function medianOf(measure: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return median(times);
}

export async function benchLoad(sandbox: Sandbox): Promise<void> {
  const cold = new Sandbox().withoutResident();
  const payload = sandbox.payload('Bash', { command: READING_COMMAND });
  const subjects = {
    resident: sandbox.hook(payload),
    'resident off': cold.hook(payload),
    'cc-safety-net': sandbox.peerHook(payload),
  };
  heading(`${AT_ONCE} hooks at once, until the last has answered`);
  for (const [name, subject] of Object.entries(subjects)) {
    const runAll = (): Promise<unknown> => Promise.all(Array.from({ length: AT_ONCE }, () => runBeside(subject)));
    row(name, milliseconds(await medianOf(() => timedAsync(runAll))));
  }
  cold.remove();

  const project = new Project(sandbox, LARGE_PROJECT);
  const slow = project.before('Bash', { command: ORDINARY_COMMAND }, 'slow');
  const besideSlow = async (): Promise<number> => {
    const running = runBeside(slow);
    await delay(HEAD_START_MS);
    const [time] = await Promise.all([runBeside(subjects.resident), running]);
    return time;
  };
  heading(`A command that only reads, beside a checkpoint of ${LARGE_PROJECT} files`);
  row('the slow call', milliseconds(await medianOf(() => runBeside(slow))));
  row('the command alone', milliseconds(await medianOf(() => runBeside(subjects.resident))));
  row('the command beside it', milliseconds(await medianOf(besideSlow)));
  rmSync(project.folder, { recursive: true });
}

/** Calls of every common kind, no two alike, with a secret in some of the output. */
function callNumbered(sandbox: Sandbox, number: number): Subject {
  const session = {
    session_id: `session-${Math.floor(number / CALLS_IN_SESSION)}`,
    tool_use_id: `call-${number >> 1}`,
  };
  const before = (tool: string, input: object, expected?: string): Subject =>
    sandbox.hook(sandbox.payload(tool, input, session), expected);
  const event = (name: string, fields: object, expected?: string): Subject =>
    sandbox.hook(sandbox.payload('Bash', {}, { ...session, hook_event_name: name, ...fields }), expected);
  const after = (stdout: string, expected?: string): Subject =>
    event('PostToolUse', { tool_response: { stdout } }, expected);
  const file = `${sandbox.project}/src/main.ts`;
  const kinds = [
    () => before('Bash', { command: `grep -rn name_${number} src | head` }),
    () => after(`field_${number}: ${number}\n`.repeat(100)),
    () => before('Read', { file_path: `${sandbox.project}/src/file-${number}.ts` }),
    () => after(`DB_PASSWORD=Zq${number}x81kfLw\n`, 'REDACTED'),
    () => before('Edit', { file_path: file, old_string: 'two', new_string: `two ${number}` }),
    () => after(''),
    () => before('Bash', { command: `python3 -c "print(${number})" && npm test` }),
    () => after(`${number} passed`),
    () => event('MessageDisplay', { delta: `Line ${number} of the reply.\n` }),
    () => before('Bash', { command: `shutdown +${number % 100}` }, '"deny"'),
  ];
  return kinds[number % kinds.length]?.() ?? after('');
}

/** Linux only, since it reads the resident's memory from /proc. */
export async function benchMemory(sandbox: Sandbox): Promise<void> {
  const pid = sandbox.startResident();
  const megabytes = (field: string): string => {
    const kilobytes = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
    return `${(Number(kilobytes) / 1024).toFixed(0)} MB`;
  };
  heading("The resident's memory");
  row('at its start', megabytes('VmRSS'));
  const runSession = async (first: number): Promise<void> => {
    for (let number = first; number < first + CALLS_IN_SESSION; number++)
      await runBeside(callNumbered(sandbox, number));
  };
  // Two sessions at a time, so that both workers are used.
  for (let done = 0; done < MEMORY_CALLS; ) {
    await Promise.all([runSession(done), runSession(done + CALLS_IN_SESSION)]);
    done += 2 * CALLS_IN_SESSION;
    if (done % (MEMORY_CALLS / MEMORY_SAMPLES) === 0) row(`after ${done} calls`, megabytes('VmRSS'));
  }
  row('peak', megabytes('VmHWM'));
}
