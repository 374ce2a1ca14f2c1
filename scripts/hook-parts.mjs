/**
 * The parts of the hook that most calls do without, by the paths of their files and libraries. Each has a file and a
 * code cache of its own, which only a call that uses it reads. The files that a pattern leaves out serve every review.
 */
export const HOOK_PARTS = {
  powershell: /^src\/engine\/readers\/powershell\//,
  cmd: /^src\/engine\/readers\/cmd\//,
  rules: /^src\/engine\/rules\/(?:families|file-)/,
  code: /^src\/engine\/readers\/code\/|node_modules\/@lezer\//,
  databases: /^src\/engine\/(?:readers\/sql\/|databases\/|programs\/databases\/)/,
  encodings: /node_modules\/@exodus\/bytes/,
  detectors:
    /^src\/engine\/redact\/(?:keyword-readers|field-names|detectors\/(?!chinese-fields|email-addresses|numbers))/,
  checkpoints: /^src\/(?:app\/checkpoints\/(?!before-call|pending-looks)|app\/undo\/|system\/checkpoints\/)/,
  loss: /^src\/system\/loss\/(?!survey|size-tally)/,
};
