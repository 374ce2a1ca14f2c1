import { mapStrings } from './json.ts';

export type Dialect = 'bash' | 'powershell' | 'cmd';
export type Language = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'awk' | 'lua';

export interface Replacement {
  readonly before: string;
  readonly after: string;
  readonly everywhere?: boolean;
}

/** What a tool is asked to do, in terms that no harness owns. */
export type ToolCall =
  /** `hidesLaterInput`: the model can type into the running command, and no hook is shown that. */
  | { readonly kind: 'shell'; readonly dialect: Dialect; readonly command: string; readonly hidesLaterInput?: boolean }
  | { readonly kind: 'code'; readonly language: Language; readonly code: string }
  | { readonly kind: 'read'; readonly path: string }
  /** Shows several files at once. `selectedBy` says whether the paths may hold `*` and `?`, or stand for all below them. */
  | { readonly kind: 'read-many'; readonly paths: readonly string[]; readonly selectedBy: 'wildcard' | 'folder' }
  /** `pattern` is there only if it holds a mask. */
  | {
      readonly kind: 'search';
      readonly path: string;
      readonly glob?: string;
      readonly pattern?: string;
      readonly showsContent: boolean;
      /** Set where it prints only what matches, and not whole lines. */
      readonly cutsLines?: boolean;
    }
  | { readonly kind: 'write'; readonly path: string; readonly content: string }
  | { readonly kind: 'edit'; readonly path: string; readonly replacements: readonly Replacement[] }
  | { readonly kind: 'patch'; readonly patch: string }
  /** A web or MCP tool, whose arguments are free-form. */
  | { readonly kind: 'external'; readonly tool: string; readonly input: unknown }
  /** A tool that neither runs, reads, writes nor fetches. */
  | { readonly kind: 'inert' };

export function applyReplacement(text: string, { before, after, everywhere }: Replacement): string {
  return everywhere && before !== '' ? text.replaceAll(before, () => after) : text.replace(before, () => after);
}

export type ShellCall = Extract<ToolCall, { kind: 'shell' }>;

/** The call in words, without the content of any file. */
export function describeCall(toolCall: ToolCall): string {
  switch (toolCall.kind) {
    case 'shell':
      return toolCall.command;
    case 'code':
      return toolCall.code;
    case 'read':
    case 'search':
    case 'write':
    case 'edit':
      return `${toolCall.kind} ${toolCall.path}`;
    case 'read-many':
      return `read ${toolCall.paths.join(' ')}`;
    case 'external':
      return toolCall.tool;
    case 'patch':
    case 'inert':
      return toolCall.kind;
  }
}

/** How a text in a call will be read. */
export type Syntax = Dialect | 'code' | 'pattern' | 'plain';

/** The call with each of its texts replaced, always in the same order. */
export function mapTexts(call: ToolCall, replace: (text: string, syntax: Syntax) => string): ToolCall {
  const plain = (text: string): string => replace(text, 'plain');
  switch (call.kind) {
    case 'shell':
      return { ...call, command: replace(call.command, call.dialect) };
    case 'code':
      return { ...call, code: replace(call.code, 'code') };
    case 'read':
      return { ...call, path: plain(call.path) };
    case 'read-many':
      return { ...call, paths: call.paths.map(plain) };
    case 'search':
      return {
        ...call,
        path: plain(call.path),
        glob: call.glob && plain(call.glob),
        pattern: call.pattern && replace(call.pattern, 'pattern'),
      };
    case 'write':
      return { ...call, path: plain(call.path), content: plain(call.content) };
    case 'edit': {
      const replacements = call.replacements.map((each) => ({
        ...each,
        before: plain(each.before),
        after: plain(each.after),
      }));
      return { ...call, path: plain(call.path), replacements };
    }
    case 'patch':
      return { ...call, patch: plain(call.patch) };
    case 'external':
      return { ...call, input: mapStrings(call.input, plain) };
    case 'inert':
      return call;
  }
}

export function textsOf(call: ToolCall): string[] {
  const texts: string[] = [];
  mapTexts(call, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
