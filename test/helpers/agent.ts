import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { noteCallEnd } from '../../src/app/checkpoints/after-call.ts';
import { guardIn } from './app.ts';

const GIT_IDENTITY =
  '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[protocol "file"]\nallow = always\n';

/** An agent in a sandbox, whose commands really run there. Each ask is answered yes. */
export class Agent {
  #calls = 0;

  constructor(box, session = 's') {
    this.box = box.write({ '~/.gitconfig': GIT_IDENTITY });
    this.session = session;
  }

  prompt() {
    const event = { hook_event_name: 'UserPromptSubmit', session_id: this.session, prompt: 'Go on.' };
    this.box.hook(JSON.stringify(event));
    return this;
  }

  /** Sends the event before a tool. `end` stands for the one after it, and returns what there is to tell. */
  begin(tool, input) {
    const id = `call_${++this.#calls}`;
    const reply = this.box.hook(this.box.payload(tool, input, { session_id: this.session, tool_use_id: id }));
    const end = (more) => noteCallEnd(guardIn(this.box), { callId: `${this.session}-${id}`, ...more });
    return { ...reply, end };
  }

  /** A command that is announced and never run. */
  announce(command) {
    return this.begin('Bash', { command });
  }

  run(command) {
    const call = this.announce(command);
    if (call.decision === 'deny') throw new Error(`${command}: ${call.reason}`);
    const { status } = this.box.run('bash', ['-c', command]);
    return { ...call, status, ...call.end() };
  }

  /** Runs a command inside a program that the guard cannot read. */
  runHidden(command) {
    const call = this.announce('make work');
    const { status } = this.box.run('bash', ['-c', command]);
    return { ...call, status, ...call.end() };
  }

  write(name, content) {
    const call = this.begin('Write', { file_path: this.box.path(name), content });
    this.box.write({ [name]: content });
    return { ...call, ...call.end() };
  }
}

/** What a person does, which the guard never hears of. */
export function byHand(box, script) {
  const { status, stdout, stderr } = box.run('bash', ['-ec', script]);
  if (status !== 0) throw new Error(`${script}: ${stderr}`);
  return stdout;
}

/** Every path below a folder but `.git`, with its mode and its content's hash or its destination. Names are bytes. */
export function treeOf(folder, below = '') {
  const pathOf = (name) => Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, 'latin1')]);
  const entries = readdirSync(pathOf(below), 'latin1').flatMap((entry) => {
    const name = below + entry;
    const stats = lstatSync(pathOf(name));
    const mode = (stats.mode & 0o7777).toString(8);
    if (entry === '.git') return [];
    if (stats.isSymbolicLink()) return [[name, `link ${readlinkSync(pathOf(name), 'latin1')}`]];
    if (stats.isDirectory()) return [[name, `folder ${mode}`], ...Object.entries(treeOf(folder, `${name}/`))];
    return [
      [
        name,
        `file ${mode} ${createHash('sha1')
          .update(readFileSync(pathOf(name)))
          .digest('hex')}`,
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** The paths of the copies in a sandbox's store. */
export function copiesOf(box) {
  const folder = box.path('~/.hol-guard/snapshots/contents');
  return existsSync(folder) ? readdirSync(folder).map((name) => `${folder}/${name}`) : [];
}
