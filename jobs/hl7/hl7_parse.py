#!/usr/bin/env -S python3 -m streamkit.task
import datetime
import json
import re
import uuid

import hl7

from streamkit import task

NAMESPACE = uuid.UUID("6f1c1f0e-5b0a-4d57-9a43-0c7e1d2b8a55")


def parsed(raw):
    """Parse a message in the character set that its MSH-18 names."""
    if not re.match(rb"MSH[^\w\s]{5}", raw):
        raise ValueError("the message does not start with an MSH segment")
    header = raw.partition(b"\r")[0].split(raw[3:4])
    charset = header[17].decode("ascii") if len(header) > 17 else ""
    text = raw.decode("iso" + charset.replace("/", "-") if charset.startswith("8859/") else "utf-8")
    for number, segment in enumerate(text.split("\r"), 1):
        if not re.fullmatch(r"[A-Z][A-Z0-9]{2}", segment.partition(text[3])[0]):
            raise ValueError(f"segment {number} has no name; a line break inside a field would cause that")
    return text, hl7.parse(text)


def value(segment, field, component=1):
    """The first repeat of a field's component, unescaped, or "" if the message leaves it out."""
    try:
        return segment.extract_field(field_num=field, component_num=component).rstrip(" ")
    except IndexError:
        return ""


def named(message, name):
    return [segment for segment in message if str(segment[0]) == name]


def patient(pid):
    return {
        "id": value(pid, 3),
        "family_name": value(pid, 5),
        "given_name": value(pid, 5, 2),
        "birth_date": value(pid, 7),
        "sex": value(pid, 8),
    }


def document(origin, raw):
    text, message = parsed(raw)
    header = message[0]
    doc_type = "_".join(filter(None, (value(header, 9), value(header, 9, 2))))
    sent, control_id = value(header, 7), value(header, 10)
    if not re.fullmatch(r"[A-Z0-9]{3}(_[A-Z0-9]{3})?", doc_type):  # it will name a folder
        raise ValueError(f"MSH-9 is not a message type: {doc_type!r}")
    if not re.match(r"[0-9]{8}", sent):
        raise ValueError(f"MSH-7 does not start with a day: {sent!r}")
    if not control_id:
        raise ValueError("MSH-10, the control id, is empty")
    day = datetime.date(int(sent[:4]), int(sent[4:6]), int(sent[6:8])).isoformat()  # in the sender's time zone
    # Senders start their control ids afresh now and then, so the day is part of the id.
    identity = json.dumps([str(header[3]), str(header[4]), str(header[10]), day])
    task.count("documents")
    yield (
        f"{doc_type}/{day.replace('-', '/')}",
        {
            "uuid": str(uuid.uuid5(NAMESPACE, identity)),
            "doc_type": doc_type,
            "day": day,
            "sent": sent,
            "sender": value(header, 3),
            "facility": value(header, 4),
            "control_id": control_id,
            "patients": [patient(pid) for pid in named(message, "PID")],
            "message": text,
        },
    )


if __name__ == "__main__":
    task.run_mapper(document, takes="pair")
