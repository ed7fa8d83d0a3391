#!/usr/bin/env -S python3 -m streamkit.task
from streamkit import task

START, END = b"\x0b", b"\x1c"  # MLLP, in which feeds are often captured
BOM = b"\xef\xbb\xbf"
ENVELOPE = (b"FHS", b"BHS", b"BTS", b"FTS")


def grouped(lines):
    """Yield lists of segments. What comes outside a message is a group too, so that it is stored and not dropped."""
    segments = []
    for line in lines:
        for frame, text in enumerate(line.replace(START, END).split(END)):
            segment = text.removeprefix(BOM)
            envelope = segment.startswith(ENVELOPE) and not segment[3:4].isalnum() and segment[3:4] != b" "
            if segments and (frame or envelope or segment.startswith(b"MSH")):
                yield segments
                segments = []
            if segment.strip() and not envelope:
                segments.append(segment)
    if segments:
        yield segments


def messages(lines):
    for number, segments in enumerate(grouped(lines), 1):
        task.count("messages")
        yield f"{task.input_file()}, message {number}", b"\r".join(segments)


if __name__ == "__main__":
    task.run_mapper(messages, takes="bytes", stream=True)
