import type { Parser } from '@lezer/common';
import { parser as javaScriptParser } from '@lezer/javascript';
import { parser as pythonParser } from '@lezer/python';
import { lazy } from '../../../model/lazy.ts';
import type { Analysis } from '../../interpreter/analysis.ts';
import { Invocation } from '../../interpreter/invocation.ts';
import { LimitReached } from '../../interpreter/limits.ts';
import type { ProcessContext } from '../../interpreter/process-context.ts';
import type { Value } from '../../interpreter/value.ts';
import { readUnparsedCode } from '../unparsed.ts';
import { CodeEnvironment } from './code-environment.ts';
import { Evaluator } from './evaluator/evaluator.ts';
import { functionsOf } from './functions/index.ts';
import type { ModuleReader } from './imports.ts';
import { translateJavaScript } from './javascript/statements.ts';
import { exported } from './module-exports.ts';
import { withoutMagics } from './python/magics.ts';
import { translatePython } from './python/statements.ts';
import { type Parsed, parse, type Syntax } from './syntax/parse.ts';
import type { Node } from './syntax/tree.ts';

interface Grammar {
  /** The ways to read the text, of which the first with the fewest errors is taken. */
  readonly readings: readonly ((code: string) => { readonly parser: Parser; readonly text: string } | undefined)[];
  readonly translate: (root: Syntax, code: string) => Node;
}

const typeScriptParser = lazy(() => javaScriptParser.configure({ dialect: 'ts' }));
const jsxParser = lazy(() => javaScriptParser.configure({ dialect: 'ts jsx' }));

const GRAMMARS: Readonly<Record<'python' | 'javascript', Grammar>> = {
  python: {
    readings: [
      (text) => ({ parser: pythonParser, text }),
      (code) => {
        const text = withoutMagics(code);
        return text === code ? undefined : { parser: pythonParser, text };
      },
    ],
    translate: translatePython,
  },
  javascript: {
    readings: [
      (text) => ({ parser: typeScriptParser(), text }),
      (text) => (/<\/[A-Za-z>]|\/>/.test(text) ? { parser: jsxParser(), text } : undefined),
    ],
    translate: translateJavaScript,
  },
};

/** How much of the line after an error counts as not understood. */
const UNPARSED_LENGTH = 200;

/** Reads Python, JavaScript or TypeScript for what it does with files, processes, the network and databases. */
export function readParsedCode(
  analysis: Analysis,
  context: ProcessContext,
  language: keyof typeof GRAMMARS,
  code: Value,
  args: readonly Value[],
): void {
  analysis.step(context.depth);
  const invocation = new Invocation(analysis, context, language, args);
  evaluate(invocation, language, code, (evaluator) => evaluator.runProgram(code.text));
}

function moduleReader(language: keyof typeof GRAMMARS): ModuleReader {
  return (invocation, code) =>
    evaluate(invocation, language, code, (evaluator) =>
      exported(evaluator.environment, evaluator.runModule(code.text)),
    );
}

function evaluate<Result>(
  invocation: Invocation,
  language: keyof typeof GRAMMARS,
  code: Value,
  run: (evaluator: Evaluator) => Result,
): Result {
  const { analysis } = invocation;
  const environment = new CodeEnvironment(invocation, language, code, functionsOf(language), moduleReader(language));
  let limit: string | undefined;
  const evaluator = new Evaluator(environment, (source) => {
    const { parsed, text } = bestReading(analysis, GRAMMARS[language], source);
    limit ??= parsed.limit;
    if (parsed.errors.length > 0)
      readUnparsedCode(invocation, unparsedText(parsed, text), 'the code has a syntax error');
    return GRAMMARS[language].translate(parsed.root, text);
  });
  environment.control = evaluator;
  const result = run(evaluator);
  environment.finish();
  if (limit) throw new LimitReached(limit);
  return result;
}

function bestReading(analysis: Analysis, { readings }: Grammar, code: string): { parsed: Parsed; text: string } {
  const tried: { parsed: Parsed; text: string }[] = [];
  for (const reading of readings) {
    const { parser, text } = reading(code) ?? {};
    if (!parser || text === undefined) continue;
    const parsed = parse(parser, text);
    analysis.spend(parsed.cost);
    tried.push({ parsed, text });
    if (parsed.errors.length === 0 || parsed.limit) break;
  }
  return tried.reduce((best, each) => (each.parsed.errors.length < best.parsed.errors.length ? each : best));
}

/** The lines on which the parser lost its way, around each error. */
function unparsedText({ errors }: Parsed, code: string): string {
  const pieces: string[] = [];
  let end = 0;
  for (const { at, within } of errors) {
    // The grammar wants a value after `yield`, which Python does not.
    if (at < end || within.startsWith('Yield')) continue;
    const before = code.slice(Math.max(end, at - UNPARSED_LENGTH), at);
    const [after = ''] = code.slice(at, at + UNPARSED_LENGTH).split('\n', 1);
    pieces.push(before.slice(before.lastIndexOf('\n') + 1) + after);
    end = at + after.length;
  }
  return pieces.join('\n');
}
