"""Times the Matrix Market reader beside SciPy's, and writes the figures as krylite-bench does.

krylite is timed as the whole command `krylite info`, start-up and norm included. SciPy is timed
inside this process, as mmread(path).tocsr().
"""

import argparse
import gzip
import json
import math
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy


def sample_files(folder: Path, entries: int) -> Iterator[Path]:
    random = np.random.default_rng(1)
    n = entries // 10
    shuffled = scipy.sparse.coo_array(
        (random.standard_normal(entries), random.integers(n, size=(2, entries))), shape=(n, n)
    )
    by_rows = shuffled.tocsr()
    forms = {
        "sorted by row": (by_rows, {}),
        "sorted by column": (shuffled.tocsc(), {}),
        "shuffled": (shuffled, {}),
        "symmetric": (by_rows + by_rows.T, {"symmetry": "symmetric"}),
        "complex": (by_rows * (1 + 0.3j), {}),
        "pattern": (by_rows, {"field": "pattern"}),
    }
    for name, (matrix, options) in forms.items():
        scipy.io.mmwrite(folder / f"{name}.mtx", matrix, **options)
        yield folder / f"{name}.mtx"

    zipped = folder / "gzipped.mtx.gz"
    with (folder / "sorted by row.mtx").open("rb") as plain, gzip.open(zipped, "wb", 1) as output:
        shutil.copyfileobj(plain, output)
    yield zipped


def median_us(call: Callable[[], object]) -> float:
    def elapsed() -> float:
        start = time.perf_counter()
        call()
        return time.perf_counter() - start

    return round(1e6 * statistics.median(elapsed() for _ in range(5)))


def describe(krylite: Path, path: Path) -> Any:
    command = [str(krylite), "info", "--json", "--device", "cpu", str(path)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def read_with_scipy(path: Path) -> Any:
    return scipy.io.mmread(path).tocsr()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--krylite", type=Path, default=Path("build/dev/bin/krylite"))
    parser.add_argument("--entries", type=int, default=5_000_000)
    parser.add_argument("--json", type=Path, help="write the results to this file")
    options = parser.parse_args()

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for path in sample_files(Path(folder), options.entries):
            report = describe(options.krylite, path)
            norm = np.linalg.norm(read_with_scipy(path).data)
            if not math.isclose(report["frobenius_norm"], norm):
                raise SystemExit(f"{path.name}: the two readers disagree")
            ours = median_us(partial(describe, options.krylite, path))
            peer = median_us(partial(read_with_scipy, path))
            name = path.name.partition(".")[0]
            print(f"{name:<18}{ours / 1e6:6.2f} s {peer / ours:6.2f}x SciPy")
            rows.append(
                {
                    "suite": "read",
                    "case": name,
                    "scalar": "c128" if report["field"] == "complex" else "f64",
                    "ours_us": ours,
                    "peer": "SciPy",
                    "peer_us": peer,
                    "limit_us": None,
                }
            )

    if options.json:
        run = {
            "device": report["device_name"],
            "versions": {"SciPy": scipy.__version__},
            "rows": rows,
        }
        options.json.write_text(json.dumps(run, indent=1) + "\n")


if __name__ == "__main__":
    main()
