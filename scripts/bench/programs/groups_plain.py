import runpy
import sys
from pathlib import Path

if sys.argv[1] == "map":
    for line in sys.stdin:
        print(f"{line[:10]}\t{len(line) - 1}")
else:
    runpy.run_path(Path(__file__).with_name("plain_reduce.py"))
