import { resolve } from 'node:path';
import type { JsonObject } from '../../../model/json.ts';
import type { ToolCall } from '../../../model/tool-call.ts';

/** More shells than any one dsh has open; the oldest is forgotten. */
const MOST_SHELLS = 1000;

/** A shell that outlives a call. */
export interface Shell {
  /** Where it may be: a `cd` can fail. */
  readonly folders: readonly string[];
  /** Text typed into a terminal that has not run yet. */
  readonly typed: string;
}

/** A call as its shell will see it, and the shell's key if it outlives the call. */
export interface Placed {
  readonly call: ToolCall;
  readonly folders: readonly string[];
  readonly key?: string;
  /** True when the text stays at the prompt, to be continued by the next call. */
  readonly isUnfinished?: boolean;
}

/** Follows dsh's persistent shells and terminals from call to call. */
export class Shells {
  private readonly shells = new Map<string, Shell>();

  place(session: string, startFolder: string, tool: string, input: JsonObject, call: ToolCall): Placed {
    if (call.kind !== 'shell') return { call, folders: [startFolder] };
    // The persistent shell has the same name as the one-off, and differs in taking nothing but a command.
    if (tool !== 'terminal_send' && 'description' in input)
      return { call, folders: [resolve(startFolder, String(input.workdir ?? ''))] };

    const key = `${session} ${tool === 'terminal_send' ? input.sessionId : tool}`;
    const { folders, typed } = this.shells.get(key) ?? { folders: [startFolder], typed: '' };
    const isUnsent = tool === 'terminal_send' && input.submit === false && !call.command.endsWith('\n');
    const command = typed + call.command + (!isUnsent && call.command.endsWith('\\') ? '\n' : '');
    const isUnfinished = isUnsent || (tool === 'terminal_send' && command.endsWith('\\\n'));
    return { call: { ...call, command }, folders, key, isUnfinished };
  }

  openTerminal(session: string, terminal: unknown, folder: string): void {
    this.set(`${session} ${terminal}`, { folders: [folder], typed: '' });
  }

  set(key: string, shell: Shell): void {
    this.shells.delete(key);
    this.shells.set(key, shell);
    const [oldest = ''] = this.shells.keys();
    if (this.shells.size > MOST_SHELLS) this.shells.delete(oldest);
  }
}
