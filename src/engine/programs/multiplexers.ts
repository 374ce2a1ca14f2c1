import type { Invocation } from '../interpreter/invocation.ts';
import { concat, literal, type Value, withText } from '../interpreter/value.ts';
import { oneOf } from '../word-lists.ts';
import { program } from './declare.ts';

const startsCommand = oneOf(`
  new new-session new-window neww split-window splitw split run-shell run respawn-pane respawnp respawn-window respawnw
  display-popup popup pipe-pane pipep`);
const typesKeys = oneOf('send-keys send');
const KEYS = new Map([
  ['Enter', '\n'],
  ['C-m', '\n'],
  ['C-j', '\n'],
  ['C-c', '\n'],
  ['Space', ' '],
]);
const ENTER_IN_SCREEN = /\\[nr]|\^M/g;

function tmuxCommand(invocation: Invocation, [verb, ...args]: readonly Value[]): void {
  const name = verb?.text ?? '';
  const spec = { valued: '-t -s -n -c -e -x -y -F', flags: '-d -h -v -b -k -A -P', stopsAtOperand: true };
  const options = invocation.options(spec, args);
  const { operands } = options;
  const folder = options.value('-c');
  if (typesKeys(name)) {
    const keys = operands.map((key) => withText(key, KEYS.get(key.text) ?? key.text));
    // tmux types its words with nothing between them, but they are often written as if it did not.
    invocation.shell(concat(keys, ' '));
  } else if (startsCommand(name) && operands.length > 0) {
    invocation.run(operands.length > 1 ? operands : [literal('sh'), literal('-c'), ...operands], { folder });
  }
}

export const tmux = program(
  { valued: '-L -S -f -c -T', flags: '-2 -C -D -l -N -u -v -V', stopsAtOperand: true },
  (invocation, options, words) => {
    for (const command of options.values('-c')) invocation.shell(command);
    const commands: Value[][] = [[]];
    for (const word of words) {
      if (word.text === ';') commands.push([]);
      else commands.at(-1)?.push(word);
    }
    for (const command of commands) tmuxCommand(invocation, command);
  },
);

export const screen = program(
  { valued: '-S -c -p -t -T -e -h', flags: '-d -D -m -L -X -U -A -q', stopsAtOperand: true },
  (invocation, options, words) => {
    const [verb, text] = words;
    if (!options.has('-X')) invocation.run(words);
    else if (verb?.text === 'stuff' && text) invocation.shell(withText(text, text.text.replace(ENTER_IN_SCREEN, '\n')));
    else if (verb?.text === 'exec' || verb?.text === 'screen') invocation.run(words.slice(1));
  },
);
