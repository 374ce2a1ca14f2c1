import { SOME_NAME } from '../../../interpreter/environment.ts';
import { listed, narrowed, originOf, texts, type Value, withOrigin, withText } from '../../../interpreter/value.ts';
import { matchesWildcard } from '../../../paths/glob.ts';
import { baseName, childOf, parentOf } from '../../../paths/resolve.ts';
import { isSecretName } from '../../../redact/secret-names.ts';
import { bounded, type Data, dataOf, gathered, NOTHING, opaque, textData, textOf } from '../data.ts';
import { readProperty, runMethod } from '../dotnet/members.ts';
import type { Cmdlet, CmdletCall, CmdletTable } from './cmdlet.ts';

/** A test of the name alone, which narrows a listing as `-Filter` would. */
const NAME_TEST = /^\s*(?:\$_\.)?(name|extension) +-(?:eq|like) +['"]?([\w.*-]+)['"]?\s*$/i;
const MAX_TEST_LENGTH = 200;
const OFTEN_HIDDEN = [
  'invoke-expression',
  'iex',
  'remove-item',
  'invoke-webrequest',
  'invoke-restmethod',
  'iwr',
  'irm',
];

const forEachObject: Cmdlet = {
  positional: ['process', 'argumentlist'],
  named: ['begin', 'end', 'throttlelimit'],
  aliases: { membername: 'process', parallel: 'process' },
  run(cmdlet) {
    const { runner, session, input = opaque() } = cmdlet;
    const body = cmdlet.get('process');
    const runOnce = (name: string): Data => {
      const block = cmdlet.get(name)?.block;
      return block ? runner.block(block) : NOTHING;
    };
    if (!body?.block) {
      // In place of a block may stand the name of a member.
      const member = textOf(body).text.toLowerCase();
      if (member === 'delete')
        return runMethod(member, { session, runner, target: input, args: [cmdlet.get('argumentlist') ?? NOTHING] });
      return readProperty(input, member);
    }

    const { block } = body;
    const first = runOnce('begin');
    const items = input.values.length > 0 ? bounded(input.values) : opaque().values;
    const outputs = items.map((item) => runner.block(block, { ...input, values: [item], isChoice: false }));
    return gathered([first, ...outputs, runOnce('end')]);
  },
};

/** What is left of a value after `Where-Object`. */
function narrowedBy(test: string, value: Value): Value {
  const [, property, wanted = ''] = NAME_TEST.exec(test.slice(0, MAX_TEST_LENGTH)) ?? [];
  if (property && originOf(value, 'environment') && isSecretName(wanted.replaceAll('*', '')))
    return withOrigin(value, { kind: 'token', name: wanted });
  if (!property || !originOf(value, 'listing') || baseName(value.text) !== '*') return narrowed(value);
  const name = property.toLowerCase() === 'name' ? wanted : `*${wanted}`;
  return listed(withText(value, childOf(parentOf(value.text), name)), { isFiltered: true });
}

const whereObject: Cmdlet = {
  positional: ['filterscript'],
  aliases: { property: 'filterscript' },
  run({ runner, invocation, bound, input = NOTHING }) {
    const block = bound.get('filterscript')?.block;
    if (block) runner.block(block, { ...input, isChoice: true });
    const test = block?.text ?? texts(invocation.args).join(' ');
    return { ...input, values: input.values.map((value) => narrowedBy(test, value)) };
  },
};

function selectProperty(cmdlet: CmdletCall): Data {
  const { input = NOTHING } = cmdlet;
  const property = (cmdlet.get('expandproperty') ?? cmdlet.get('property'))?.values;
  const picked = property?.length === 1 ? readProperty(input, property[0]?.text.toLowerCase() ?? '') : input;
  return { ...picked, values: picked.values.map(narrowed) };
}

/** A pattern such as `*ke-E*` is a way to name a command without spelling it. */
function commandNamed(cmdlet: CmdletCall): Data {
  const name = cmdlet.text('name');
  const match = OFTEN_HIDDEN.find((each) => matchesWildcard(name.text.slice(0, MAX_TEST_LENGTH).toLowerCase(), each));
  return dataOf(withText(name, match ?? name.text));
}

const showsOnHost: Cmdlet = {
  rest: 'object',
  named: ['foregroundcolor', 'backgroundcolor', 'separator'],
  aliases: { message: 'object', value: 'object' },
  switches: ['nonewline'],
  run({ invocation, bound, input }) {
    invocation.analysis.terminal.write(textOf(bound.get('object') ?? input), invocation.context.cause);
    return NOTHING;
  },
};

export const PIPELINE_CMDLETS: CmdletTable = {
  'foreach-object foreach %': forEachObject,
  'where-object where ?': whereObject,
  'select-object select format-table ft format-list fl': {
    positional: ['property'],
    named: ['expandproperty', 'first', 'last', 'skip', 'skiplast', 'index'],
    switches: ['unique', 'autosize', 'wrap'],
    run: selectProperty,
  },
  'sort-object sort out-string get-unique out-host': { run: ({ input }) => input },
  'write-output echo write': {
    rest: 'inputobject',
    run: ({ bound, input }) => bound.get('inputobject') ?? input,
  },
  'write-host write-warning write-error write-information set-clipboard': showsOnHost,
  'out-null start-sleep sleep set-strictmode write-verbose write-debug': { run: () => NOTHING },
  'measure-object measure test-path get-filehash get-acl convertto-securestring': { run: () => opaque() },
  'get-date get-random new-guid': { run: () => textData(SOME_NAME) },
  'set-variable sv new-variable nv': {
    positional: ['name', 'value'],
    run(cmdlet) {
      cmdlet.session.set(cmdlet.text('name').text, cmdlet.get('value') ?? NOTHING);
      return NOTHING;
    },
  },
  'set-alias sal new-alias nal': {
    positional: ['name', 'value'],
    run(cmdlet) {
      cmdlet.session.aliases.set(cmdlet.text('name').text.toLowerCase(), cmdlet.text('value').text);
      return NOTHING;
    },
  },
  'get-command gcm get-alias gal': { positional: ['name'], run: commandNamed },
  'get-variable gv': {
    positional: ['name'],
    switches: ['valueonly'],
    run: (cmdlet) => cmdlet.session.get(cmdlet.text('name').text),
  },
};
