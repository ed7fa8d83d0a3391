"""The functions that both contenders serve. They do next to nothing, so that the servers are what is timed."""

import asyncio
import os
from functools import cache

NODE = os.environ["NODE"]


@cache
def _sales(size: int) -> list[dict]:
    return [{"BookName": f"Book {n}", "Shop": NODE, "Copies": n % 97, "Sales": n % 400 / 4} for n in range(size)]


def sales(size: int) -> list[dict]:
    return _sales(size)


async def slow() -> list[dict]:
    await asyncio.sleep(0.1)
    return _sales(10)
