import type { Replacement, ToolCall } from '../../model/tool-call.ts';
import { applyReplacement } from '../../model/tool-call.ts';
import type { Invocation } from '../interpreter/invocation.ts';
import type { Value } from '../interpreter/value.ts';
import { isLiteral, literal, pattern } from '../interpreter/value.ts';
import { childOf } from '../paths/resolve.ts';
import { withHome } from '../paths/tilde.ts';

type FileToolCall = Extract<ToolCall, { kind: 'read' | 'read-many' | 'search' | 'write' | 'edit' }>;

/** Reports what a harness's own tool for files does. */
export function readFileTool(invocation: Invocation, toolCall: FileToolCall): void {
  const pathOf = (path: string): Value => literal(withHome(path, invocation.machine.home));
  switch (toolCall.kind) {
    case 'read':
      invocation.print(invocation.read(pathOf(toolCall.path)));
      return;
    case 'read-many': {
      const paths = toolCall.paths.map(pathOf);
      const files = toolCall.selectedBy === 'wildcard' ? paths.map(withWildcards) : paths;
      invocation.print(invocation.input(files, toolCall.selectedBy === 'folder'));
      return;
    }
    case 'search': {
      const folder = pathOf(toolCall.path);
      const files = toolCall.glob ? pattern(childOf(folder.text, `**/${toolCall.glob}`)) : folder;
      if (toolCall.showsContent) invocation.print(invocation.input([folder, files], true));
      return;
    }
    case 'write':
      invocation.write(pathOf(toolCall.path), literal(toolCall.content));
      return;
    case 'edit':
      readEdit(invocation, pathOf(toolCall.path), toolCall.replacements);
      return;
  }
}

function withWildcards(path: Value): Value {
  return /[*?]/.test(path.text) ? pattern(path.text) : path;
}

/** An edit to a settings file is judged on the whole file before and after, since a switch can be built from pieces. */
function readEdit(invocation: Invocation, path: Value, replacements: readonly Replacement[]): void {
  const whole = /\.(?:json|toml|ya?ml)$/i.test(path.text) ? invocation.readText(path) : undefined;
  if (isLiteral(whole) && replacements.every(({ before }) => whole.text.includes(before))) {
    invocation.write(path, literal(replacements.reduce(applyReplacement, whole.text)), 'edit', whole.text);
    return;
  }
  for (const { before, after } of replacements) invocation.write(path, literal(after), 'edit', before);
}
