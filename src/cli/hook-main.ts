import { answerHook, type HookOptions } from '../harnesses/hook.ts';
import { writeAll } from '../text/descriptors.ts';
import { messageOf } from '../text/errors.ts';
import { printable } from '../text/printable.ts';
import { plainOptions } from './plain-options.ts';

type Options = HookOptions & { readonly exitOffset?: string };

/** The entry point of `hol-guard hook`. It is a bundle of its own, because it runs before every tool call. */
export function main([, ...args]: string[]): void {
  let offset = 0;
  try {
    const options = plainOptions<Options>(args, ['harness', 'event-file', 'exit-offset'], ['json', 'probe']);
    offset = Number(options.exitOffset ?? 0);
    const { stdout, stderr, exitCode } = answerHook(options);
    writeAll(1, stdout);
    writeAll(2, stderr);
    // Everything has been written, and leaving now spares Node its tidying up.
    process.exit(offset + exitCode);
  } catch (error) {
    writeAll(2, `hol-guard hook: ${printable(messageOf(error))}\n`);
    process.exitCode = offset + 2;
  }
}

export { warmUp } from '../harnesses/warm-up.ts';
