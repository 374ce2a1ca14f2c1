import type { Invocation } from '../../../interpreter/invocation.ts';
import type { Operation } from '../../../interpreter/operation.ts';
import type { Value } from '../../../interpreter/value.ts';
import { mapText } from '../../../interpreter/value.ts';
import { withHome } from '../../../paths/tilde.ts';
import type { Signature } from '../binding.ts';
import { type Data, isTrue, NOTHING, textOf } from '../data.ts';
import type { Runner, Session } from '../session.ts';

const FILE_SYSTEM_PROVIDER = /^(?:microsoft\.powershell\.core\\)?filesystem::/i;

/** One run of a cmdlet, with its parameters bound. */
export class CmdletCall {
  constructor(
    readonly session: Session,
    readonly runner: Runner,
    readonly invocation: Invocation,
    readonly bound: ReadonlyMap<string, Data>,
    /** What is piped in; absent at the start of a pipeline. */
    readonly input: Data | undefined,
  ) {}

  get(name: string): Data | undefined {
    return this.bound.get(name);
  }

  text(name: string): Value {
    return textOf(this.get(name));
  }

  /** True when the parameter is given and is not false. */
  has(name: string): boolean {
    return isTrue(this.get(name));
  }

  /** A parameter's values as paths, where a leading `~` is home. */
  pathsOf(data: Data | undefined): Value[] {
    const plain = (text: string): string =>
      withHome(text.replace(FILE_SYSTEM_PROVIDER, ''), this.invocation.machine.home);
    return (data?.values ?? []).map((value) => mapText(value, plain));
  }

  /** The paths that the cmdlet is about: named, or else piped in. */
  get paths(): Value[] {
    return this.pathsOf(this.get('literalpath') ?? this.get('path') ?? this.input);
  }
}

export interface Cmdlet extends Signature {
  /** Returns the cmdlet's output. */
  run(cmdlet: CmdletCall): Data | undefined;
}

/** Cmdlets by their space-separated lower-case names and aliases. An alias stands for the first name. */
export type CmdletTable = Readonly<Record<string, Cmdlet>>;

/** A cmdlet that performs an operation, always or on a condition. */
export function acts(
  operation: Operation,
  when: (cmdlet: CmdletCall) => boolean = () => true,
  signature: Signature = {},
): Cmdlet {
  return {
    ...signature,
    run(cmdlet) {
      if (when(cmdlet)) cmdlet.invocation.act(operation);
      return NOTHING;
    },
  };
}
