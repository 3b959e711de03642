"""How many planted bugs the tests catch: a random sample of the mutants of mutmut's operators.

    pip install mutmut==3.10.0
    python benchmarks/mutants.py OUT --seed 1 --count 200

The tree is frozen in OUT, and the tests run once, to show that they pass and which lines each one
covers. Each mutant then meets the tests of its line until one fails or hangs. If none does within
the cap, it has survived, and its diff is in OUT/survivors.diff. Unlike `mutmut run`, this also
mutates constants and properties. Equivalent mutants count as survivors.

The same command resumes a run. To share one, start it with `--shard 0/2` and `--shard 1/2`.
It needs `fork`.
"""

import argparse
import ast
import compileall
import contextlib
import difflib
import fcntl
import gc
import importlib
import json
import os
import random
import re
import resource
import shutil
import signal
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import coverage
import libcst
import pytest
from mutmut.mutation.mutators import mutation_operators

ROOT = Path(__file__).resolve().parents[1]
FOLDERS = ["app/typing", "app/text", "app/formats", "app/gui/output", "models"]
PRELOADED = """numpy scipy.optimize scipy.sparse scipy.special scipy.stats sklearn.linear_model
    sklearn.ensemble hmmlearn.hmm pandas matplotlib.figure wordfreq hypothesis.strategies
    hypothesis.stateful babel.messages.pofile click.testing msgspec PySide6.QtWidgets PySide6.QtTest
    pyqtgraph"""
PYTEST = ["-q", "--assert=plain", "--tb=line", "-p", "no:cacheprovider", "-p", "no:xdist"]
MEMORY_BYTES = 4 * 2**30
HANG_S, HANG_RATIO, TIME_OUT_S = 20, 15, 180
"""A test hangs if it computes for this much longer and this many times as long, or times out."""

Json = dict[str, Any]


def mutations(node: libcst.CSTNode) -> Iterator[tuple[libcst.CSTNode, libcst.CSTNode]]:
    """Each node that mutmut can change, with its replacement. Annotations are left alone."""
    if not isinstance(node, libcst.Annotation):
        for node_type, _name, operator in mutation_operators:
            if isinstance(node, node_type):
                yield from ((node, mutated) for mutated in operator(node))
        for child in node.children:
            yield from mutations(child)


def draw(tree: Path, folders: list[str], count: int, seed: int) -> list[Json]:
    """`count` mutants, each as likely as any other that compiles."""
    population = []
    patterns = (name if name.endswith(".py") else f"{name}/**/*.py" for name in folders)
    for path in sorted(path for pattern in patterns for path in tree.glob(pattern)):
        module = libcst.parse_module(path.read_text("utf-8"))
        population += [(path.relative_to(tree), module, *pair) for pair in mutations(module)]
    random.Random(seed).shuffle(population)
    print(f"Drawing {count} of {len(population)} mutants.", flush=True)
    drawn: list[Json] = []
    for path, module, node, mutated in population:
        if len(drawn) == count:
            break
        code = module.deep_replace(node, mutated).code
        try:
            ast.parse(code)
        except SyntaxError:
            continue
        old, new = module.code.splitlines(True), code.splitlines(True)
        if old != new:
            line = len(os.path.commonprefix([old, new])) + 1
            diff = "".join(difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", n=1))
            drawn.append({"file": path.as_posix(), "line": line, "code": code, "diff": diff})
    return drawn


def in_child(work: Callable[[], object], log: Path) -> int:
    """Runs `work` in a forked process, and ends whatever that started. Returns its exit code."""
    sys.stdout.flush()
    if pid := os.fork():
        try:
            return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
    code = 99
    try:
        os.setsid()
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        for stream in (1, 2):
            os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND), stream)
        code = int(work() or 0)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(code)


class Survey:
    """A pytest plugin that notes each test's processor time, and gives coverage its name."""

    def __init__(self, tracer: coverage.Coverage) -> None:
        self.tracer, self.seconds, self.failed = tracer, dict[str, float](), set[str]()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.tracer.switch_context(item.nodeid)
        start = time.process_time()
        result = yield
        self.seconds[item.nodeid] = time.process_time() - start
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self.failed.add(report.nodeid)


def survey(test_file: str, folders: list[str], out: Path) -> None:
    """Runs one file of tests on the unmutated tree, and writes what each covers."""
    include = [name if name.endswith(".py") else f"{name}/*" for name in folders]
    tracer = coverage.Coverage(None, include=include, config_file=False)
    plugin = Survey(tracer)
    tracer.start()
    code = pytest.main([*PYTEST, test_file], [plugin])
    tracer.stop()
    data = tracer.get_data()
    lines = {
        Path(file).relative_to(Path.cwd()).as_posix(): data.contexts_by_lineno(file)
        for file in data.measured_files()
    }
    failed = sorted(plugin.failed) or ([test_file] if code else [])
    write(out, {"seconds": plugin.seconds, "failed": failed, "lines": lines})


class CoverageMap:
    """Which passing tests run each line, and how long each takes."""

    def __init__(self, surveys: list[Json]) -> None:
        self.failed = [test for survey in surveys for test in survey["failed"]]
        self.seconds = {
            test: seconds
            for survey in surveys
            for test, seconds in survey["seconds"].items()
            if test not in self.failed
        }
        self._tests = defaultdict[str, dict[int, set[str]]](lambda: defaultdict(set))
        for survey in surveys:
            for file, lines in survey["lines"].items():
                for line, tests in lines.items():
                    self._tests[file][int(line)] |= self.seconds.keys() & tests

    def tests_for(self, file: str, line: int) -> list[str]:
        """Those that may notice a change to the line, the likeliest and quickest first."""
        source, by_line = Path(file).read_text("utf-8"), self._tests[file]
        nodes = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.stmt)]
        around = [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]
        lines = list(range(around[-1].lineno, (around[-1].end_lineno or 0) + 1)) if around else []
        of_file = set().union(*by_line.values())
        if any(isinstance(node, ast.FunctionDef) for node in around):
            direct = set().union(*(by_line[at] for at in lines))
            # A cache or a shared fixture runs a line once, for all the tests of a file.
            files = {test.split("::")[0] for test in direct}
            further = {test for test in self.seconds if test.split("::")[0] in files} & of_file
        else:  # it runs on import, so look for the lines that use the names that it defines
            names = (
                set(re.findall(r"\w+", re.split("[=:]", ast.unparse(around[-1]))[0]))
                if around
                else set()
            )
            uses = enumerate(source.splitlines(), 1)
            lines = [at for at, text in uses if names & set(re.findall(r"\w+", text))]
            direct, further = set().union(*(by_line[at] for at in lines)), set(self.seconds)
        parts = set(Path(file).with_suffix("").parts)

        def order(test: str) -> tuple[bool, float, str]:
            nearness = len(parts & set(re.split(r"[/_.]", test.split("::")[0])))
            cost = (self.seconds[test] + 0.02) / 5**nearness
            return test not in direct, cost if test in of_file else 5 * cost, test

        return sorted(direct | further, key=order)


class CappedRun:
    """A pytest plugin that runs the given tests in order, until they have used up the cap."""

    def __init__(self, seconds: dict[str, float], cap_s: float, note: Path) -> None:
        self._seconds, self._cap_s, self._note = seconds, cap_s, note

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[test] for test in self._seconds if test in by_name]
        self._start_s = time.process_time()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        if time.process_time() - self._start_s > self._cap_s:
            os._exit(0)
        self._note.write_text(item.nodeid)
        # Either signal ends the process. Processor time does not depend on the machine's load.
        signal.setitimer(signal.ITIMER_PROF, HANG_S + self._seconds[item.nodeid])
        signal.alarm(TIME_OUT_S)


def try_mutant(mutant: Json, covered: CoverageMap, cap_s: float, scratch: Path) -> Json:
    path, note, seconds, total_s = Path(mutant["file"]), scratch / "test", {}, 0.0
    for test in covered.tests_for(mutant["file"], mutant["line"]):
        if total_s < 2 * cap_s:  # tests run faster without coverage
            seconds[test] = covered.seconds[test]
            total_s += seconds[test]
    if not seconds:
        return {"outcome": "not covered", "test": ""}

    def run() -> int:
        sys.dont_write_bytecode, os.environ["PYTHONDONTWRITEBYTECODE"] = True, "1"
        signal.alarm(TIME_OUT_S)
        files = dict.fromkeys(test.split("::")[0] for test in seconds)
        options = [*PYTEST, "-x", "--timeout=0", f"--basetemp={scratch / 'temporary'}"]
        return pytest.main([*options, *files], [CappedRun(seconds, cap_s, note)])

    note.write_text("on import")
    path.rename(scratch / "original")
    try:
        path.write_text(mutant["code"], "utf-8")
        code = in_child(run, scratch / "log")
    finally:
        (scratch / "original").replace(path)
    if code in (5, 99, -signal.SIGKILL):  # no test ran, or it was stopped from outside
        sys.exit(f"The tests could not be run. See {scratch / 'log'}.")
    test = note.read_text()
    if code == -signal.SIGPROF and HANG_RATIO * seconds[test] > HANG_S:
        code = 0  # it may only have been slow
    hung = -code in (signal.SIGPROF, signal.SIGALRM)
    outcome = "hung" if hung else "killed" if code else "survived"
    return {"outcome": outcome, "test": test if code else ""}


def write(path: Path, value: object) -> None:
    path.parent.mkdir(exist_ok=True)
    path.with_suffix(".part").write_text(json.dumps(value))
    path.with_suffix(".part").replace(path)


def read(path: Path) -> Any:
    return json.loads(path.read_bytes())


@contextlib.contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[bool]:
    """False if another shard holds the lock, and `wait` is not set."""
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            yield False
        else:
            yield True


def enter_copy(frozen: Path, scratch: Path) -> None:
    """Makes a copy of the tree the one that is imported, and keeps mutants from the user's own."""
    shutil.rmtree(scratch, ignore_errors=True)
    tree = shutil.copytree(frozen, scratch / "yarbus")
    compileall.compile_dir(tree, quiet=1)
    os.chdir(tree)
    sys.path[0] = str(scratch)
    for name in list(os.environ):
        if name.startswith(("XDG_", "DBUS_", "HF_")) or name.endswith("DISPLAY"):
            del os.environ[name]
    os.environ.update(PYTHONPATH=str(scratch), HOME=str(scratch / "home"), HF_HUB_OFFLINE="1")
    os.environ.update(OPENBLAS_NUM_THREADS="1", QT_QPA_PLATFORM="offscreen")
    (scratch / "home").mkdir()
    for name in PRELOADED.split():
        importlib.import_module(name)


def map_coverage(out: Path, tests: list[str], folders: list[str]) -> CoverageMap:
    """A process for each file of tests, so that no cache hides what the next one covers."""
    found = (
        [Path(name)] if Path(name).is_file() else Path(name).rglob("test_*.py") for name in tests
    )
    files = sorted(path.as_posix() for paths in found for path in paths)
    results = {file: out / "coverage" / f"{file.replace('/', '-')}.json" for file in files}
    (out / "coverage").mkdir(exist_ok=True)
    for wait in (False, True):
        for file, result in results.items():
            with locked(result, wait) as is_ours:
                if is_ours and not result.exists():
                    print(f"Running {file}", flush=True)
                    log = result.with_suffix(".log")
                    if in_child(lambda f=file, r=result: survey(f, folders, r), log):
                        write(result, {"seconds": {}, "failed": [file], "lines": {}})
    return CoverageMap([read(result) for result in results.values()])


def report(out: Path, mutants: list[Json], folders: list[str]) -> None:
    results = {int(path.stem): read(path) for path in (out / "results").glob("*.json")}
    done = [mutants[at] | result | {"number": at} for at, result in sorted(results.items())]
    survivors = [mutant for mutant in done if mutant["outcome"] in ("survived", "not covered")]
    (out / "survivors.diff").write_text(
        "".join(f"# {m['number']}: {m['outcome']}\n{m['diff']}" for m in survivors), "utf-8"
    )
    for folder in (*folders, ""):
        if count := sum(mutant["file"].startswith(folder) for mutant in done):
            killed = count - sum(mutant["file"].startswith(folder) for mutant in survivors)
            print(f"{folder or 'All':16}{killed:4} of {count:3} killed, {killed / count:.0%}")
    print(f"{len(mutants) - len(done)} are still to run. See {out / 'survivors.diff'}.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, help="a folder outside the repository")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--folders", nargs="+", default=FOLDERS, help="or files, to mutate")
    parser.add_argument("--tests", nargs="+", default=["tests"], help="files or folders")
    parser.add_argument("--cap", type=float, default=15, help="processor seconds for a mutant")
    parser.add_argument("--shard", default="0/1", metavar="K/N")
    parser.add_argument("--skip-failing", action="store_true", help="go on without such tests")
    options = parser.parse_args()
    out, (shard, shards) = options.out.resolve(), map(int, options.shard.split("/"))
    if out.is_relative_to(ROOT):
        parser.error("OUT must be outside the repository")
    out.mkdir(parents=True, exist_ok=True)
    frozen, scratch = out / "frozen", out / f"shard-{shard}"
    with locked(frozen):
        if not frozen.exists():
            ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "*.egg-info")
            shutil.copytree(ROOT, out / "copy", ignore=ignored, dirs_exist_ok=True).rename(frozen)
    enter_copy(frozen, scratch)
    gc.freeze()
    covered = map_coverage(out, options.tests, options.folders)
    if covered.failed:
        print("These fail with no mutant:", *covered.failed, sep="\n  ")
        if not options.skip_failing:
            sys.exit(f"See {out / 'coverage'}. Delete a file's .json there to run it again.")
    with locked(frozen):
        if not (out / "mutants.json").exists():
            write(out / "mutants.json", draw(frozen, options.folders, options.count, options.seed))
    mutants = read(out / "mutants.json")
    gc.freeze()
    for at in range(shard, len(mutants), shards):
        if not (path := out / "results" / f"{at}.json").exists():
            mutant, start_s = mutants[at], time.monotonic()
            write(path, result := try_mutant(mutant, covered, options.cap, scratch))
            where, took_s = f"{mutant['file']}:{mutant['line']}", time.monotonic() - start_s
            print(
                f"{at:3} {took_s:3.0f} s {result['outcome']:11} {where} {result['test']}",
                flush=True,
            )
    report(out, mutants, options.folders)


if __name__ == "__main__":
    main()
