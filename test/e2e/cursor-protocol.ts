// The messages between Cursor's SDK and its server, with the field numbers of the SDK's own protobuf definitions.
import { decode, encode } from './protobuf.ts';

const SERVER_MESSAGE = { interactionUpdate: 1, exec: 2 };
const INTERACTION_UPDATE = { textDelta: 1, turnEnded: 14 };
const TEXT_DELTA = { text: 1 };
const EXEC = { id: 1, shellStreamArgs: 14, execId: 15 };
const SHELL_ARGS = { command: 1, workingDirectory: 2, timeout: 3, toolCallId: 4, simpleCommands: 5, parsingResult: 8 };
const PARSING_RESULT = { executableCommands: 2 };
const EXECUTABLE_COMMAND = { name: 1, fullText: 3 };

const APPEND_REQUEST = { hexData: 1, binaryData: 4 };
const CLIENT_MESSAGE = { execControl: 5 };
const EXEC_CONTROL = { streamClose: 1 };

const FRAME_FLAG = { message: 0, endOfStream: 2 };
const COMMAND_TIMEOUT_MS = 30_000;

/** The Connect protocol puts a flag and a 32-bit length before each message of a stream. */
function frame(flag, bytes) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  return Buffer.concat([Buffer.from([flag]), length, bytes]);
}

const messageFrame = (message) => frame(FRAME_FLAG.message, encode(message));

/** Asks the client to run a shell command. */
export function shellRequest({ command, cwd, turn }) {
  const [program] = command.split(' ');
  const parsed = { [EXECUTABLE_COMMAND.name]: program, [EXECUTABLE_COMMAND.fullText]: command };
  const shellArgs = {
    [SHELL_ARGS.command]: command,
    [SHELL_ARGS.workingDirectory]: cwd,
    [SHELL_ARGS.timeout]: COMMAND_TIMEOUT_MS,
    [SHELL_ARGS.toolCallId]: `call_${turn}`,
    [SHELL_ARGS.simpleCommands]: program,
    [SHELL_ARGS.parsingResult]: { [PARSING_RESULT.executableCommands]: parsed },
  };
  const id = turn + 1;
  return messageFrame({
    [SERVER_MESSAGE.exec]: { [EXEC.id]: id, [EXEC.shellStreamArgs]: shellArgs, [EXEC.execId]: `exec-${id}` },
  });
}

/** Says the text, ends the turn and closes the stream. */
export function finalReply(text) {
  const updates = [
    { [INTERACTION_UPDATE.textDelta]: { [TEXT_DELTA.text]: text } },
    { [INTERACTION_UPDATE.turnEnded]: {} },
  ];
  const frames = updates.map((update) => messageFrame({ [SERVER_MESSAGE.interactionUpdate]: update }));
  return Buffer.concat([...frames, frame(FRAME_FLAG.endOfStream, Buffer.from('{}'))]);
}

/** The client's message inside a `BidiAppend` request. */
export function clientMessageIn(body) {
  const fields = decode(body);
  return fields[APPEND_REQUEST.binaryData] ?? Buffer.from(String(fields[APPEND_REQUEST.hexData]), 'hex');
}

export function endsCommand(clientMessage) {
  const control = decode(clientMessage)[CLIENT_MESSAGE.execControl];
  return control !== undefined && EXEC_CONTROL.streamClose in decode(control);
}
