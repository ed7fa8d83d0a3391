split-empty-key:
  about: Empty lines and lines that start with a tab are records with an empty key.
  args: -D mapreduce.job.maps=1 -D 'mapreduce.output.textoutputformat.separator=|' -input in.txt -output out -mapper
    cat -numReduceTasks 0
  files:
    in.txt: "\n\tvalue\n\t\n\t\t\n \nk\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "|\n|value\n|\n|\t\n |\nk|\n"
    counters:
      Map-Reduce Framework:
        Map input records: 6
        Map output records: 6
split-ignore-key:
  about: With ignoreKey on the mapper gets only the values of KeyValueTextInputFormat.
  args: -D mapreduce.job.maps=1 -D stream.map.input.ignoreKey=true -files show.py -input in.txt -output out -mapper
    'python3 show.py' -numReduceTasks 0 -inputformat KeyValueTextInputFormat
  files:
    in.txt: "k1\tv1\nk2\nk3\tv3\tw3\n"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "v1\\n\t\n\\n\t\nv3\\tw3\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
split-map-separator:
  about: The map separator that ends the key is replaced by a tab; earlier and later ones stay.
  args: '-D stream.map.output.field.separator=: -D stream.num.map.output.key.fields=2 -files show.py -input in.txt
    -output out -mapper cat -reducer ''python3 show.py'''
  files:
    in.txt: "eu:fr:paris:2\nas:jp:osaka:3\neu:de:bonn\naf:ke\tx:nairobi\n"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "af:ke\\tx\\tnairobi\\n\t\nas:jp\\tosaka:3\\n\t\neu:de\\tbonn\\n\t\neu:fr\\tparis:2\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
        Reduce input groups: 4
        Reduce input records: 4
        Reduce output records: 4
split-multibyte-separator:
  about: A separator of several bytes is matched whole, left to right, without overlap.
  args: '-D mapreduce.job.maps=1 -D stream.map.output.field.separator=:: -D stream.num.map.output.key.fields=2 -D
    ''mapreduce.output.textoutputformat.separator=|'' -input in.txt -output out -mapper cat -numReduceTasks 0'
  files:
    in.txt: "a::b::c::d\na:b::c\ne::::f\ng:::h:::i\nj::k::\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a::b|c::d\na:b::c|\ne::|f\ng:::h|:i\nj::k|\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
split-no-tab:
  about: A line without a tab is all key, and the part file gains a trailing tab.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "pear\nfig tree\napple\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "apple\t\nfig tree\t\npear\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
split-non-ascii-separator:
  about: Separators outside ASCII are matched and written as UTF-8.
  args: -D 'stream.map.output.field.separator=→' -D 'mapreduce.output.textoutputformat.separator=§' -input in.txt
    -output out -mapper cat -reducer cat
  files:
    in.txt: "north→1→x\nsouth←2\neast→\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "east§\nnorth§1→x\nsouth←2§\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
split-offset-key:
  about: With ignoreKey off the mapper gets the byte offset and the map input separator before each line.
  args: -D mapreduce.job.maps=1 -D stream.map.input.ignoreKey=false -D 'stream.map.input.field.separator=#' -files
    show.py -input in.txt -output out -mapper 'python3 show.py' -numReduceTasks 0
  files:
    in.txt: "one\r\n\nthrée\nfour"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "0#one\\n\t\n5#\\n\t\n6#thr\\xc3\\xa9e\\n\t\n13#four\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
split-reduce-input-separator:
  about: The reduce input separator joins key and value, and the output is still split at a tab.
  args: -D stream.reduce.input.field.separator== -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "b\t2\na\t1\tx\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a=1\tx\nb=2\t\nc=\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
split-reduce-output-separator:
  about: Reducer output is split again, by the reduce separator and field count.
  args: -D stream.reduce.output.field.separator=, -D stream.num.reduce.output.key.fields=2 -D 'mapreduce.output.textoutputformat.separator=|'
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "a,b,c,d\t1\ne,f\t2\ng,h,\t3\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a,b|c,d\t1\ne,f\t2|\ng,h|\t3\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
split-reducer-input-tab:
  about: The reducer always receives key, tab, value, even for lines that had no tab.
  args: -files show.py -input in.txt -output out -mapper cat -reducer 'python3 show.py'
  files:
    in.txt: "solo\n\npair\t1\ntrail\t\nsolo\n"
    show.py: "\"\"\"Print each input line with its control and non-ASCII bytes escaped.\"\"\"\nimport sys\n\nfor\
      \ line in sys.stdin.buffer:\n    print(ascii(line)[2:-1])\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\\t\\n\t\npair\\t1\\n\t\nsolo\\t\\n\t\nsolo\\t\\n\t\ntrail\\t\\n\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 4
        Reduce input records: 5
        Reduce output records: 5
split-separator-not-unescaped:
  about: A backslash and a t in a separator are two characters, not a tab.
  args: -D mapreduce.job.maps=1 -D 'stream.map.output.field.separator=\t' -D 'mapreduce.output.textoutputformat.separator=|'
    -input in.txt -output out -mapper cat -numReduceTasks 0
  files:
    in.txt: "a\tb\nc\\td\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a\tb|\nc|d\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
split-several-tabs:
  about: Only the first tab separates key from value.
  args: -D mapreduce.job.maps=1 -D 'mapreduce.output.textoutputformat.separator=|' -input in.txt -output out -mapper
    cat -numReduceTasks 0
  files:
    in.txt: "a\tb\tc\nd\t\te\nf\t\ng\th\t\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a|b\tc\nd|\te\nf|\ng|h\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 4
        Map output records: 4
split-too-few-fields:
  about: A line with fewer separators than key fields is all key.
  args: -D mapreduce.job.maps=1 -D stream.num.map.output.key.fields=3 -D 'mapreduce.output.textoutputformat.separator=|'
    -input in.txt -output out -mapper cat -numReduceTasks 0
  files:
    in.txt: "a\na\tb\na\tb\tc\na\tb\tc\t\na\tb\tc\td\te\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a|\na\tb|\na\tb\tc|\na\tb\tc|\na\tb\tc|d\te\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
