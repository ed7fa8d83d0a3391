line-bom:
  about: A UTF-8 byte order mark is dropped at the start of an input file and nowhere else.
  args: -D mapreduce.job.maps=1 -files m.sh -input in.txt -output out -mapper 'sh m.sh' -numReduceTasks 0
  files:
    in.txt: "\uFEFFfirst\n\uFEFFsecond\n"
    m.sh: "printf '\\357\\273\\277mapper\\n'\ncat\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\uFEFFmapper\t\nfirst\t\n\uFEFFsecond\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 3
line-ends-input:
  about: LF, CRLF and a bare CR all end an input record, and the mapper sees LF.
  args: -D mapreduce.job.maps=1 -files show.py -input in.txt -output out -mapper 'python3 show.py' -numReduceTasks
    0
  files:
    in.txt: "lf\ncrlf\r\ncr\rlfcr\n\rcrcrlf\r\r\nlast\r"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "lf\\n\t\ncrlf\\n\t\ncr\\n\t\nlfcr\\n\t\n\\n\t\ncrcrlf\\n\t\n\\n\t\nlast\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
line-ends-mapper-output:
  about: LF, CRLF and a bare CR all end a record of mapper output.
  args: -D mapreduce.job.maps=1 -files unescape.py -input in.txt -output out -mapper 'python3 unescape.py' -numReduceTasks
    0
  files:
    in.txt: "a\\t1\\r\\n\nb\\t2\\rc\\t3\\n\n\\r\\r\\n\nd\\t4\\r\n"
    unescape.py: "\"\"\"Write the bytes that the backslash escapes in the input stand for, adding nothing.\"\"\"\
      \nimport sys\n\nfor line in sys.stdin:\n    sys.stdout.buffer.write(line.rstrip(\"\\n\").encode().decode(\"\
      unicode_escape\").encode(\"latin-1\"))\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\nb\t2\nc\t3\n\t\n\t\nd\t4\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 6
line-invalid-utf8:
  about: Bytes that are not UTF-8 pass through unchanged.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: !!binary |
      //4JYmFkgApjYWbpCWxhdGluCsMJY3V04oIK7aCACXN1cnJvZ2F0ZQpvawnArwo=
  expected:
    parts:
      _SUCCESS: ''
      part-00000: !!binary |
        Y2Fm6QlsYXRpbgpvawnArwrDCWN1dOKCCu2ggAlzdXJyb2dhdGUK//4JYmFkgAo=
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
line-no-final-newline:
  about: An unterminated last line is a record, in the input and in mapper and reducer output.
  args: -D mapreduce.job.maps=1 -files m.sh,r.sh -input in.txt -output out -mapper 'sh m.sh' -reducer 'sh r.sh'
  files:
    in.txt: "b 2\na 1"
    m.sh: "cat\nprintf \"from mapper\"\n"
    r.sh: "cat\nprintf \"from reducer\"\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a 1\t\nb 2\t\nfrom mapper\t\nfrom reducer\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 4
line-nul-and-controls:
  about: NUL, form feed, vertical tab and Unicode line separators are ordinary bytes.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "a\0b\tv\0\n\0\tnul\na\tplain\nf\ff\vv\x1C\t1\nu\Ln\Nl\t2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\0\tnul\na\tplain\na\0b\tv\0\nf\ff\vv\x1C\t1\nu\Ln\Nl\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
line-record-delimiter:
  about: A custom delimiter replaces line ends in the input, so a record may reach the mapper as several lines.
  args: -D mapreduce.job.maps=1 -D 'textinputformat.record.delimiter=;;' -files show.py -input in.txt -output out
    -mapper 'python3 show.py' -numReduceTasks 0
  files:
    in.txt: "one;;two\nlines;;;three\r;;;;last"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "one\\n\t\ntwo\\n\t\nlines\\n\t\n;three\\r\\n\t\n\\n\t\nlast\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 6
line-very-long:
  about: A record far larger than any pipe buffer arrives whole.
  args: -D mapreduce.job.maps=1 -files m.py,r.py -input in.txt -output out -mapper 'python3 m.py' -reducer 'python3
    r.py'
  files:
    in.txt: "x\n"
    m.py: "import sys\n\nsys.stdin.read()\nprint(\"k\" * 200000 + \"\\t\" + \"v\" * 1500000)\nprint(\"k\\tshort\"\
      )\n"
    r.py: "import sys\n\nfor line in sys.stdin:\n    print(*map(len, line.rstrip(\"\\n\").split(\"\\t\")), sep=\"\
      \\t\")\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "1\t5\n200000\t1500000\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
