import type { Dialect, Language } from '../../model/tool-call.ts';

/** What a script is written in: a shell's dialect, or a programming language. */
export type ScriptType =
  { readonly kind: 'shell'; readonly dialect: Dialect } | { readonly kind: 'code'; readonly language: Language };

interface ScriptTypeEntry {
  readonly type: ScriptType;
  readonly extensions: readonly string[];
  /** What a Markdown code fence or a tool's `language` argument calls it, besides the extensions. */
  readonly names: readonly string[];
  /** Finds its interpreter in a `#!` line, with variants such as `python3.12`, `jruby` and `gawk`. */
  readonly interpreter?: RegExp;
}

/** Bash comes last, since a `#!` line may start another interpreter through `sh`. */
const SCRIPT_TYPES: readonly ScriptTypeEntry[] = [
  { type: { kind: 'code', language: 'python' }, extensions: ['py'], names: ['python'], interpreter: /python|\buv\b/ },
  {
    type: { kind: 'code', language: 'javascript' },
    extensions: ['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'],
    names: ['javascript', 'typescript', 'node'],
    interpreter: /\b(?:node|nodejs|bun|deno|tsx)\b/,
  },
  { type: { kind: 'code', language: 'ruby' }, extensions: ['rb'], names: ['ruby'], interpreter: /ruby/ },
  { type: { kind: 'code', language: 'perl' }, extensions: ['pl'], names: ['perl'], interpreter: /perl/ },
  { type: { kind: 'code', language: 'php' }, extensions: ['php'], names: [], interpreter: /php/ },
  { type: { kind: 'code', language: 'awk' }, extensions: ['awk'], names: [], interpreter: /awk/ },
  { type: { kind: 'code', language: 'lua' }, extensions: ['lua'], names: [], interpreter: /lua/ },
  {
    type: { kind: 'shell', dialect: 'powershell' },
    extensions: ['ps1'],
    names: ['powershell', 'pwsh'],
    interpreter: /pwsh/i,
  },
  { type: { kind: 'shell', dialect: 'cmd' }, extensions: ['bat', 'cmd'], names: [] },
  {
    type: { kind: 'shell', dialect: 'bash' },
    extensions: ['sh', 'bash', 'zsh'],
    names: [],
    interpreter: /\b(?:sh|bash|zsh|dash|ksh)\b/,
  },
];

/** The type that a code fence's label or a tool's `language` argument names, in any case. */
export function scriptTypeNamed(name: string): ScriptType | undefined {
  const wanted = name.toLowerCase();
  return SCRIPT_TYPES.find(({ extensions, names }) => extensions.includes(wanted) || names.includes(wanted))?.type;
}

/** The type that a path's extension stands for, in any case. */
export function scriptTypeOfPath(path: string): ScriptType | undefined {
  const lowerCase = path.toLowerCase();
  return SCRIPT_TYPES.find(({ extensions }) => extensions.some((extension) => lowerCase.endsWith(`.${extension}`)))
    ?.type;
}

/** The type that a script's `#!` line asks for. */
export function scriptTypeOfShebang(text: string): ScriptType | undefined {
  const shebang = /^#![^\n]*/.exec(text)?.[0];
  if (shebang === undefined) return undefined;
  return SCRIPT_TYPES.find(({ interpreter }) => interpreter?.test(shebang))?.type;
}
