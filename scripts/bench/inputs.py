"""Seeded generators of benchmark input. Each writes about `size` bytes."""

import random
from collections.abc import Callable, Iterable
from itertools import accumulate
from pathlib import Path
from string import ascii_lowercase, digits

VOCABULARY = 200_000

Writer = Callable[[Path, int], None]


def by_batch(make: Callable[[random.Random], Callable[[], Iterable[str]]]) -> Writer:
    """Turn a maker of batches of lines into a writer."""

    def write(path: Path, size: int) -> None:
        batch = make(random.Random(1))
        with path.open("w", newline="") as stream:
            while size > 0:
                size -= stream.write("".join(batch()))

    return write


def token(rng: random.Random, length: int) -> str:
    return "".join(rng.choices(ascii_lowercase + digits, k=length))


def filler(rng: random.Random, length: int) -> str:
    return rng.randbytes(length // 2).hex()


@by_batch
def zipf_text(rng: random.Random) -> Callable[[], Iterable[str]]:
    """Twelve words a line. The nth most frequent of 200,000 has a weight of 1/n, and frequent ones are short."""
    lengths = (rng.randint(2, 3 + min(rank.bit_length() // 2, 8)) for rank in range(VOCABULARY))
    words = ["".join(rng.choices(ascii_lowercase, k=length)) for length in lengths]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    return lambda: (" ".join(rng.choices(words, cum_weights=weights, k=12)) + "\n" for _ in range(100))


@by_batch
def random_keys(rng: random.Random) -> Callable[[], Iterable[str]]:
    return lambda: (f"{token(rng, 10)}\t{filler(rng, 88)}\n" for _ in range(100))


@by_batch
def uneven_lines(rng: random.Random) -> Callable[[], Iterable[str]]:
    """The same keys and the same mean width, but values of 8 to 168 bytes."""
    return lambda: (f"{token(rng, 10)}\t{filler(rng, rng.randrange(8, 170))}\n" for _ in range(100))


@by_batch
def url_keys(rng: random.Random) -> Callable[[], Iterable[str]]:
    """100,000 URLs of about 70 bytes under a few hosts and sections, each as likely as any other."""
    hosts = ("www.example.com", "shop.example.org", "static.cdn.example.net")
    sections = ("catalog/products/category", "articles/archive/2026", "account/orders/history")
    urls = [
        f"https://{rng.choice(hosts)}/{rng.choice(sections)}/{rng.randrange(40):02}/item-{rng.randrange(10**7):07}.html"
        for _ in range(100_000)
    ]
    return lambda: (f"{url}\t{filler(rng, 30)}\n" for url in rng.choices(urls, k=100))


@by_batch
def user_events(rng: random.Random) -> Callable[[], Iterable[str]]:
    """A user out of 100,000, a number, and a payload."""
    return lambda: (f"user{rng.randrange(10**5):06}\t{rng.randrange(10**9)}\t{filler(rng, 78)}\n" for _ in range(100))
