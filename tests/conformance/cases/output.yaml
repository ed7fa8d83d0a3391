output-bzip2:
  about: Bzip2 output names each part .bz2.
  args: -D mapreduce.job.maps=1 -D mapreduce.output.fileoutputformat.compress=true -D mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.BZip2Codec
    -input in.txt -output out -mapper cat -numReduceTasks 0
  files:
    in.txt: "apple\nbanana\ncherry\ndate\nelder\nfig\ngrape\nhoneydew\nkiwi\nlemon\nmango\nnectarine\nolive\npeach\n\
      quince\nraspberry\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000.bz2: "apple\t\nbanana\t\ncherry\t\ndate\t\nelder\t\nfig\t\ngrape\t\nhoneydew\t\nkiwi\t\nlemon\t\
        \nmango\t\nnectarine\t\nolive\t\npeach\t\nquince\t\nraspberry\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 16
        Map output records: 16
output-default-codec:
  about: Compressed output without a codec is a zlib stream named .deflate.
  args: -D mapreduce.output.fileoutputformat.compress=true -files words.awk,sum.awk -input in.txt -output out -mapper
    'awk -f words.awk' -reducer 'awk -f sum.awk'
  files:
    in.txt: "the tide comes in and the tide goes out\ngulls follow the boats in\nout past the pier the boats wait\n\
      in and out and in\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
    words.awk: "{ for (i = 1; i <= NF; i++) print $i \"\\t1\" }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000.deflate: "and\t3\nboats\t2\ncomes\t1\nfollow\t1\ngoes\t1\ngulls\t1\nin\t4\nout\t3\npast\t1\npier\t\
        1\nthe\t5\ntide\t2\nwait\t1\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 26
        Reduce input groups: 13
        Reduce input records: 26
        Reduce output records: 13
output-gzip:
  about: Gzip output names each part .gz, empty parts included.
  args: -D mapreduce.output.fileoutputformat.compress=true -D mapreduce.output.fileoutputformat.compress.codec=org.apache.hadoop.io.compress.GzipCodec
    -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 3
  files:
    in.txt: "a\t1\nd\t2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000.gz: ''
      part-00001.gz: ''
      part-00002.gz: "a\t1\nd\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
output-lazy:
  about: With -lazyOutput, tasks that write nothing leave no part file.
  args: -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 5 -lazyOutput
  files:
    in.txt: "a\nb\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00003: "a\t\n"
      part-00004: "b\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
output-null:
  about: NullOutputFormat leaves only the success marker.
  args: -input in.txt -output out -mapper cat -reducer cat -outputformat org.apache.hadoop.mapred.lib.NullOutputFormat
  files:
    in.txt: "a\nb\n"
  expected:
    parts:
      _SUCCESS: ''
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
output-separator:
  about: The output separator replaces only the tab between key and value.
  args: -D 'mapreduce.output.textoutputformat.separator=, ' -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "b\t2\t3\na\t1\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a, 1\nb, 2\t3\nc, \n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
output-separator-empty:
  about: An empty setting is lost on the way to the tasks, so the separator stays a tab.
  args: -D mapreduce.output.textoutputformat.separator= -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "b\t2\na\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t\nb\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
