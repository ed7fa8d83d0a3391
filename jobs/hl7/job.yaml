# HL7 v2 messages in, `<doc-type>/<yyyy>/<mm>/<dd> TAB JSON` out.
name: hl7
input: data/
output: out/
requirements: hl7==0.4.5
skip_bad_records: 100
steps:
  # Hadoop ends a line at each segment's CR, so this step puts messages together again. A split could cut one in two.
  - name: frame
    mapper: hl7_frame.py
    whole_files: true
  # A whole message is one record here, so a malformed one is skipped and stored as a whole.
  - name: parse
    mapper: hl7_parse.py
tests:
  - input: data/
    expected: expected.tsv
    counters: {messages: 5, documents: 4}
