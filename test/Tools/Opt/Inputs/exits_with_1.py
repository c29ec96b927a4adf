"""Runs a command, prints its errors, and succeeds only if its exit status is 1."""

import subprocess
import sys

sys.exit(subprocess.run(sys.argv[1:], stderr=sys.stdout, check=False).returncode != 1)
