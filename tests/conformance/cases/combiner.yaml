combiner-map-only:
  about: A map-only job never runs its combiner.
  args: -D mapreduce.job.maps=1 -files sum.awk -input in.txt -output out -mapper cat -numReduceTasks 0 -combiner
    'awk -f sum.awk'
  files:
    in.txt: "b\t1\na\t1\nb\t1\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b\t1\na\t1\nb\t1\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
combiner-per-partition:
  about: For a map task with one spill the combiner runs once per non-empty partition, on sorted input.
  args: -D mapreduce.job.maps=1 -files c.awk -input in.txt -output out -mapper cat -combiner 'awk -f c.awk' -reducer
    cat -numReduceTasks 2
  files:
    c.awk: "{ print $1 \"\\t\" NR }\nEND { print \"reporter:counter:Combiner,runs,1\" | \"cat >&2\" }\n"
    in.txt: "d\na\nc\nb\ne\n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\nc\t2\ne\t3\n"
      part-00001: "b\t1\nd\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce output records: 5
      Combiner:
        runs: 2
combiner-sum:
  about: A summing combiner does not change the result.
  args: -files words.awk,sum.awk -input in.txt -output out -mapper 'awk -f words.awk' -reducer 'awk -f sum.awk'
    -combiner 'awk -f sum.awk' -numReduceTasks 2
  files:
    in.txt: "the tide comes in and the tide goes out\ngulls follow the boats in\nout past the pier the boats wait\n\
      in and out and in\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
    words.awk: "{ for (i = 1; i <= NF; i++) print $i \"\\t1\" }\n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "and\t3\nboats\t2\ncomes\t1\nfollow\t1\ngulls\t1\nin\t4\nthe\t5\nwait\t1\n"
      part-00001: "goes\t1\nout\t3\npast\t1\npier\t1\ntide\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 26
        Reduce input groups: 13
        Reduce output records: 13
combiner-changes-keys:
  about: A combiner's output is neither sorted nor partitioned again.
  args: -input in.txt -output out -mapper cat -combiner 'tr A-Z a-z' -reducer 'uniq -c'
  files:
    in.txt: "A\nB\na\nb\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "      1 a\t\n      1 b\t\n      1 a\t\n      1 b\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
        Reduce input groups: 4
        Reduce input records: 4
        Reduce output records: 4
combiner-changes-keys-in-two-maps:
  about: The merge takes the smaller head of two outputs, even where a combiner has left them out of order.
  args: -input in -output out -mapper cat -combiner 'tr A-Z a-z' -reducer cat
  files:
    in/1: "C\nX\nb\ny\n"
    in/2: "D\nW\na\nzz\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "c\t\nd\t\nw\t\na\t\nx\t\nb\t\ny\t\nzz\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
        Reduce input groups: 8
        Reduce input records: 8
        Reduce output records: 8
