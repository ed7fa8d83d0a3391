"""jobs/hl7, from a feed's files to a merged lake."""

import ast
import json

from support import JOBS, lines, streamkit, write

HEADER = "MSH|^~\\&|TESTAPP|TESTSITE|||20240105083000||ADT^A01|{}|T|2.5"


def message(number, *more, name=None):
    return "\r".join([HEADER.format(number), f"PID|1||TEST{number}||{name or f'TEST^PATIENT{number}'}", *more])


def converted(folder, data):
    write(folder, {"feed.hl7": data if isinstance(data, bytes) else data.encode()})
    streamkit("run-local", JOBS / "hl7", "--input", folder / "feed.hl7", "--output", folder / "out")
    store = folder / "out/_skipped/records.jsonl"
    skipped = list(map(json.loads, store.read_text().splitlines())) if store.exists() else []
    return [json.loads(line.partition(b"\t")[2]) for line in lines(folder / "out")], skipped


def test_every_framing_gives_the_same_messages(tmp_path):
    framings = [
        "\ufeff{}\r",
        "{}\n",
        "\x0b{}\r\x1c\r",
        "\x0b{}\x1c",
        "FHS|^~\\&\rBHS|^~\\&\r{}\rBTS|1\rFTS|1\r",
        "\ufeff{}\r\n\r\n",
        "{}",
    ]
    feed = "".join(framing.format(message(number)) for number, framing in enumerate(framings))
    feed += "".join(end + message(number).replace("\r", end) for number, end in ((7, "\n"), (8, "\r\n")))
    documents, skipped = converted(tmp_path, feed)
    assert (sorted(document["message"] for document in documents), skipped) == (list(map(message, range(9))), [])


def test_names_are_unescaped_and_decoded_as_the_message_says(tmp_path):
    latin = message(1, name="TEST^ZOË").replace("2.5", "2.5||||||8859/1").encode("latin-1")
    others = [message(2, name="TEST^ZOË"), message(3, name="TEST^A\\T\\B~ALIAS^C"), message(4, name="TEST")]
    others.append(message(5).replace("|", "#").replace("^", "$"))
    documents, _ = converted(tmp_path, b"\r".join([latin, *map(str.encode, others)]))
    names = {document["control_id"]: document["patients"][0]["given_name"] for document in documents}
    assert names == {"1": "ZOË", "2": "ZOË", "3": "A&B", "4": "", "5": "PATIENT5"}


def test_a_resent_message_keeps_its_id_and_others_differ(tmp_path):
    feed = [message(1), message(1), message(2), message(1).replace("TESTAPP", "X"), message(1).replace("0105", "0106")]
    documents, _ = converted(tmp_path, "\r".join(feed))
    assert (len(documents), len({document["uuid"] for document in documents})) == (5, 4)


def test_malformed_messages_are_stored_whole(tmp_path):
    bad = {
        b"PID|1||TEST0": "does not start with an MSH",
        message(1).replace("20240105", "20241305").encode(): "month",
        message("").encode(): "MSH-10",
        message(2).replace("ADT^A01", "../x").encode(): "MSH-9",
        message(3, "NTE|1||a note", "that goes on").encode(): "segment 4",
        message(4, name="TEST^ZOË").encode("latin-1"): "utf-8",
        b"MSH|^~\\&|": "MSH-9",
    }
    documents, skipped = converted(tmp_path, b"\r".join([*bad, message(9).encode()]))
    assert [document["control_id"] for document in documents] == ["9"]
    errors = {ast.literal_eval(row["record"])[1]: row["error"] for row in skipped}
    assert errors.keys() == bad.keys()
    assert all(bad[raw] in error for raw, error in errors.items()), errors


def test_documents_land_merge_and_reconcile(tmp_path):
    streamkit("run-local", JOBS / "hl7", "--output", tmp_path / "out")
    for number, line in enumerate(lines(tmp_path / "out")):
        folder, _, document = line.partition(b"\t")
        write(tmp_path, {f"data/{side}/{folder.decode()}/{number}.json": document for side in ("source", "copy")})
    done = streamkit("concat", tmp_path / "data/copy", "--all", "--id-field=uuid", "--min-age=0", "--json")
    total = json.loads(done.stdout)["total"]
    assert (total["files_before"], total["files_after"], total["merged_records"]) == (4, 3, 4)
    done = streamkit("run-local", JOBS / "reconcile", "data/source", "data/copy", "--output=-", cwd=tmp_path)
    assert (done.stdout, "matching = 4" in done.stderr) == (b"", True)
