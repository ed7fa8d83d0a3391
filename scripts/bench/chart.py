"""Draws docs/speed.svg from the first table of docs/benchmarks.md: `python -m scripts.bench.chart`."""

import re
from html import escape

from scripts.bench.harness import ROOT

ROW, LEFT, WIDTH = 30, 400, 300


def chart(page: str) -> str:
    table = page[page.index("\n|") :].split("\n\n")[0].strip().splitlines()[2:]
    rows = [[cell.strip().replace("`", "") for cell in line.split("|")[1:-1]] for line in table]
    bars = [(f"{row[0]}, against {row[2]}", float(re.findall(r"[\d.]+", row[4])[0])) for row in rows]
    scale, height = WIDTH / max(ratio for _, ratio in bars), ROW * len(bars) + 50
    shapes = ['<rect width="100%" height="100%" fill="#fff"/>']
    for number, (label, ratio) in enumerate(bars):
        top, end = 12 + ROW * number, LEFT + ratio * scale
        shapes += [
            f'<text x="{LEFT - 10}" y="{top + 15}" text-anchor="end">{escape(label)}</text>',
            f'<rect x="{LEFT}" y="{top}" width="{end - LEFT:.1f}" height="20" fill="#2f6fdb"/>',
            f'<text x="{end + 6:.1f}" y="{top + 15}" font-weight="600">{ratio:g}x</text>',
        ]
    even = f"{LEFT + scale:.1f}"
    shapes += [
        f'<path d="M{even} 6V{height - 34}" stroke="#222" stroke-dasharray="3 3"/>',
        f'<text x="{even}" y="{height - 16}" text-anchor="middle">as fast as the peer</text>',
    ]
    size = f'width="{LEFT + WIDTH + 60}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">'
    return "\n".join([head, "<title>How many times faster streamkit is</title>", *shapes, "</svg>\n"])


if __name__ == "__main__":
    (ROOT / "docs/speed.svg").write_text(chart((ROOT / "docs/benchmarks.md").read_text()))
