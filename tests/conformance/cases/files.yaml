files-alias:
  about: 'Files shipped with -files appear under their base name or their #alias.'
  args: -files 'src/lookup.awk,data/v2.txt#names' -input in.txt -output out -mapper 'awk -f lookup.awk' -reducer
    cat
  files:
    data/v2.txt: "fr France\nde Germany\n"
    in.txt: "fr\nde\nxx\n"
    src/lookup.awk: "BEGIN { while ((getline < \"names\") > 0) name[$1] = $2 }\n{ print $1 \"\\t\" (($1 in name)\
      \ ? name[$1] : \"?\") }\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "de\tGermany\nfr\tFrance\nxx\t?\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 3
files-archives:
  about: 'Archives are unpacked into a directory named by the #alias or after the archive.'
  args: -D mapreduce.job.maps=1 -archives 'pack/a.zip#z,pack/b.tar.gz' -input in.txt -output out -mapper 'cat -
    z/top.txt z/sub/low.txt b.tar.gz/t.txt' -numReduceTasks 0
  files:
    in.txt: "x\n"
    pack/a.zip: !!binary |
      UEsDBBQAAAAAAAAAIVD8UkPkCAAAAAgAAAAHAAAAdG9wLnR4dHppcCB0b3AKUEsDBBQAAAAAAAAA
      IVBLu68+CAAAAAgAAAALAAAAc3ViL2xvdy50eHR6aXAgbG93ClBLAQIUAxQAAAAAAAAAIVD8UkPk
      CAAAAAgAAAAHAAAAAAAAAAAAAACkgQAAAAB0b3AudHh0UEsBAhQDFAAAAAAAAAAhUEu7rz4IAAAA
      CAAAAAsAAAAAAAAAAAAAAKSBLQAAAHN1Yi9sb3cudHh0UEsFBgAAAAACAAIAbgAAAF4AAAAAAA==
    pack/b.tar.gz: !!binary |
      H4sIAAAAAAACA+3PwQkCQRAEwHkbxUUgc7ruxmMEio5g+C739K8gVn0a+tN07etZ8Vk59da2nN4z
      c81Yjz0Po2fb+j7GKZaML3jc63ybk/Gf5vmlLtddAAAAAAAAAAAA8FNeIxT0LAAoAAA=
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "x\t\nzip top\t\nzip low\t\ntar top\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 4
files-file-option:
  about: A script shipped with -file runs by its base name even without the executable bit.
  args: -input in.txt -output out -mapper bin/m.sh -reducer cat -file bin/m.sh -file data/suffix.txt
  files:
    bin/m.sh: "#!/bin/sh\nsed \"s/$/$(cat suffix.txt)/\"\n"
    data/suffix.txt: "-shipped\n"
    in.txt: "b\na\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "a-shipped\t\nb-shipped\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
