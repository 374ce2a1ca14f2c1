"""Runs programs in turn, and prints each run's wall time, peak memory, status and output as JSON.

Node copies its own page tables to start a program, which would add a millisecond or two to both sides of every ratio,
and it cannot see a child's memory. The plan comes as JSON on standard input.
"""

import json
import os
import signal
import sys
import tempfile
import time

# Linux counts in kilobytes, and macOS in bytes.
MEMORY_UNIT = 1 if sys.platform == "darwin" else 1024


def run(subject, payload):
    os.chdir(subject["cwd"])
    reader, writer = os.pipe()
    with tempfile.TemporaryFile() as output:
        streams = [
            (os.POSIX_SPAWN_DUP2, reader, 0),
            (os.POSIX_SPAWN_DUP2, output.fileno(), 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        command = [subject["command"], *subject["args"]]
        start = time.perf_counter()
        pid = os.posix_spawnp(command[0], command, subject["env"], file_actions=streams, setsigdef=[signal.SIGPIPE])
        os.close(reader)
        try:
            os.write(writer, payload)
        except BrokenPipeError:
            # The peer stops reading a payload that is over its limit.
            pass
        os.close(writer)
        _, status, usage = os.wait4(pid, 0)
        elapsed = time.perf_counter() - start
        output.seek(0)
        return {
            "milliseconds": elapsed * 1000,
            "peakBytes": usage.ru_maxrss * MEMORY_UNIT,
            "status": os.waitstatus_to_exitcode(status),
            "stdout": output.read().decode(errors="replace"),
        }


plan = json.load(sys.stdin)
subjects = [(subject, subject["input"].encode()) for subject in plan["subjects"]]
json.dump([[run(*subject) for subject in subjects] for _ in range(plan["rounds"])], sys.stdout)
