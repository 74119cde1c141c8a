"""Runs Netlib's Level-2 CBLAS testers on krylite, in both layouts.

Usage: netlib_test.py ADAPTER_FOLDER TESTER_FOLDER cpu|gpu

The testers exit with 0 whatever they find, so this reads their reports. It also compares the calls
that they claim with those that the adapter counted.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ADAPTER, TESTERS = (Path(folder).resolve() for folder in sys.argv[1:3])
DEVICE = sys.argv[3]

# Beyond the stock sizes, these pass a warp and a tile. On a GPU each call is several round trips.
SIZES = "0 1 2 3 5 9 33 65" if DEVICE == "cpu" else "0 1 2 5 65"
BANDS = "0 1 2 4 17" if DEVICE == "cpu" else "0 2 17"
INCREMENTS = "1 2 -1 -2" if DEVICE == "cpu" else "1 -2"


def settings(letter):
    lines = (TESTERS / f"{letter}in2").read_text().splitlines()
    lines[4:6] = ["F", "2"]  # no error exits; both layouts
    lines[7:13] = [
        line for values in (SIZES, BANDS, INCREMENTS) for line in (str(len(values.split())), values)
    ]
    return "\n".join(lines) + "\n"


def check(letter, routine_count):
    libraries = f"{ADAPTER}:{os.environ.get('LD_LIBRARY_PATH', '')}"
    with tempfile.TemporaryDirectory() as folder:
        run = subprocess.run(
            [TESTERS / f"x{letter}cblat2"],
            input=settings(letter),
            capture_output=True,
            text=True,
            cwd=folder,
            env=os.environ | {"LD_LIBRARY_PATH": libraries, "KRYLITE_TEST_DEVICE": DEVICE},
        )
    report = run.stdout + run.stderr
    assert run.returncode == 0, report
    passed = re.findall(
        r"(cblas_\w+) +PASSED THE .*COMPUTATIONAL TESTS \( *(\d+) CALLS", run.stdout
    )
    reached = {name: int(calls) for name, calls in re.findall(r"(cblas_\w+) (\d+)", run.stderr)}
    claimed = Counter()
    for name, calls in passed:
        claimed[name] += int(calls)

    assert list(Counter(name for name, _ in passed).values()) == [2] * routine_count, report
    assert claimed == reached, report
    print(f"x{letter}cblat2 on the {DEVICE}: {len(passed)} passed, {sum(reached.values())} calls")


for letter, routine_count in {"s": 16, "d": 16, "c": 17, "z": 17}.items():
    check(letter, routine_count)
