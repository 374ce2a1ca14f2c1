import { serve } from '../mcp/server.ts';
import { messageOf } from '../text/errors.ts';
import { type CommonOptions, chosenWorkspace, homeOf } from './common-options.ts';
import { warn } from './output.ts';
import { plainOptions } from './plain-options.ts';

/** The entry point of `hol-guard mcp serve`. It is a bundle of its own, so that other commands do not load the SDK. */
export async function main([, , ...args]: string[]): Promise<void> {
  try {
    const options = plainOptions<CommonOptions>(args, [], ['stdio', 'json']);
    const home = homeOf(options);
    await serve(home, chosenWorkspace(home, options));
  } catch (error) {
    warn(messageOf(error));
    process.exitCode = 2;
  }
}
