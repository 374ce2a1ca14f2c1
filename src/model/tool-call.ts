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
  | { readonly kind: 'search'; readonly path: string; readonly glob?: string; readonly showsContent: boolean }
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
