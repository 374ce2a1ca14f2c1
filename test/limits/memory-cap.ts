export const MEBIBYTE = 1024 * 1024;

/** A restriction for `Sandbox.runUnder`, to 512 MB. `ulimit` counts in kibibytes. */
export const MEMORY_CAP = `ulimit -d ${512 * 1024}; exec`;

/** Only Linux counts mapped memory against that limit. */
export const CAN_CAP_MEMORY = process.platform === 'linux';
