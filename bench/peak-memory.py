"""Runs a command in the given environment, and prints the peak resident memory of its largest process, in bytes."""

import json
import resource
import subprocess
import sys

environment, *command = sys.argv[1:]
subprocess.run(command, env=json.loads(environment), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
# macOS counts in bytes, and Linux in kibibytes.
print(peak if sys.platform == "darwin" else peak * 1024)
