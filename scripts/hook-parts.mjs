/**
 * The parts of the hook that most calls do without, by the paths of their files and libraries. Each has a file and a
 * code cache of its own, which only a call that uses it reads.
 */
export const HOOK_PARTS = {
  powershell: /^src\/engine\/readers\/powershell\//,
  cmd: /^src\/engine\/readers\/cmd\//,
  code: /^src\/engine\/readers\/code\//,
  // Every review uses the files that these two leave out.
  checkpoints: /^src\/(?:app\/checkpoints\/(?!before-call)|app\/undo\/|system\/checkpoints\/)/,
  loss: /^src\/system\/loss\/(?!survey|size-tally)/,
};
