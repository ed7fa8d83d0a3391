import sys
from collections import Counter

counts = Counter()
while lines := sys.stdin.readlines(1 << 20):
    counts.update("".join(lines).split())
sys.stdout.writelines(f"{word}\t{count}\n" for word, count in counts.items())
