import type { Decision } from './decision.ts';
import type { JsonObject } from './json.ts';

/** The journal's format. A reader refuses a record from a later one. */
export const FORMAT_VERSION = 1;

/** One reviewed call. It never holds a file's content. */
export interface Receipt {
  readonly id: string;
  readonly time: string;
  readonly harness: string;
  readonly workspace: string;
  readonly session?: string;
  readonly tool: string;
  readonly summary: string;
  readonly action: Decision;
  readonly rule?: string;
  readonly severity?: string;
  readonly reason?: string;
  /** For a call that would have been stopped: who let it through, and how. */
  readonly liftedBy?: string;
  /** What was saved before the call, or why nothing could be. */
  readonly undo?: string;
}

/** What became of a stop. `ran` and `refused` are answers at the harness's own prompt; the next two, with the CLI. */
export interface Answer {
  readonly outcome: 'ran' | 'refused' | 'approved' | 'rejected' | 'expired' | 'unattended';
  readonly by?: string;
  readonly reason?: string;
}

/** Something that a harness loads: an MCP server, a hook, a skill, a plugin or a file of instructions. */
export interface Artifact {
  readonly id: string;
  readonly name: string;
  readonly type: 'mcp_server' | 'hook' | 'skill' | 'plugin' | 'instructions';
  readonly scope: 'global' | 'project';
  readonly configPath: string;
  readonly hash: string;
  readonly command?: string;
  readonly args?: readonly string[];
  readonly url?: string;
  readonly transport?: string;
  readonly publisher?: string;
  /** The scanner's worst finding, or `clean`. */
  readonly scan?: string;
}

/** All that one harness was seen to load, for the user and for one workspace. */
export interface Survey {
  readonly time: string;
  readonly harness: string;
  readonly workspace: string;
  readonly artifacts: readonly Artifact[];
}

export const EVENT_NAMES = ['start', 'verdict', 'approval', 'redaction', 'guidance', 'undo'] as const;

/** Something that the audit logs record. */
export interface GuardEvent {
  readonly time: string;
  readonly name: (typeof EVENT_NAMES)[number];
  readonly harness: string;
  readonly details: Readonly<Record<string, unknown>>;
}

export type JournalRecord =
  | ({ readonly type: 'event' } & GuardEvent)
  | ({ readonly type: 'receipt' } & Receipt)
  | ({ readonly type: 'outcome'; readonly time: string; readonly receipt: string } & Answer)
  /** An artifact, by its inventory key, was approved with this content. */
  | { readonly type: 'acceptance'; readonly time: string; readonly key: string; readonly hash: string }
  | ({ readonly type: 'survey' } & Survey);

const REQUIRED_TEXTS: Readonly<Record<JournalRecord['type'], readonly string[]>> = {
  event: ['time', 'name', 'harness'],
  receipt: ['time', 'id', 'harness', 'workspace', 'tool', 'summary', 'action'],
  outcome: ['time', 'receipt', 'outcome'],
  acceptance: ['time', 'key', 'hash'],
  survey: ['time', 'harness', 'workspace'],
};

/** Damage can leave a line that is still JSON, and one such line must not keep the rest from being read. */
export function isRecord(value: JsonObject): value is JsonObject & JournalRecord {
  const type = value.type as JournalRecord['type'];
  if (value.v !== FORMAT_VERSION || !Object.hasOwn(REQUIRED_TEXTS, type)) return false;
  const hasTexts = REQUIRED_TEXTS[type].every((key) => typeof value[key] === 'string');
  return hasTexts && (type !== 'survey' || Array.isArray(value.artifacts));
}

/** The guard's own MCP tools, under whatever prefix a harness gives them. */
export function isOwnTool(tool: string): boolean {
  return tool.includes('guard') && /hol[-_]guard[_:/-]+(?:search|fetch|get_guard_status)$/.test(tool);
}
