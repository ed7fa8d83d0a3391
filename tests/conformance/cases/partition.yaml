partition-char-positions:
  about: Several specs with character positions feed one running hash.
  args: -D mapreduce.map.output.key.field.separator=- -D 'mapreduce.partition.keypartitioner.options=-k1.1,1.2 -k2.1,2.1'
    -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 5 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "AB12-x9\nAB34-x1\nCD12-y7\nCD99-y7\nEF00-z2\nGH5-w\nGH77-w3\nIJ-k\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
      part-00001: "AB12-x9\t\nAB34-x1\t\nCD12-y7\t\nCD99-y7\t\nEF00-z2\t\n"
      part-00002: "GH5-w\t\nGH77-w3\t\n"
      part-00003: ''
      part-00004: "IJ-k\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
        Reduce input groups: 8
        Reduce input records: 8
        Reduce output records: 8
partition-empty-parts:
  about: Reducers that get no keys still write empty part files.
  args: -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 4
  files:
    in.txt: "only\t1\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
      part-00001: "only\t1\n"
      part-00002: ''
      part-00003: ''
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
        Reduce input groups: 1
        Reduce input records: 1
        Reduce output records: 1
partition-first-field:
  about: Option -k1,1 partitions on the first key field.
  args: -D stream.num.map.output.key.fields=3 -D mapreduce.partition.keypartitioner.options=-k1,1 -input in.txt
    -output out -mapper cat -reducer cat -numReduceTasks 3 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "eu\tfr\t0\tv0\neu\tde\t1\tv1\nasia\tjp\t2\tv2\neu\tfr\t3\tv3\nafrica\tke\t4\tv4\nasia\tin\t5\tv5\n\
      océanie\tnz\t6\tv6\nasia\tjp\t7\tv7\namerica\tpe\t8\tv8\nafrica\tgh\t9\tv9\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "africa\tgh\t9\tv9\nafrica\tke\t4\tv4\nasia\tin\t5\tv5\nasia\tjp\t2\tv2\nasia\tjp\t7\tv7\n"
      part-00001: "america\tpe\t8\tv8\n"
      part-00002: "eu\tde\t1\tv1\neu\tfr\t0\tv0\neu\tfr\t3\tv3\nocéanie\tnz\t6\tv6\n"
    counters:
      Map-Reduce Framework:
        Map input records: 10
        Map output records: 10
        Reduce input groups: 10
        Reduce input records: 10
        Reduce output records: 10
partition-hash-2:
  about: The default partitioner spreads keys over two reducers.
  args: -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 2
  files:
    in.txt: "apple\nbanana\ncherry\ndate\nelder\nfig\ngrape\nhoneydew\nkiwi\nlemon\nmango\nnectarine\nolive\npeach\n\
      quince\nraspberry\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "banana\t\ncherry\t\ngrape\t\nhoneydew\t\nlemon\t\nnectarine\t\nolive\t\npeach\t\nquince\t\n"
      part-00001: "apple\t\ndate\t\nelder\t\nfig\t\nkiwi\t\nmango\t\nraspberry\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 16
        Map output records: 16
        Reduce input groups: 16
        Reduce input records: 16
        Reduce output records: 16
partition-hash-3:
  about: The default partitioner hashes the key only, with 32-bit overflow.
  args: -D mapreduce.job.reduces=3 -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "\tempty key\n0\tv0\nlong-key-1\tv1\nlong-key-long-key-2\tv2\nlong-key-long-key-long-key-3\tv3\nlong-key-long-key-long-key-long-key-4\t\
      v4\nlong-key-long-key-long-key-long-key-long-key-5\tv5\nlong-key-long-key-long-key-long-key-long-key-long-key-6\t\
      v6\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-7\tv7\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-8\t\
      v8\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-9\tv9\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-10\t\
      v10\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-11\t\
      v11\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-12\t\
      v12\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-13\t\
      v13\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "long-key-1\tv1\nlong-key-long-key-2\tv2\nlong-key-long-key-long-key-3\tv3\nlong-key-long-key-long-key-long-key-4\t\
        v4\nlong-key-long-key-long-key-long-key-long-key-5\tv5\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-9\t\
        v9\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-10\tv10\n\
        long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-11\t\
        v11\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-12\t\
        v12\n"
      part-00001: "\tempty key\n0\tv0\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-7\tv7\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-13\t\
        v13\n"
      part-00002: "long-key-long-key-long-key-long-key-long-key-long-key-6\tv6\nlong-key-long-key-long-key-long-key-long-key-long-key-long-key-long-key-8\t\
        v8\n"
    counters:
      Map-Reduce Framework:
        Map input records: 15
        Map output records: 15
        Reduce input groups: 15
        Reduce input records: 15
        Reduce output records: 15
partition-hash-7-signed-bytes:
  about: The default partitioner hashes bytes above 127 as negative numbers.
  args: -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 7
  files:
    in.txt: !!binary |
      w6kKw7EKw7wKzqltZWdhCuaXpeacrOiqngrwn5iACm5hw692ZQrDhW5nc3Ryw7ZtCtC/0YDQuNCy
      0LXRggrXqdec15XXnQphCnoK/wqAgQo=
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "é\t\n日本語\t\n"
      part-00001: "ñ\t\n"
      part-00002: !!binary |
        YQkKzqltZWdhCQrwn5iACQr/CQo=
      part-00003: "naïve\t\nÅngström\t\n"
      part-00004: !!binary |
        gIEJCtC/0YDQuNCy0LXRggkK16nXnNeV150JCg==
      part-00005: "ü\t\n"
      part-00006: "z\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 14
        Map output records: 14
        Reduce input groups: 14
        Reduce input records: 14
        Reduce output records: 14
partition-missing-field:
  about: Keys that are empty or lack the partition field go to the first reducer.
  args: -D mapreduce.map.output.key.field.separator=, -D mapreduce.partition.keypartitioner.options=-k2,2 -input
    in.txt -output out -mapper cat -reducer cat -numReduceTasks 3 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "\nsolo\na,\na,b\nc,b,d\ne,f\ng,,h\ni,jk\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\t\na,\t\ne,f\t\ng,,h\t\ni,jk\t\nsolo\t\n"
      part-00001: ''
      part-00002: "a,b\t\nc,b,d\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
        Reduce input groups: 8
        Reduce input records: 8
        Reduce output records: 8
partition-no-options:
  about: KeyFieldBasedPartitioner without options hashes the key as UTF-16 text.
  args: -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 5 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "a\nbb\nccc\né\n日本\n\U0001F600\nnaïve\nΩ\nzebra\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "naïve\t\n"
      part-00001: "bb\t\n"
      part-00002: "a\t\nccc\t\nzebra\t\nΩ\t\n日本\t\n"
      part-00003: "é\t\n"
      part-00004: "\U0001F600\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 9
        Map output records: 9
        Reduce input groups: 9
        Reduce input records: 9
        Reduce output records: 9
partition-num-key-fields:
  about: The old num.key.fields.for.partition setting overrides the partitioner options.
  args: -D stream.num.map.output.key.fields=3 -D mapreduce.partition.keypartitioner.options=-k3,3 -D num.key.fields.for.partition=2
    -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 3 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "eu\tfr\t0\tv0\neu\tde\t1\tv1\nasia\tjp\t2\tv2\neu\tfr\t3\tv3\nafrica\tke\t4\tv4\nasia\tin\t5\tv5\n\
      océanie\tnz\t6\tv6\nasia\tjp\t7\tv7\namerica\tpe\t8\tv8\nafrica\tgh\t9\tv9\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "africa\tke\t4\tv4\namerica\tpe\t8\tv8\n"
      part-00001: "asia\tin\t5\tv5\nasia\tjp\t2\tv2\nasia\tjp\t7\tv7\nocéanie\tnz\t6\tv6\n"
      part-00002: "africa\tgh\t9\tv9\neu\tde\t1\tv1\neu\tfr\t0\tv0\neu\tfr\t3\tv3\n"
    counters:
      Map-Reduce Framework:
        Map input records: 10
        Map output records: 10
        Reduce input groups: 10
        Reduce input records: 10
        Reduce output records: 10
partition-two-fields:
  about: Option -k1,2 hashes both fields and the separator between them.
  args: -D stream.map.output.field.separator=. -D stream.num.map.output.key.fields=3 -D mapreduce.map.output.key.field.separator=.
    -D mapreduce.partition.keypartitioner.options=-k1,2 -input in.txt -output out -mapper cat -reducer cat -numReduceTasks
    4 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "eu.fr.0.v0\neu.de.1.v1\nasia.jp.2.v2\neu.fr.3.v3\nafrica.ke.4.v4\nasia.in.5.v5\nocéanie.nz.6.v6\nasia.jp.7.v7\n\
      america.pe.8.v8\nafrica.gh.9.v9\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
      part-00001: "africa.gh.9\tv9\namerica.pe.8\tv8\nasia.in.5\tv5\n"
      part-00002: "africa.ke.4\tv4\nasia.jp.2\tv2\nasia.jp.7\tv7\neu.fr.0\tv0\neu.fr.3\tv3\n"
      part-00003: "eu.de.1\tv1\nocéanie.nz.6\tv6\n"
    counters:
      Map-Reduce Framework:
        Map input records: 10
        Map output records: 10
        Reduce input groups: 10
        Reduce input records: 10
        Reduce output records: 10
