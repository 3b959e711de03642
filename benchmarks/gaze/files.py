"""Processor time and peak memory of commands on the largest inputs. Made-up files; not on Windows.

python -m benchmarks.gaze.files [ROWS]
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ASC = "** CONVERTED FROM a.edf\nSTART\t0 \tLEFT\tRIGHT\tSAMPLES\n"


def table_row(at: int) -> str:
    return f"{at / 2},{at % 997}.5,{at % 499}.25,1\n" if at % 50 else f"{at / 2},,,0\n"


def asc_row(at: int) -> str:
    eye = f"\t  {100 + at // 600 % 9 * 90}.{at % 7}\t  504.{at % 3}\t 1100.0"
    return f"{at // 2}{eye}{eye}\t.....\n"


def write(path: Path, top: str, row: Callable[[int], str], count: int) -> Path:
    with path.open("w") as file:
        file.write(top)
        file.writelines(map(row, range(count)))
    print(f"{path.name}: {count:,} rows, {path.stat().st_size / 2**20:.0f} MB")
    return path


def measure(command: str, path: Path, *options: str) -> None:
    call = [sys.executable, "-m", "yarbus", command, path, *options]
    _, status, used = os.wait4(subprocess.Popen(call, stdout=subprocess.DEVNULL).pid, 0)
    cost = f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss / 1024:.0f} MB"
    print(" ", command, *options, "failed" if status else cost, flush=True)


def main(rows: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = write(Path(folder, "table.csv"), "t_ms,x,y,valid\n", table_row, rows)
        measure("samples", table, "--count", "5")
        measure("samples", table)
        hour = write(Path(folder, "hour.asc"), ASC, asc_row, rows * 72 // 100)
        measure("fixations", hour, "--px-per-deg", "40")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000_000)
