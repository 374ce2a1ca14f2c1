import { resolve } from 'node:path';
import { anything } from '../../../formats/schemas.ts';
import type { JsonObject } from '../../../model/json.ts';
import type { ToolCall } from '../../../model/tool-call.ts';
import { fields, optionalText } from '../../calls/fields.ts';

/** A one-off shell takes a description. The persistent one has the same name, and takes nothing but a command. */
const shellFields = fields({ description: anything, workdir: optionalText });
const terminalFields = fields({ sessionId: anything, submit: anything });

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
    const terminal = tool === 'terminal_send' ? terminalFields(input) : undefined;
    const { description, workdir = '' } = shellFields(input);
    if (!terminal && description !== undefined) return { call, folders: [resolve(startFolder, workdir)] };

    const key = `${session} ${terminal ? terminal.sessionId : tool}`;
    const { folders, typed } = this.shells.get(key) ?? { folders: [startFolder], typed: '' };
    const isUnsent = terminal?.submit === false && !call.command.endsWith('\n');
    const continuesLine = !isUnsent && call.command.endsWith('\\');
    const command = typed + call.command + (continuesLine ? '\n' : '');
    const isUnfinished = isUnsent || (terminal !== undefined && command.endsWith('\\\n'));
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
