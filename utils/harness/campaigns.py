"""What the campaigns over seeded random programs share."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

from harness.programs import use_tools_of


@dataclass(frozen=True)
class Campaign:
    build: Path
    seeds: range
    jobs: int


def start_campaign(description: str | None) -> Campaign:
    """Reads the command line, and puts the build's tools on the path."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("build", type=Path)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.first_seed < 0:
        parser.error("--first-seed must not be negative")
    build = options.build.resolve()
    use_tools_of(build)
    seeds = range(options.first_seed, options.first_seed + options.count)
    return Campaign(build, seeds, options.jobs)
