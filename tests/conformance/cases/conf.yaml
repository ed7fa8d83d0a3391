conf-deprecated-keys:
  about: The old mapred.* names still set reducers, comparator, partitioner and separators.
  args: -D mapred.reduce.tasks=2 -D map.output.key.field.separator=. -D mapred.text.key.partitioner.options=-k1,1
    -D mapred.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D 'mapred.text.key.comparator.options=-k1,1
    -k2,2nr' -D 'mapred.textoutputformat.separator=;' -input in.txt -output out -mapper cat -reducer cat -partitioner
    org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "a.2\nb.10\na.10\nc.1\nb.9\nc.30\nd.4\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b.10;\nb.9;\nd.4;\n"
      part-00001: "a.10;\na.2;\nc.30;\nc.1;\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
conf-precedence:
  about: Settings come from -conf, then -D with or without a space, then -jobconf, and later ones win.
  args: -D mapreduce.job.maps=1 -Dt.define=define -D t.twice=first -Dt.twice=second -D t.jobconf=define -conf job.xml
    -files env.py -input in.txt -output out -mapper 'python3 env.py t_file t_define t_twice t_jobconf' -numReduceTasks
    0 -jobconf t.jobconf=jobconf
  files:
    env.py: "\"\"\"Print the environment variables named on the command line.\"\"\"\nimport os\nimport sys\n\nsys.stdin.buffer.read()\n\
      for name in sys.argv[1:]:\n    print(f\"{name}\\t[{os.environ.get(name, 'unset')}]\")\n"
    in.txt: "x\n"
    job.xml: "<?xml version=\"1.0\"?>\n<configuration>\n  <property><name>t.file</name><value>file &amp; more</value></property>\n\
      \  <property><name>t.define</name><value>file</value></property>\n  <property><name>t.jobconf</name><value>file</value></property>\n\
      \  <property><name>mapreduce.job.reduces</name><value>4</value></property>\n</configuration>\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "t_file\t[file & more]\nt_define\t[define]\nt_twice\t[second]\nt_jobconf\t[jobconf]\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 4
conf-final:
  about: A final property is kept against a later file, but not against -D.
  args: -conf a.xml -conf b.xml -D my.b=define -input in.txt -output out -mapper 'printenv my_a my_b' -numReduceTasks
    0
  files:
    in.txt: "x\n"
    a.xml: <configuration><property><name>my.a</name><value>first</value><final>true</final></property><property><name>my.b</name><value>first</value><final>true</final></property></configuration>
    b.xml: <configuration><property><name>my.a</name><value>second</value></property></configuration>
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "first\t\ndefine\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 2
conf-references:
  about: References reach the environment and a task's own settings, and stop at an unknown one.
  args: -D 'my.a=${env.NO_SUCH:-fallback}/${mapreduce.task.partition}/${no.such}/${my.b}' -D my.b=b -input in.txt
    -output out -mapper 'printenv my_a' -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "fallback/0/${no.such}/${my.b}\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
conf-reference-in-cmdenv:
  about: A -cmdenv value is a setting too, so references in it are expanded.
  args: -D my.b=b -input in.txt -output out -mapper 'printenv A' -cmdenv 'A=${my.b}' -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
conf-reducer-class:
  about: A reducer class can be named by a setting.
  args: -D mapred.reducer.class=org.apache.hadoop.mapred.lib.aggregate.ValueAggregatorReducer -input in.txt -output
    out -mapper cat
  files:
    in.txt: "LongValueSum:a\t1\nLongValueSum:a\t2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\t3\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 1
        Reduce input records: 2
        Reduce output records: 1
conf-white-space-separator:
  about: A separator that is a space or a carriage return survives the XML.
  args: "-D 'stream.map.output.field.separator= ' -D 'mapreduce.output.textoutputformat.separator=\r' -input in.txt\
    \ -output out -mapper cat"
  files:
    in.txt: "a b c\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\rb c\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 1
