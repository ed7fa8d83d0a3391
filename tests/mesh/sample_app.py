"""The app of most tests. NODE says which node's data it has."""

import asyncio
import datetime
import enum
import itertools
import json
import os
import sys
import time
from dataclasses import dataclass

from streamkit.mesh import Mesh

NODE = os.environ["NODE"]
SALES = {
    "a": [("Book A", 10), ("Book B", 1), ("Book A", 5)],
    "b": [("Book A", 20), ("Book C", 7)],
    "c": [("Book B", 2), ("Book A", 30)],
}
app = Mesh()


@dataclass
class Sale:
    BookName: str
    Shop: str
    Sales: int


class Size(enum.Enum):
    SMALL = "small"


@app.route("/BookSales/{book}", example="/BookSales/Book A?union=BookName&sum=Sales")
def sales(book: str):
    return [sale for sale in all_sales() if sale.BookName == book]


@app.route("/BookSales")
def all_sales():
    return [Sale(book, NODE, amount) for book, amount in SALES.get(NODE, [])]


@app.route("/given")
async def given(slow: str = "", seconds: float = 0.3, **rows):
    """Each node returns the JSON in the parameter of its name."""
    await asyncio.sleep(seconds * (NODE in slow))
    return json.loads(rows.get(NODE, "[]"))


@app.route("/typed/{year:int}/{month}")
def typed(
    year,
    month: int,
    /,
    day: datetime.date | None = None,
    tags: list[int] = (),
    size: Size = Size.SMALL,
    flag=False,
    limit=3,
):
    return {"got": repr((year, month, day, tags, size.name, flag, limit))}


@app.route("/files/*/in/{rest:path}")
@app.route("/anything/*")
def files(rest="none"):
    return {"rest": rest}


@app.route("/many")
async def many(n: int):
    for number in range(n):
        yield {"n": number, "node": NODE}


@app.route("/endless")
def endless():
    return ({"n": number} for number in itertools.count())


@app.route("/sleep")
def sleep(on: str, seconds: float):
    time.sleep(seconds * (NODE in on))
    return {"node": NODE}


@app.route("/broken")
def broken(on: str, how: str = "raise"):
    if NODE not in on:
        return {"node": NODE}
    if how == "exit":
        sys.exit("the password is hunter2")
    raise {"raise": ValueError, "stop": StopIteration, "timeout": TimeoutError}[how]("the password is hunter2")


@app.route("/stock")
def stock(previous):
    books = {row["BookName"] for row in previous}
    return [sale for sale in all_sales() if sale.BookName in books]


@app.route("/pid")
def pid():
    return {"pid": os.getpid()}


@app.reducer
def union_if_not_deleted(merged, new):
    known = {row["id"] for row in merged}
    return merged + [row for row in new if not row.get("deleted") and row["id"] not in known]


@app.reducer
async def in_place(merged, new):
    merged[:0] = new


@app.reducer
def slow(merged, new):
    time.sleep(20)
