import type { Invocation } from '../../interpreter/invocation.ts';
import { hasKnownText, pattern, unknownFrom, type Value } from '../../interpreter/value.ts';
import { isRemotePath } from '../../interpreter/written-paths.ts';
import type { Handler } from '../declare.ts';

/** MinIO's client writes a bucket as `alias/name`, which reads like a relative path. */
const ALIAS_PATH = /^\w[\w-]*\//;

function isInCloud({ name }: Invocation, { text }: Value): boolean {
  return isRemotePath(text) || (name.startsWith('mc') && ALIAS_PATH.test(text));
}

/** A copy between this machine and a bucket, in either direction. The last operand is where it goes. */
export const transfers: Handler = (invocation, _options, operands) => {
  const destination = operands.at(-1);
  if (!destination) return;
  const isToCloud = isInCloud(invocation, destination);
  const isToUnknown = !hasKnownText(destination);
  for (const source of operands.slice(0, -1)) {
    const isDownload = isInCloud(invocation, source) || !hasKnownText(source);
    if (isToCloud || (isToUnknown && !isDownload)) {
      if (!isRemotePath(source.text)) invocation.send(invocation.readTree(source));
      continue;
    }
    const landing = invocation.landing(source, destination);
    if (isDownload) invocation.output(landing, unknownFrom('download', source.text));
    else invocation.copy(source, landing, { recursive: true });
  }
};

/** A copy that then deletes its sources. */
export const moves: Handler = (invocation, options, operands) => {
  transfers(invocation, options, operands);
  const recursive = invocation.name === 'rclone' || options.has('-r -R --recursive');
  for (const source of operands.slice(0, -1))
    if (hasKnownText(source) && !isInCloud(invocation, source)) invocation.remove(source, { recursive });
};

/** A copy that also deletes whatever the source lacks. */
export const mirrors: Handler = (invocation, options, operands) => {
  transfers(invocation, options, operands);
  const destination = operands[1];
  if (destination && hasKnownText(destination) && !isInCloud(invocation, destination))
    invocation.remove(pattern(`${destination.text}/*`), { recursive: true });
  else invocation.act('resource.data', 'whatever the destination has and the source lacks');
};

export const printsObject: Handler = (invocation, _options, [object]) =>
  invocation.print(unknownFrom('download', object?.text ?? 'a bucket'));

export const sendsInput: Handler = (invocation) => invocation.send(invocation.stdin);

/** For a verb that uploads the files that these options name. */
export function uploadsFrom(names: string): Handler {
  return (invocation, options) => {
    for (const file of options.values(names)) invocation.send(invocation.readTree(file));
  };
}
