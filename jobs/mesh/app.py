"""A made-up bookshop's node. Each one reads only its own folder under data/, which SHOP names."""

import csv
import os
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from streamkit.mesh import Mesh

HERE = Path(__file__).parent
SHOP = os.environ.get("SHOP", "harbour")
DATA = HERE / "data" / SHOP

app = Mesh()


@dataclass
class Sale:
    BookName: str
    Shop: str
    Month: str
    Copies: int
    Sales: Decimal


def read(name):
    with open(DATA / name, encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


@app.route("/BookSales", example="/BookSales?union=BookName&sum=Copies,Sales&sort=-Sales")
def all_sales(since: str = ""):
    """Each book's sales by month, since a month such as 2025-02."""
    for row in read("sales.csv"):
        if row["month"] >= since:
            yield Sale(row["book"], SHOP, row["month"], int(row["copies"]), Decimal(row["sales"]))


@app.route("/BookSales/{book}", example="/BookSales/Book A?union=Shop&sum=Sales")
def sales(book: str):
    """One book's sales by month."""
    return [sale for sale in all_sales() if sale.BookName == book]


@app.route("/Alarms", example="/Alarms?reduce=union_if_not_deleted&sort=-Severity")
def alarms(severity: int = 1):
    """Alarms of at least this severity. Several shops may report the same one."""
    return [
        {"Id": row["id"], "Text": row["text"], "Severity": int(row["severity"]), "Deleted": row["deleted"] == "yes"}
        for row in read("alarms.csv")
        if int(row["severity"]) >= severity
    ]


@app.reducer
def union_if_not_deleted(merged, new):
    known = {row["Id"] for row in merged}
    return merged + [row for row in new if not row["Deleted"] and row["Id"] not in known]


app.job(
    "/WordCount",
    HERE.parent / "wordcount/job.yaml",
    input=DATA / "notes.txt",
    columns={"Word": str, "Count": int},
    example="/WordCount?sort=-Count&limit=20",
)
