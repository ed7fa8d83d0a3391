job-field-selection:
  about: FieldSelectionMapReduce picks key and value fields in both phases.
  args: -D mapreduce.fieldsel.data.field.separator=, -D mapreduce.fieldsel.map.output.key.value.fields.spec=2,0:1,3-
    -D mapreduce.fieldsel.reduce.output.key.value.fields.spec=1:0,2- -D mapreduce.job.output.key.class=org.apache.hadoop.io.Text
    -input in.txt -output out -mapper org.apache.hadoop.mapred.lib.FieldSelectionMapReduce -reducer org.apache.hadoop.mapred.lib.FieldSelectionMapReduce
  files:
    in.txt: "a,b,c,d,e\nj,i,h,g,f\nk,l,m\nn,o,p,q,r,s,,\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\tc,b,d,e\nj\th,i,g,f\nk\tm,l\nn\tp,o,q,r,s\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
        Reduce input groups: 4
        Reduce input records: 4
        Reduce output records: 4
job-identity-classes:
  about: IdentityMapper and IdentityReducer pass text keys through.
  args: -D mapreduce.job.output.key.class=org.apache.hadoop.io.Text -input in.txt -output out -inputformat KeyValueTextInputFormat
    -mapper org.apache.hadoop.mapred.lib.IdentityMapper -reducer org.apache.hadoop.mapred.lib.IdentityReducer
  files:
    in.txt: "b\t2\na\t1\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\nb\t2\nc\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
job-inverse-mapper:
  about: InverseMapper swaps key and value before the sort.
  args: -input in.txt -output out -inputformat KeyValueTextInputFormat -mapper org.apache.hadoop.mapred.lib.InverseMapper
    -reducer cat
  files:
    in.txt: "one\tuno\ntwo\tdos\nthree\ttres\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "dos\ttwo\ntres\tthree\nuno\tone\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
job-map-only:
  about: With no reducers each map task writes its own unsorted part file, largest split first.
  args: -D mapreduce.job.maps=1 -input in -output out -mapper cat -numReduceTasks 0
  files:
    in/a.txt: "z\ny\n"
    in/b.txt: "m\t1\nc\t2\nx\t3\n"
    in/c.txt: "q\np\no\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "m\t1\nc\t2\nx\t3\n"
      part-00001: "q\t\np\t\no\t\n"
      part-00002: "z\t\ny\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
job-mapper-exits-early:
  about: A mapper may stop reading when its whole input fits in the buffers.
  args: -D mapreduce.job.maps=1 -input in.txt -output out -mapper 'head -1' -reducer cat
  files:
    in.txt: "first\nsecond\nthird\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "first\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 1
job-mapper-writes-first:
  about: A mapper that fills stdout and stderr before it reads a large input does not deadlock.
  args: -files m.py,sum.awk -input in.gz -output out -mapper 'python3 m.py' -reducer 'awk -f sum.awk'
  files:
    in.gz: !!binary |
      H4sIAAAAAAACA+3HuQHAEAAAwD7TCPGNI9h/BWso7roLb0xfLrX18c+1n+Du7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u
      7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u7u5+2Q/EcM5BAMQJAA==
    m.py: "import sys\n\nsys.stdout.write(\"early\\t1\\n\" * 40000)\nsys.stdout.flush()\nsys.stderr.write((\"noise\
      \ \" * 20 + \"\\n\") * 2000)\nprint(\"lines\", sum(1 for _ in sys.stdin), sep=\"\\t\")\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "early\t40000\nlines\t40000\n"
    counters:
      Map-Reduce Framework:
        Map input records: 40000
        Map output records: 40001
        Reduce input groups: 2
        Reduce input records: 40001
        Reduce output records: 2
job-no-mapper:
  about: Without a mapper or a reducer the output is each line after its byte offset, in numeric order.
  args: -input in.txt -output out -numReduceTasks 2
  files:
    in.txt: "zulu yankee\nx\nwhiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey\
      \ whiskey \nvictor\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "0\tzulu yankee\n12\tx\n14\twhiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey whiskey\
        \ whiskey whiskey whiskey \n"
      part-00001: "111\tvictor\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
        Reduce input groups: 4
        Reduce input records: 4
        Reduce output records: 4
job-no-reducer:
  about: Without -reducer the map output is still sorted.
  args: -D stream.reduce.input.field.separator== -input in.txt -output out -mapper cat
  files:
    in.txt: "b\t2\na\t1\tx\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\tx\nb\t2\nc\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
job-nonzero-exit-allowed:
  about: With stream.non.zero.exit.is.failure off, the output of commands that exit non-zero is kept.
  args: -D stream.non.zero.exit.is.failure=false -files bad.sh -input in.txt -output out -mapper 'sh bad.sh' -reducer
    'sh bad.sh'
  files:
    bad.sh: "cat\nexit 3\n"
    in.txt: "b\t2\na\t1\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t1\nb\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
job-reducer-none:
  about: Reducer NONE makes the job map-only whatever the number of reducers.
  args: -D mapreduce.job.maps=1 -input in.txt -output out -mapper cat -reducer NONE -numReduceTasks 3
  files:
    in.txt: "b\t2\na\t1\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b\t2\na\t1\nc\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
job-reducer-without-input:
  about: What a reducer prints or counts is discarded when it gets no input.
  args: -files r.sh -input in.txt -output out -mapper cat -reducer 'sh r.sh' -numReduceTasks 3
  files:
    in.txt: "k\t1\n"
    r.sh: "echo header\ncat\necho footer\necho reporter:counter:Tasks,reducers,1 >&2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "header\t\nk\t1\nfooter\t\n"
      part-00001: ''
      part-00002: ''
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 3
      Tasks:
        reducers: 1
job-token-count-mapper:
  about: TokenCountMapper feeds a streaming reducer once the map output value class is set.
  args: -D mapreduce.map.output.value.class=org.apache.hadoop.io.LongWritable -files sum.awk -input in.txt -output
    out -mapper org.apache.hadoop.mapred.lib.TokenCountMapper -reducer 'awk -f sum.awk'
  files:
    in.txt: "the tide comes in and the tide goes out\ngulls follow the boats in\nout past the pier the boats wait\n\
      in and out and in\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "and\t3\nboats\t2\ncomes\t1\nfollow\t1\ngoes\t1\ngulls\t1\nin\t4\nout\t3\npast\t1\npier\t1\nthe\t\
        5\ntide\t2\nwait\t1\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 26
        Reduce input groups: 13
        Reduce input records: 26
        Reduce output records: 13
