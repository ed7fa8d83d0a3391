input-bzip2-deflate:
  about: The file name suffix chooses the codec, so one job can mix bzip2, deflate and plain files.
  args: -D mapreduce.job.maps=1 -input in -output out -mapper cat -reducer cat
  files:
    in/a.bz2: !!binary |
      QlpoOTFBWSZTWcY4HxQAAAFRgAAQQAASIcAQIAAiAZPUIMmIzrYMPF3JFOFCQxjgfFBCWmg5MUFZ
      JlNZkJzFQQAAAVGAABBAABAgxJAgACIaaD1CDJiLyg7Q8XckU4UJCQnMVBA=
    in/b.deflate: !!binary |
      eJxLSU3LSSxJVcjPS+XlSoFySsrzAWtjCJ4=
    in/c.gz.txt: "plain\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "bzip one\t\nbzip two\t\ndeflate one\t\ndeflate two\t\nplain\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
input-combine-text:
  about: CombineTextInputFormat feeds small files to one map task, with offsets.
  args: -files m.awk -input in -output out -inputformat org.apache.hadoop.mapred.lib.CombineTextInputFormat -mapper
    'awk -f m.awk' -reducer cat
  files:
    in/a.txt: "ant\nbee\n"
    in/b.txt: "cow\ndeer"
    in/c.txt: "elk\n"
    m.awk: "{ print $2 \"\\t\" $1 }\nEND { print \"records\\t\" NR }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "ant\t0\nbee\t4\ncow\t0\ndeer\t4\nelk\t0\nrecords\t5\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 6
        Reduce input groups: 6
        Reduce input records: 6
        Reduce output records: 6
input-directory-hidden:
  about: A directory stands for its files, except names that start with an underscore or a dot.
  args: -input in -output out -mapper cat -reducer cat
  files:
    in/.skip: "from in/.skip\n"
    in/_logs/deep.txt: "from in/_logs/deep.txt\n"
    in/_skip.txt: "from in/_skip.txt\n"
    in/a.txt: "from in/a.txt\n"
    in/b_: "from in/b_\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "from in/a.txt\t\nfrom in/b_\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
input-empty-file:
  about: An empty file gets a map task of its own, whose output is kept.
  args: -D mapreduce.job.maps=1 -files m.awk -input in -output out -mapper 'awk -f m.awk' -numReduceTasks 0
  files:
    in/empty.txt: ''
    in/full.txt: "a\nb\n"
    m.awk: "END { print \"records\\t\" NR }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "records\t2\n"
      part-00001: "records\t0\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
input-globs:
  about: Input paths may use braces, question marks, character classes and stars.
  args: -input 'logs/{jan,mar}.txt,logs/day?.txt' -input 'logs/h[1-3].txt' -input 'logs/x[^a].txt' -input 'y*/*.csv'
    -output out -mapper cat -reducer cat
  files:
    logs/day1.txt: "from logs/day1.txt\n"
    logs/day22.txt: "from logs/day22.txt\n"
    logs/feb.txt: "from logs/feb.txt\n"
    logs/h2.txt: "from logs/h2.txt\n"
    logs/h4.txt: "from logs/h4.txt\n"
    logs/jan.txt: "from logs/jan.txt\n"
    logs/mar.txt: "from logs/mar.txt\n"
    logs/xa.txt: "from logs/xa.txt\n"
    logs/xb.txt: "from logs/xb.txt\n"
    y1/_b.csv: "from y1/_b.csv\n"
    y1/a.csv: "from y1/a.csv\n"
    y2/c.csv: "from y2/c.csv\n"
    y2/d.tsv: "from y2/d.tsv\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "from logs/day1.txt\t\nfrom logs/h2.txt\t\nfrom logs/jan.txt\t\nfrom logs/mar.txt\t\nfrom logs/xb.txt\t\
        \nfrom y1/a.csv\t\nfrom y2/c.csv\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
input-gzip:
  about: A gzip file is read through all its members and is never split.
  args: -D mapreduce.job.maps=1 -D fs.local.block.size=16 -files where.sh -input in.gz -output out -mapper 'sh where.sh'
    -numReduceTasks 0
  files:
    in.gz: !!binary |
      H4sIAAAAAAACA8vPS+UqKQcAig8/6gYAAAAfiwgAAAAAAAIDy+cqyShKTeUCAEtWHYYIAAAAH4sI
      AAAAAAACAwMAAAAAAAAAAAAfiwgAAAAAAAIDS8svLQIAfWbBkAQAAAA=
    where.sh: "# Tag each record with the file name, start and length of its split.\nwhile IFS= read -r line; do\n\
      \  printf '%s\\t%s:%s+%s\\n' \"$line\" \"${mapreduce_map_input_file##*/}\" \"$mapreduce_map_input_start\"\
      \ \"$mapreduce_map_input_length\"\ndone\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "one\tin.gz:0+98\ntwo\tin.gz:0+98\nthree\tin.gz:0+98\nfour\tin.gz:0+98\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
input-ignore-subdirs:
  about: Subdirectories can be skipped instead of failing the job.
  args: -D mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs=true -input in -output out -mapper
    cat -reducer cat
  files:
    in/sub/_hidden/no.txt: "from in/sub/_hidden/no.txt\n"
    in/sub/deep/low.txt: "from in/sub/deep/low.txt\n"
    in/sub/mid.txt: "from in/sub/mid.txt\n"
    in/top.txt: "from in/top.txt\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "from in/top.txt\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 1
input-key-value:
  about: KeyValueTextInputFormat splits at the first byte of its separator setting and passes key and value on.
  args: -D mapreduce.job.maps=1 -D 'mapreduce.input.keyvaluelinerecordreader.key.value.separator==>' -files show.py
    -input in.txt -output out -mapper 'python3 show.py' -numReduceTasks 0 -inputformat org.apache.hadoop.mapred.KeyValueTextInputFormat
  files:
    in.txt: "a=1\nb=>2=3\nc\n=d\ne\tf=g\n"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\\t1\\n\t\nb\\t>2=3\\n\t\nc\\t\\n\t\n\\td\\n\t\ne\\tf\\tg\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
input-nline:
  about: NLineInputFormat gives each map task N lines, with their offsets.
  args: -D mapreduce.job.maps=1 -D mapreduce.input.lineinputformat.linespermap=2 -input in.txt -output out -mapper
    cat -numReduceTasks 0 -inputformat org.apache.hadoop.mapred.lib.NLineInputFormat
  files:
    in.txt: "a\nbb\nccc\ndddd\neeeee\nffffff\ng\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "14\teeeee\n20\tffffff\n"
      part-00001: "5\tccc\n9\tdddd\n"
      part-00002: "0\ta\n2\tbb\n"
      part-00003: "27\tg\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
input-no-files:
  about: A directory with no visible files gives no map tasks and empty part files.
  args: -input in -output out -mapper cat -reducer cat -numReduceTasks 2
  files:
    in/_marker: ''
  counters:
  - Reduce input groups
  - Reduce input records
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
      part-00001: ''
    counters:
      Map-Reduce Framework:
        Reduce input groups: 0
        Reduce input records: 0
        Reduce output records: 0
input-recursive:
  about: With the recursive setting, subdirectories are read too.
  args: -D mapreduce.input.fileinputformat.input.dir.recursive=true -input in -output out -mapper cat -reducer cat
  files:
    in/sub/_hidden/no.txt: "from in/sub/_hidden/no.txt\n"
    in/sub/deep/low.txt: "from in/sub/deep/low.txt\n"
    in/sub/mid.txt: "from in/sub/mid.txt\n"
    in/top.txt: "from in/top.txt\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "from in/sub/deep/low.txt\t\nfrom in/sub/mid.txt\t\nfrom in/top.txt\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
input-sequence-file:
  about: SequenceFileAsTextInputFormat passes keys and values as text.
  args: -input in.seq -output out -inputformat SequenceFileAsTextInputFormat -mapper cat -reducer cat
  files:
    in.seq: !!binary |
      U0VRBiBvcmcuYXBhY2hlLmhhZG9vcC5pby5JbnRXcml0YWJsZRlvcmcuYXBhY2hlLmhhZG9vcC5p
      by5UZXh0AAAAAAAAQUJDREVGR0hJSktMTU5PUAAAAAkAAAAEAAAACQRuaW5lAAAADgAAAAT/////
      CW1pbnVzIG9uZQAAAAkAAAAEAAAACgR0w6lu
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "-1\tminus one\n10\ttén\n9\tnine\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
input-several:
  about: Inputs add up over repeated options, comma lists and extra words, and a repeated file is read twice.
  args: -input a.txt,b.txt -input c.txt d.txt -input a.txt -output out -mapper cat -reducer cat
  files:
    a.txt: "from a.txt\n"
    b.txt: "from b.txt\n"
    c.txt: "from c.txt\n"
    d.txt: "from d.txt\n"
    e.txt: "from e.txt\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "from a.txt\t\nfrom a.txt\t\nfrom b.txt\t\nfrom c.txt\t\nfrom d.txt\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 4
        Reduce input records: 5
        Reduce output records: 5
input-split-borders:
  about: A record belongs to the split in which the byte before it lies.
  args: -D mapreduce.job.maps=1 -D fs.local.block.size=10 -files where.sh -input in.txt -output out -mapper 'sh
    where.sh' -numReduceTasks 0
  files:
    in.txt: "aaaaaaaaa\nbbbb\nccccccccccccccccccccccccccc\ndd\neeeeeeee\nf\n"
    where.sh: "# Tag each record with the file name, start and length of its split.\nwhile IFS= read -r line; do\n\
      \  printf '%s\\t%s:%s+%s\\n' \"$line\" \"${mapreduce_map_input_file##*/}\" \"$mapreduce_map_input_start\"\
      \ \"$mapreduce_map_input_length\"\ndone\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "aaaaaaaaa\tin.txt:0+10\nbbbb\tin.txt:0+10\n"
      part-00001: "ccccccccccccccccccccccccccc\tin.txt:10+10\n"
      part-00002: ''
      part-00003: ''
      part-00004: "dd\tin.txt:40+10\neeeeeeee\tin.txt:40+10\n"
      part-00005: "f\tin.txt:50+7\n"
    counters:
      Map-Reduce Framework:
        Map input records: 6
        Map output records: 6
input-split-crlf:
  about: A CRLF that straddles a split border is one line end.
  args: -D mapreduce.job.maps=1 -D fs.local.block.size=8 -files where.sh -input in.txt -output out -mapper 'sh where.sh'
    -reducer cat
  files:
    in.txt: "1234567\r\nabcde\r\nABCDEF\r\rxyz\r\nend"
    where.sh: "# Tag each record with the file name, start and length of its split.\nwhile IFS= read -r line; do\n\
      \  printf '%s\\t%s:%s+%s\\n' \"$line\" \"${mapreduce_map_input_file##*/}\" \"$mapreduce_map_input_start\"\
      \ \"$mapreduce_map_input_length\"\ndone\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\tin.txt:16+8\n1234567\tin.txt:0+8\nABCDEF\tin.txt:8+8\nabcde\tin.txt:8+8\nend\tin.txt:24+8\n\
        xyz\tin.txt:16+8\n"
    counters:
      Map-Reduce Framework:
        Map input records: 6
        Map output records: 6
        Reduce input groups: 6
        Reduce input records: 6
        Reduce output records: 6
input-split-minsize:
  about: The minimum split size beats the block size, and the last split may be a tenth larger.
  args: -D mapreduce.job.maps=1 -D fs.local.block.size=16 -D mapreduce.input.fileinputformat.split.minsize=40 -files
    where.sh -input in.txt -output out -mapper 'sh where.sh' -numReduceTasks 0
  files:
    in.txt: "row00\nrow01\nrow02\nrow03\nrow04\nrow05\nrow06\nrow07\nrow08\nrow09\nrow10\nrow11\nrow12\nrow13\n"
    where.sh: "# Tag each record with the file name, start and length of its split.\nwhile IFS= read -r line; do\n\
      \  printf '%s\\t%s:%s+%s\\n' \"$line\" \"${mapreduce_map_input_file##*/}\" \"$mapreduce_map_input_start\"\
      \ \"$mapreduce_map_input_length\"\ndone\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "row07\tin.txt:40+44\nrow08\tin.txt:40+44\nrow09\tin.txt:40+44\nrow10\tin.txt:40+44\nrow11\tin.txt:40+44\n\
        row12\tin.txt:40+44\nrow13\tin.txt:40+44\n"
      part-00001: "row00\tin.txt:0+40\nrow01\tin.txt:0+40\nrow02\tin.txt:0+40\nrow03\tin.txt:0+40\nrow04\tin.txt:0+40\n\
        row05\tin.txt:0+40\nrow06\tin.txt:0+40\n"
    counters:
      Map-Reduce Framework:
        Map input records: 14
        Map output records: 14
input-xml-records:
  about: StreamXmlRecordReader passes each marked span as a key with an empty value.
  args: -D mapreduce.job.maps=1 -files show.py -input in.txt -output out -mapper 'python3 show.py' -numReduceTasks
    0 -inputreader 'StreamXmlRecordReader,begin=<book>,end=</book>'
  files:
    in.txt: "<shelf>\n<book>one</book> skipped <book>two\nlines</book>\n<book id=\"3\">not matched</book>\n<book>never\
      \ closed\n"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "<book>one</book>\\t\\n\t\n<book>two\\n\t\nlines</book>\\t\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 3
input-empty-bzip2:
  about: An empty file with the suffix .bz2 has no records.
  args: -input in.bz2 -output out -mapper cat
  files:
    in.bz2: ''
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
    counters:
      Map-Reduce Framework:
        Map input records: 0
        Map output records: 0
        Reduce input groups: 0
        Reduce input records: 0
        Reduce output records: 0
input-empty-deflate:
  about: An empty file with the suffix .deflate fails the job.
  args: -input in.deflate -output out -mapper cat
  files:
    in.deflate: ''
  expected:
    status: 1
input-upper-case-suffix:
  about: A suffix in capitals picks a codec too.
  args: -input in.GZ -output out -mapper cat
  files:
    in.GZ: "plain\n"
  expected:
    status: 1
input-glob-under-hidden-folder:
  about: Only the last part of a path is checked for being hidden.
  args: -input '*/a.txt' -output out -mapper cat
  files:
    _x/a.txt: "hidden\n"
    y/a.txt: "seen\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "hidden\t\nseen\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
input-nested-braces:
  about: Braces nest and may hold slashes, and one file that matches twice is read twice.
  args: -input '{d/{a,b},e/c,d/a}.txt' -output out -mapper cat
  files:
    d/a.txt: "a\n"
    d/b.txt: "b\n"
    e/c.txt: "c\n"
    e/a.txt: "no\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t\na\t\nb\t\nc\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
        Reduce input groups: 3
        Reduce input records: 4
        Reduce output records: 4
input-combine-environment:
  about: A task of CombineTextInputFormat is told where its first file starts.
  args: -input in.txt -output out -inputformat org.apache.hadoop.mapred.lib.CombineTextInputFormat -mapper "sh -c
    'echo x$mapreduce_map_input_start'"
  files:
    in.txt: "a\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "x0\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 1
input-file-name-in-environment:
  about: The input's URI is not percent-encoded.
  args: -input 'a b%é.txt' -output out -mapper "sh -c 'echo ${mapreduce_map_input_file##*/}'" -numReduceTasks 0
  files:
    a b%é.txt: "a\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a b%é.txt\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
input-overlong-line-with-crlf-at-a-border:
  about: An overlong line is skipped whole when a split ends between its CR and its LF.
  args: -D mapreduce.job.maps=1 -D fs.local.block.size=9 -D mapreduce.input.linerecordreader.line.maxlength=4 -input
    in -output out -mapper cat
  files:
    in: "a\nlonger\r\nb\nc\nd\ne\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t\nb\t\nc\t\nd\t\ne\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
