import type { Language } from '../../../model/tool-call.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import type { Invocation } from '../../interpreter/invocation.ts';
import { vetText } from '../../interpreter/running.ts';
import { resolvePath } from '../../paths/resolve.ts';

const JAVASCRIPT_ENDINGS = ['', '.js', '.ts', '/index.js'];

/** A module runs only once, however often it is imported. */
const importedPaths = new WeakMap<Analysis, Set<string>>();

/** Reads a module that the call itself has written, since importing it runs it. */
export function followImport(invocation: Invocation, language: Language, name: string): void {
  const { analysis, context, machine } = invocation;
  const imported = importedPaths.get(analysis) ?? new Set();
  importedPaths.set(analysis, imported);
  for (const folder of context.folders) {
    for (const file of filesOf(language, name)) {
      analysis.spend(folder.length + file.length);
      const path = resolvePath(file, { platform: machine.platform, folder, native: true, temp: machine.temp });
      const code = analysis.files.writtenAt(path);
      if (!code || imported.has(path) || path.endsWith('.json')) continue;
      imported.add(path);
      if (vetText(invocation, code)) invocation.code(language, code);
    }
  }
}

function filesOf(language: Language, name: string): string[] {
  if (language === 'python') return [`${name.replaceAll('.', '/')}.py`];
  return language === 'javascript' && /^[./]/.test(name) ? JAVASCRIPT_ENDINGS.map((ending) => name + ending) : [];
}
