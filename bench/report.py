"""Writes docs/performance.md and its chart from bench/results/*.json and bench/suites.toml."""

import json
import re
import statistics
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

BENCH = Path(__file__).parent
DOCS = BENCH.parent / "docs"

INTRODUCTION = """\
<!-- Written by bench/report.py. -->
# Performance

A ratio is the peer's time over krylite's, so above 1 krylite is faster. Means are geometric, over a
suite's double-precision cases. A percentage is the share of the hardware limit: the least bytes
that the job must move, over the bandwidth measured in the same run. Data that fits in a cache can
pass 100%.

`krylite-bench --suite NAME` times the public interface and each of the peer's algorithms, in
one process and on the same non-zero data. It checks every result, warms up, lets krylite and the
fastest peer take turns, and keeps the medians. GPU work is timed with events, and a peer's set-up
is not timed. The raw figures are in [bench/results](../bench/results).

![Each case's ratio, by suite](performance.svg)
"""


@dataclass(frozen=True)
class Case:
    name: str
    scalar: str
    microseconds: float
    ratio: float | None
    share_of_limit: float | None
    memory: list[int | None]

    @staticmethod
    def of(row: dict[str, Any]) -> "Case":
        ours = row["ours_us"]
        ratio, share = (row[key] / ours if row[key] else None for key in ("peer_us", "limit_us"))
        memory = [row.get(f"{name}_bytes") for name in ("result", "workspace", "peer_workspace")]
        return Case(row["case"], row["scalar"], ours, ratio, share, memory)

    def cell(self) -> str:
        ratio = "peer refuses" if self.ratio is None else times(self.ratio)
        return ratio if self.share_of_limit is None else f"{ratio} ({self.share_of_limit:.0%})"


@dataclass(frozen=True)
class Suite:
    name: str
    about: dict[str, Any]
    run: dict[str, Any]
    cases: list[Case]

    def ratios(self, pattern: str = "", scalar: str = "") -> list[float]:
        """By default in the type of the first case, which has double precision."""
        scalar = scalar or self.cases[0].scalar
        chosen = (c for c in self.cases if c.scalar == scalar and re.search(pattern, c.name))
        return [c.ratio for c in chosen if c.ratio]

    def mean(self, pattern: str = "", scalar: str = "") -> str:
        return times(statistics.geometric_mean(self.ratios(pattern, scalar)))


def times(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x"


def duration(microseconds: float) -> str:
    return f"{microseconds:.1f} µs" if microseconds < 1000 else f"{microseconds / 1000:.2f} ms"


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def load_suites() -> list[Suite]:
    suites = []
    for name, about in tomllib.loads((BENCH / "suites.toml").read_text()).items():
        run = json.loads((BENCH / "results" / f"{name}.json").read_text())
        suites.append(Suite(name, about, run, [Case.of(row) for row in run["rows"]]))
    return suites


def summary(suites: list[Suite]) -> str:
    def line(s: Suite) -> list[str]:
        return [f"`{s.name}`", s.about["peer"], s.mean(), times(min(s.ratios())), s.about["target"]]

    return table(["Suite", "Peer", "Mean", "Worst", "Target"], map(line, suites))


def grid(cases: list[Case]) -> str:
    """A case named "what, variant" stands in the row "what". Variants and types are columns."""
    several_types = len({c.scalar for c in cases}) > 1
    cells: dict[str, dict[str, Case]] = {}
    for case in cases:
        row, _, variant = case.name.partition(", ")
        column = f"{variant} {case.scalar}".strip() if several_types or not variant else variant
        cells.setdefault(row, {})[column] = case
    columns = list(dict.fromkeys(column for row in cells.values() for column in row))

    def line(name: str, row: dict[str, Case]) -> list[str]:
        first = next(row[c] for c in columns if c in row)
        figures = (row[c].cell() if c in row else "" for c in columns)
        return [name, duration(first.microseconds), *figures]

    return table(["Case", "Time of the first", *columns], (line(*row) for row in cells.items()))


def memory_table(cases: list[Case]) -> str:
    def line(case: Case) -> list[str]:
        return [case.name, *("" if n is None else f"{n / 1e6:,.1f}" for n in case.memory)]

    return table(["Case", "Result", "Workspace", "The peer's workspace"], map(line, cases))


def folded(title: str, text: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{text}\n</details>\n"


def section(suite: Suite) -> str:
    setting = [f"{name} {version}" for name, version in suite.run["versions"].items()]
    for name, rate in suite.run.get("limits_gb_per_s", {}).items():
        setting += [f"{name.replace('_', ' ')} {rate:,.0f} GB/s"] if rate else []
    scalars = dict.fromkeys(c.scalar for c in suite.cases)
    means = [f"{scalar} {suite.mean(scalar=scalar)}" for scalar in scalars]
    means += [f"{name} {suite.mean(rule)}" for name, rule in suite.about.get("groups", {}).items()]

    parts = [
        f"## {suite.about['title']} (`{suite.name}`)\n",
        f"{suite.about['text']}\n",
        f"{suite.run['device']}: {', '.join(setting)}.\n",
        f"Means: {', '.join(means)}.\n",
    ]
    for title, rule in suite.about.get("tables", {}).items():
        cases = [c for c in suite.cases if re.search(rule, f"{c.name}/{c.scalar}")]
        parts.append(folded(title, grid(cases)))
    if "tables" not in suite.about:
        parts.append(grid(suite.cases))
    if measured := [c for c in suite.cases if c.scalar == "f64" and c.memory[0] is not None]:
        parts.append(folded("Peak memory in MB, f64", memory_table(measured)))
    return "\n".join(parts)


def draw_chart(suites: list[Suite]) -> None:
    figure = Figure(figsize=(8, 0.9 + 0.35 * len(suites)), layout="constrained")
    axes = figure.add_subplot()
    for y, suite in enumerate(suites):
        ratios = suite.ratios()
        axes.scatter(ratios, [y] * len(ratios), s=18, alpha=0.4, color="tab:blue", linewidths=0)
        axes.scatter(statistics.geometric_mean(ratios), y, s=250, marker="|", color="black")
    axes.axvline(1, color="tab:red", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("peer's time / krylite's time: each double-precision case, and the mean")
    axes.set_yticks(range(len(suites)), [f"{s.name} / {s.about['peer']}" for s in suites])
    axes.set_ylim(len(suites) - 0.5, -0.5)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "krylite"}):
        figure.savefig(DOCS / "performance.svg", metadata={"Date": None})


def main() -> None:
    suites = load_suites()
    page = "\n".join([INTRODUCTION, summary(suites), *map(section, suites)])
    (DOCS / "performance.md").write_text(page)
    draw_chart(suites)


if __name__ == "__main__":
    main()
