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
  const variants = environment.knows(callee) ? variantsOf(args, count) : [args];
  const result = anyOf(variants.map((each) => environment.apply(callee, each)));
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
