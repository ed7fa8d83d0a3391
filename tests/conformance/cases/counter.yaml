counter-amounts:
  about: Amounts may be negative, zero, signed or 64-bit, and names may hold spaces and equals signs.
  args: -D mapreduce.job.maps=1 -files stderr.sh -input in.txt -output out -mapper 'sh stderr.sh' -numReduceTasks
    0
  files:
    in.txt: "reporter:counter:G,down,5\nreporter:counter:G,down,-8\nreporter:counter:G,zero,0\nreporter:counter:G,plus,+4\n\
      reporter:counter:G,big,5000000000\nreporter:counter:G,a b=c,1\nreporter:counter: G,trimmed,2 \nreporter:counter:G,\
      \ leading space,3\nreporter:counter:G,trailing comma,6,\n"
    stderr.sh: "# Copy the input to standard error, where Hadoop looks for reporter lines.\ncat >&2\necho done\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "done\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 9
        Map output records: 1
      G:
        ' leading space': 3
        a b=c: 1
        big: 5000000000
        down: -3
        plus: 4
        trailing comma: 6
        trimmed: 2
        zero: 0
counter-malformed:
  about: Malformed counter lines are ignored and do not fail the job.
  args: -D mapreduce.job.maps=1 -files stderr.sh -input in.txt -output out -mapper 'sh stderr.sh' -numReduceTasks
    0
  files:
    in.txt: "reporter:counter:G,good,1\nreporter:counter:G,no amount\nreporter:counter:G,with,comma,1\nreporter:counter:G,float,1.0\n\
      reporter:counter:G,spaced, 1\nreporter:counter:G,word,one\nreporter:counter:G,underscore,1_0\nreporter:counter:G,huge,9223372036854775808\n\
      reporter:counter:\n reporter:counter:G,indented,1\nReporter:counter:G,case,1\nreporter:other:G,kind,1\n"
    stderr.sh: "# Copy the input to standard error, where Hadoop looks for reporter lines.\ncat >&2\necho done\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "done\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 12
        Map output records: 1
      G:
        good: 1
counter-status-and-prefix:
  about: Status lines change no output, and the reporter prefix can be replaced.
  args: -D mapreduce.job.maps=1 -D stream.stderr.reporter.prefix=@@ -files stderr.sh -input in.txt -output out -mapper
    'sh stderr.sh' -numReduceTasks 0
  files:
    in.txt: "@@status:half way, 50%\n@@counter:G,new,2\nreporter:counter:G,old,1\nplain diagnostics\n"
    stderr.sh: "# Copy the input to standard error, where Hadoop looks for reporter lines.\ncat >&2\necho done\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "done\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 1
      G:
        new: 2
counter-totals:
  about: Counter increments add up over map and reduce tasks.
  args: -files t.sh -input in -output out -mapper 'sh t.sh mapped' -reducer 'sh t.sh reduced' -numReduceTasks 2
  files:
    in/a.txt: "a\nb\nc\n"
    in/b.txt: "d\ne\n"
    t.sh: "while read -r line; do\n  echo \"$line\"\n  echo \"reporter:counter:Line Stats,$1,1\" >&2\n  echo \"\
      reporter:counter:Both,weight,10\" >&2\ndone\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t\nc\t\ne\t\n"
      part-00001: "b\t\nd\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
      Both:
        weight: 100
      Line Stats:
        mapped: 5
        reduced: 5
