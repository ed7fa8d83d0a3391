sort-ascii:
  about: 'Keys sort by byte value: no case folding, no numbers, and a prefix first.'
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "b\nB\na\nab\na b\nA\n10\n9\n-1\n_x\n a\n~\na-b\n1.5\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: " a\t\n-1\t\n1.5\t\n10\t\n9\t\nA\t\nB\t\n_x\t\na\t\na b\t\na-b\t\nab\t\nb\t\n~\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 14
        Map output records: 14
        Reduce input groups: 14
        Reduce input records: 14
        Reduce output records: 14
sort-bytes-below-tab:
  about: The key alone is compared, so a prefix sorts before keys that continue with bytes below tab.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "a\x01\t1\na\t2\na\bb\t3\na \t4\na\0\t5\n\t6\n\x02\t7\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "\t6\n\x02\t7\na\t2\na\0\t5\na\x01\t1\na\bb\t3\na \t4\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
sort-char-positions:
  about: Character positions in a -k spec count bytes from the start of the field.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D 'mapreduce.partition.keycomparator.options=-k1.7,1.10n
    -k1.4,1.5nr -k1.1,1.2' -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "03/11/2021\n25/01/2022\n14/11/2020\n09/02/2021\n01/11/2021\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "14/11/2020\t\n01/11/2021\t\n03/11/2021\t\n09/02/2021\t\n25/01/2022\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
sort-comparator-ties:
  about: Keys that the comparator calls equal are adjacent but keep their own bytes and count as separate groups.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.map.output.key.field.separator=,
    -D mapreduce.partition.keycomparator.options=-k1,1r -files r.py -input in.txt -output out -mapper cat -reducer
    'python3 r.py'
  files:
    in.txt: "b,1\tv\na,2\tw\nb,3\tx\na,1\ty\nb,2\tz\n"
    r.py: "import sys\nfrom itertools import groupby\n\nkeys = [line.split(\"\\t\")[0] for line in sys.stdin]\n\
      for first, run in groupby(keys, key=lambda key: key.split(\",\")[0]):\n    print(first, \" \".join(sorted(run)),\
      \ sep=\"\\t\")\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b\tb,1 b,2 b,3\na\ta,1 a,2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 2
sort-equal-keys-many-maps:
  about: Equal keys from several map tasks end up next to each other.
  args: -input in -output out -mapper cat -reducer cat -numReduceTasks 2
  files:
    in/a.txt: "key0\ta0\nkey2\ta1\nkey4\ta2\nkey1\ta3\nkey3\ta4\nkey0\ta5\nkey2\ta6\nkey4\ta7\nkey1\ta8\nkey3\t\
      a9\nkey0\ta10\nkey2\ta11\nkey4\ta12\nkey1\ta13\nkey3\ta14\n"
    in/b.txt: "key1\tb0\nkey3\tb1\nkey0\tb2\nkey2\tb3\nkey4\tb4\nkey1\tb5\nkey3\tb6\nkey0\tb7\nkey2\tb8\nkey4\t\
      b9\nkey1\tb10\nkey3\tb11\nkey0\tb12\nkey2\tb13\nkey4\tb14\nkey1\tb15\n"
    in/c.txt: "key2\tc0\nkey4\tc1\nkey1\tc2\nkey3\tc3\nkey0\tc4\nkey2\tc5\nkey4\tc6\nkey1\tc7\nkey3\tc8\nkey0\t\
      c9\nkey2\tc10\nkey4\tc11\nkey1\tc12\nkey3\tc13\nkey0\tc14\nkey2\tc15\nkey4\tc16\n"
  compare: lines-per-key
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "key0\ta0\nkey0\ta10\nkey0\ta5\nkey0\tb12\nkey0\tb2\nkey0\tb7\nkey0\tc14\nkey0\tc4\nkey0\tc9\n\
        key2\ta1\nkey2\ta11\nkey2\ta6\nkey2\tb13\nkey2\tb3\nkey2\tb8\nkey2\tc0\nkey2\tc10\nkey2\tc15\nkey2\tc5\n\
        key4\ta12\nkey4\ta2\nkey4\ta7\nkey4\tb14\nkey4\tb4\nkey4\tb9\nkey4\tc1\nkey4\tc11\nkey4\tc16\nkey4\tc6\n"
      part-00001: "key1\ta13\nkey1\ta3\nkey1\ta8\nkey1\tb0\nkey1\tb10\nkey1\tb15\nkey1\tb5\nkey1\tc12\nkey1\tc2\n\
        key1\tc7\nkey3\ta14\nkey3\ta4\nkey3\ta9\nkey3\tb1\nkey3\tb11\nkey3\tb6\nkey3\tc13\nkey3\tc3\nkey3\tc8\n"
    counters:
      Map-Reduce Framework:
        Map input records: 48
        Map output records: 48
        Reduce input groups: 5
        Reduce input records: 48
        Reduce output records: 48
sort-equal-keys-one-map:
  about: Values of equal keys are grouped but not sorted.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "k\t2\nj\tx\nk\t3\nk\t1\nj\ty\nl\tz\n"
  compare: lines-per-key
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "j\tx\nj\ty\nk\t1\nk\t2\nk\t3\nl\tz\n"
    counters:
      Map-Reduce Framework:
        Map input records: 6
        Map output records: 6
        Reduce input groups: 3
        Reduce input records: 6
        Reduce output records: 6
sort-field-numeric-reverse:
  about: Option -k2,2nr sorts by the second key field, largest number first.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D stream.num.map.output.key.fields=2
    -D mapreduce.partition.keycomparator.options=-k2,2nr -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "ann\t9\tx\nbob\t100\ty\ncy\t-3\tz\ndi\t25.5\tw\ned\t25\tv\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "bob\t100\ty\ndi\t25.5\tw\ned\t25\tv\nann\t9\tx\ncy\t-3\tz\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
sort-global-flags:
  about: A global flag applies only to -k specs that have no flag of their own.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.map.output.key.field.separator=,
    -D 'mapreduce.partition.keycomparator.options=-r -k1,1n -k2,2' -input in.txt -output out -mapper cat -reducer
    cat
  files:
    in.txt: "2,a\n10,a\n2,b\n10,b\n1,c\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "1,c\t\n2,b\t\n2,a\t\n10,b\t\n10,a\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
sort-many-spills:
  about: Map output several times the size of the sort buffer is still sorted and grouped.
  args: -D mapreduce.task.io.sort.mb=1 -files m.py,sum.awk -input in.txt -output out -mapper 'python3 m.py' -reducer
    'awk -f sum.awk' -numReduceTasks 2
  files:
    in.txt: "150000\n"
    m.py: "import sys\n\nfor line in sys.stdin:\n    for i in range(int(line)):\n        print(f\"key{i * 7919 %\
      \ 101}\\t{i % 13}\")\n"
    sum.awk: "BEGIN { FS = \"\\t\" }\nNR > 1 && ($1 \"\") != key { print key \"\\t\" total; total = 0 }\n{ key =\
      \ $1 \"\"; total += $2 }\nEND { if (NR) print key \"\\t\" total }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "key0\t8913\nkey11\t8909\nkey13\t8916\nkey15\t8919\nkey17\t8913\nkey19\t8907\nkey2\t8916\nkey20\t\
        8915\nkey22\t8912\nkey24\t8912\nkey26\t8919\nkey28\t8913\nkey31\t8911\nkey33\t8905\nkey35\t8912\nkey37\t\
        8915\nkey39\t8909\nkey4\t8910\nkey40\t8904\nkey42\t8911\nkey44\t8911\nkey46\t8908\nkey48\t8915\nkey51\t\
        8904\nkey53\t8907\nkey55\t8901\nkey57\t8908\nkey59\t8911\nkey6\t8914\nkey60\t8910\nkey62\t8913\nkey64\t\
        8907\nkey66\t8910\nkey68\t8904\nkey71\t8919\nkey73\t8913\nkey75\t8916\nkey77\t8910\nkey79\t8904\nkey8\t\
        8907\nkey80\t8912\nkey82\t8921\nkey84\t8909\nkey86\t8916\nkey88\t8922\nkey91\t8908\nkey93\t8915\nkey95\t\
        8909\nkey97\t8912\nkey99\t8919\n"
      part-00001: "key1\t8908\nkey10\t8901\nkey100\t8901\nkey12\t8904\nkey14\t8911\nkey16\t8905\nkey18\t8908\nkey21\t\
        8910\nkey23\t8904\nkey25\t8919\nkey27\t8901\nkey29\t8908\nkey3\t8920\nkey30\t8916\nkey32\t8910\nkey34\t\
        8913\nkey36\t8907\nkey38\t8901\nkey41\t8917\nkey43\t8919\nkey45\t8913\nkey47\t8918\nkey49\t8910\nkey5\t\
        8905\nkey50\t8905\nkey52\t8912\nkey54\t8919\nkey56\t8909\nkey58\t8916\nkey61\t8905\nkey63\t8916\nkey65\t\
        8915\nkey67\t8909\nkey69\t8917\nkey7\t8912\nkey70\t8911\nkey72\t8901\nkey74\t8908\nkey76\t8915\nkey78\t\
        8905\nkey81\t8907\nkey83\t8901\nkey85\t8915\nkey87\t8911\nkey89\t8905\nkey9\t8915\nkey90\t8913\nkey92\t\
        8907\nkey94\t8910\nkey96\t8904\nkey98\t8911\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 150000
        Reduce input groups: 101
        Reduce input records: 150000
        Reduce output records: 101
sort-missing-field:
  about: A key that lacks the sort field comes first.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.map.output.key.field.separator=,
    -D mapreduce.partition.keycomparator.options=-k2,2 -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "x,m\nlonely\ny,a\nz,,q\nw,z\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "lonely\t\nz,,q\t\ny,a\t\nx,m\t\nw,z\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 5
        Map output records: 5
        Reduce input groups: 5
        Reduce input records: 5
        Reduce output records: 5
sort-non-ascii:
  about: Keys sort by unsigned UTF-8 bytes, which is not UTF-16 order.
  args: -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "z\né\né\nΩ\n日本\n～\n\U0001F600\nß\nZ\n\x7F\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "Z\t\né\t\nz\t\n\x7F\t\nß\t\né\t\nΩ\t\n日本\t\n～\t\n\U0001F600\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 10
        Map output records: 10
        Reduce input groups: 10
        Reduce input records: 10
        Reduce output records: 10
sort-numeric:
  about: Option -n orders integers of any length by value, with 007 before 7.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-n
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "10\n9\n100\n-5\n0\n-40\n007\n7\n99999999999999999999\n100000000000000000000\n2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "-40\t\n-5\t\n0\t\n2\t\n007\t\n7\t\n9\t\n10\t\n100\t\n99999999999999999999\t\n100000000000000000000\t\
        \n"
    counters:
      Map-Reduce Framework:
        Map input records: 11
        Map output records: 11
        Reduce input groups: 11
        Reduce input records: 11
        Reduce output records: 11
sort-numeric-decimals:
  about: Option -n understands signs and decimal fractions.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-n
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "1.5\n-1.5\n1.25\n-1.25\n.5\n-.75\n0.05\n1\n10.1\n-10\n2.000001\n2\n0\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "-10\t\n-1.5\t\n-1.25\t\n-.75\t\n0\t\n0.05\t\n.5\t\n1\t\n1.25\t\n1.5\t\n2\t\n2.000001\t\n10.1\t\
        \n"
    counters:
      Map-Reduce Framework:
        Map input records: 13
        Map output records: 13
        Reduce input groups: 13
        Reduce input records: 13
        Reduce output records: 13
sort-numeric-stops-at-junk:
  about: A number ends at the first byte that is not part of it, and there are no exponents.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-n
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "1e9\n20kg\n3,999\n400\n5.5.5\n-6x\n0x70\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "-6x\t\n0x70\t\n1e9\t\n3,999\t\n5.5.5\t\n20kg\t\n400\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
sort-numeric-words:
  about: Under -n, keys with no digits are ordered by their first byte, between negative and positive numbers.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-n
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "pear\n5\napple\n-2\nFig\n+7\n 9\n12\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "-2\t\n 9\t\n+7\t\nFig\t\napple\t\npear\t\n5\t\n12\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
        Reduce input groups: 8
        Reduce input records: 8
        Reduce output records: 8
sort-reverse:
  about: Option -r reverses the byte order.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.partition.keycomparator.options=-r
    -input in.txt -output out -mapper cat -reducer cat
  files:
    in.txt: "b\na\nab\nB\né\n10\n9\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "é\t\nb\t\nab\t\na\t\nB\t\n9\t\n10\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 7
        Map output records: 7
        Reduce input groups: 7
        Reduce input records: 7
        Reduce output records: 7
sort-secondary:
  about: Partitioning on the first field while sorting on two gives each reducer ordered values.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D stream.num.map.output.key.fields=2
    -D mapreduce.partition.keypartitioner.options=-k1,1 -D 'mapreduce.partition.keycomparator.options=-k1,1 -k2,2n'
    -input in.txt -output out -mapper cat -reducer cat -numReduceTasks 3 -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner
  files:
    in.txt: "ann\t30\ta30\nbob\t4\tb4\ncy\t200\tc200\nann\t15\ta15\ndee\t7\td7\nbob\t1000\tb1000\nann\t61\ta61\n\
      cy\t8\tc8\ndee\t92\td92\nbob\t5\tb5\ncy\t44\tc44\nann\t3\ta3\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
      part-00001: "bob\t4\tb4\nbob\t5\tb5\nbob\t1000\tb1000\ncy\t8\tc8\ncy\t44\tc44\ncy\t200\tc200\n"
      part-00002: "ann\t3\ta3\nann\t15\ta15\nann\t30\ta30\nann\t61\ta61\ndee\t7\td7\ndee\t92\td92\n"
    counters:
      Map-Reduce Framework:
        Map input records: 12
        Map output records: 12
        Reduce input groups: 12
        Reduce input records: 12
        Reduce output records: 12
sort-several-specs:
  about: Later -k specs break ties, with fields cut at the key field separator.
  args: -D mapreduce.job.output.key.comparator.class=org.apache.hadoop.mapred.lib.KeyFieldBasedComparator -D mapreduce.map.output.key.field.separator=.
    -D 'mapreduce.partition.keycomparator.options=-k1,1r -k2,2n -k3,3' -input in.txt -output out -mapper cat -reducer
    cat
  files:
    in.txt: "b.2.x\na.10.y\na.9.z\nb.2.y\nb.11.a\na.9.a\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "b.2.x\t\nb.2.y\t\nb.11.a\t\na.9.a\t\na.9.z\t\na.10.y\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 6
        Map output records: 6
        Reduce input groups: 6
        Reduce input records: 6
        Reduce output records: 6
