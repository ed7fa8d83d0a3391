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
