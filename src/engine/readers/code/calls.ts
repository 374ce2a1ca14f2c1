import { COSTS } from '../../interpreter/limits.ts';
import { anyOf, possibilitiesOf, variantsOf } from './alternatives.ts';
import type { CodeEnvironment } from './code-environment.ts';
import { type CodeValue, listOf, madeFrom, OPAQUE } from './code-value.ts';

const ERROR_PARAMETER = /^_*(?:e|er|err|error)?$/;

/** Calls whatever a value may be, with whatever its arguments may be. */
export function callValue(environment: CodeEnvironment, callee: CodeValue, args: CodeValue): CodeValue {
  const results = possibilitiesOf(callee).map((each) => {
    environment.spend(COSTS.codeOperand);
    return each.local ? each.local.run(args, each.receiver) : callLibrary(environment, each, args);
  });
  return anyOf(results);
}

export function callWith(environment: CodeEnvironment, callee: CodeValue, ...args: CodeValue[]): CodeValue {
  return callValue(environment, callee, listOf(args));
}

/** A function that the code hands to a library is taken to be called back, with the library's result. */
function callLibrary(environment: CodeEnvironment, callee: CodeValue, args: CodeValue): CodeValue {
  const given = [...(args.items ?? []), ...(args.fields?.values() ?? [])];
  const callbacks = given.flatMap(({ local }) => (local?.parameters ? [{ local, calls: local.calls }] : []));
  const count = (members: number): void => environment.spend(members * COSTS.codeListMember);
  const isKnown = environment.knows(callee);
  const results = (isKnown ? variantsOf(args, count) : [args]).map((variant) => {
    if (isKnown) environment.spend(sizeOf(callee.receiver, 1) + sizeOf(variant, 2));
    return environment.apply(callee, variant);
  });
  const result = anyOf(results);
  for (const { local, calls } of callbacks) {
    if (local.calls > calls) continue;
    const { parameters = [] } = local;
    const passed = { ...result, ...(result.items && madeFrom(result)), local: undefined };
    const isError = (name: string, index: number): boolean =>
      index === 0 && parameters.length > 1 && ERROR_PARAMETER.test(name);
    const values = parameters.map((name, index) => (isError(name, index) ? OPAQUE : passed));
    environment.control.perhaps(() => local.run(listOf(values), undefined));
  }
  return result;
}

/** How much a library function may have to go through. */
function sizeOf(subject: CodeValue | undefined, depth: number): number {
  if (!subject) return 0;
  let size = subject.value.text.length;
  if (depth === 0 || subject.isInstance) return size;
  for (const item of subject.items ?? []) size += 1 + sizeOf(item, depth - 1);
  for (const field of subject.fields?.values() ?? []) size += 1 + sizeOf(field, depth - 1);
  return size;
}
