import { isMap, isScalar, isSeq, type Node } from 'yaml';
import { lineEndOf } from '../../../formats/lines.ts';
import { parseYaml } from '../../../formats/yaml-config.ts';
import { UserError } from '../../../model/errors.ts';
import type { JsonObject } from '../../../model/json.ts';

export const NAME = 'hol-guard';

export function parseConfig(text: string, path: string): JsonObject {
  return Object(parseYaml(text, path).toJS());
}

function isEnabled(text: string, path: string): boolean {
  return [Object(parseConfig(text, path).plugins).enabled].flat().includes(NAME);
}

/** Adds our name to `plugins.enabled` as text, so that nothing else in the file changes. */
export function withGuard(text = '', path: string): string {
  if (isEnabled(text, path)) return text;
  const edited = inserted(text, path);
  try {
    if (isEnabled(edited, path)) return edited;
  } catch {
    // Reported below, with the remedy.
  }
  throw new UserError(
    `${path} has a "plugins" entry that cannot be extended. Run "hermes plugins enable ${NAME}", then install again.`,
  );
}

function inserted(text: string, path: string): string {
  const document = parseYaml(text, path);
  const lineEnd = lineEndOf(text);
  const before = (node: Node, inFlow: string, inBlock: string): string => {
    const start = node.range?.[0] ?? 0;
    const { flow, items } = Object(node);
    if (flow) return text.slice(0, start + 1) + inFlow + (items.length > 0 ? ', ' : '') + text.slice(start + 1);
    const indent = ' '.repeat(start - text.lastIndexOf('\n', start) - 1);
    return text.slice(0, start) + inBlock + lineEnd + indent + text.slice(start);
  };
  const [plugins, enabled] = [document.get('plugins', true), document.getIn(['plugins', 'enabled'], true)];
  if (isSeq(enabled)) return before(enabled, NAME, `- ${NAME}`);
  const blank = [enabled, plugins].find((node) => isScalar(node) && node.value === null);
  if (isScalar(blank) && blank.range) {
    const value = blank === enabled ? `[${NAME}]` : `{ enabled: [${NAME}] }`;
    const rest = text.slice(blank.range[1]);
    return `${text.slice(0, blank.range[0]).trimEnd()} ${value}${rest.startsWith('#') ? ' ' : ''}${rest}`;
  }
  if (isMap(plugins)) return before(plugins, `enabled: [${NAME}]`, `enabled: [${NAME}]`);
  return `${text}${/(?:^|\n)$/.test(text) ? '' : lineEnd}plugins:${lineEnd}  enabled: [${NAME}]${lineEnd}`;
}

export function withoutGuard(text: string, path: string): string {
  const enabled = parseYaml(text, path).getIn(['plugins', 'enabled'], true);
  const ours = isSeq(enabled) ? enabled.items.find((item) => isScalar(item) && item.value === NAME) : undefined;
  if (!isSeq(enabled) || !isScalar(ours) || !ours.range) return text;
  const [start, end] = ours.range;
  if (enabled.flow) return text.slice(0, start) + text.slice(end).replace(/^\s*, ?/, '');
  return text.slice(0, text.lastIndexOf('\n', start) + 1) + text.slice(end).replace(/^.*(?:\r?\n|$)/, '');
}
