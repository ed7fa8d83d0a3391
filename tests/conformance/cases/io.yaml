io-keyonlytext-everywhere:
  about: With -io keyonlytext the mapper gets only keys, whole lines are sorted, and values never appear.
  args: -input in.txt -output out -io keyonlytext -inputformat KeyValueTextInputFormat -mapper 'tr '"'"' '"'"' '"'"'\t'"'"''
    -reducer cat
  files:
    in.txt: "b 2\tlost\na 9\tlost\nb 1\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t9\nb\t1\nb\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
io-keyonlytext-output:
  about: With keyonlytext reduce output, lines are written as printed, with no added tab.
  args: -D 'mapreduce.output.textoutputformat.separator=|' -D stream.reduce.output=keyonlytext -input in.txt -output
    out -mapper cat -reducer 'cut -f1,3'
  files:
    in.txt: "b\t2\na\nc\t3\t4\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\nb\nc\t4\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
io-rawbytes:
  about: With -io rawbytes every key and value has a four-byte length, and the text output shows them in hex.
  args: -input in.txt -output out -io rawbytes -mapper cat -reducer cat
  files:
    in.txt: "hi\n\né\t!\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "00 00 00 00 00 00 00 00\t02 68 69\n00 00 00 00 00 00 00 03\t00\n00 00 00 00 00 00 00 04\t04 c3\
        \ a9 09 21\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
io-typedbytes:
  about: With -io typedbytes keys are partitioned and sorted by their encoding, so short strings come first.
  args: -files m.py -input in.txt -output out -io typedbytes -mapper 'python3 m.py' -reducer cat -numReduceTasks
    2
  files:
    in.txt: "pear fig banana\nkiwi a zz apple\n"
    m.py: "import struct\nimport sys\n\nread, write = sys.stdin.buffer.read, sys.stdout.buffer.write\nwhile read(9):\
      \  # type code 4 and the eight-byte offset\n    size = struct.unpack(\">bi\", read(5))[1]\n    for word in\
      \ read(size).split():\n        write(struct.pack(\">bi\", 7, len(word)) + word + struct.pack(\">bi\", 3, len(word)))\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\nzz\t2\nkiwi\t4\npear\t4\n"
      part-00001: "fig\t3\napple\t5\nbanana\t6\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
io-typedbytes-all-types:
  about: Each type is written as Java prints it, and a map in the order of its keys.
  args: -D stream.map.output=typedbytes -files m.py -input in.txt -output out -mapper 'python3 m.py' -numReduceTasks
    0
  files:
    in.txt: "x\n"
    m.py: "import struct, sys\np = struct.pack\ndef s(t): return p(\">bi\", 7, len(t)) + t\npairs = b\"\".join(s(k)\
      \ + p(\">bi\", 3, n) for n, k in enumerate([b\"zebra\", b\"apple\", b\"mango\", b\"k\"]))\nitems = [p(\">bi\"\
      , 0, 2) + b\"\\x01\\xff\", p(\">bb\", 1, -3), p(\">b?\", 2, 1), p(\">bq\", 4, -2**40), p(\">bf\", 5, 0.1),\n\
      \         p(\">bd\", 6, 1e21), p(\">bi\", 8, 2) + s(b\"a\") + p(\">bd\", 6, -0.0), b\"\\x09\" + s(b\"l\")\
      \ + b\"\\xff\", p(\">bi\", 10, 4) + pairs]\nsys.stdout.buffer.write(b\"\".join(s(b\"k\") + item for item in\
      \ items))\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "k\t01ff\nk\t-3\nk\ttrue\nk\t-1099511627776\nk\t0.1\nk\t1.0E21\nk\t[a, -0.0]\nk\t[l]\nk\t{apple=1,\
        \ k=3, mango=2, zebra=0}\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 9
