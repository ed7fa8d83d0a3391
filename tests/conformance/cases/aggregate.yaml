aggregate-double:
  about: DoubleValueSum prints numbers the way Java does.
  args: -input in.txt -output out -mapper cat -reducer aggregate
  files:
    in.txt: "DoubleValueSum:whole\t2\nDoubleValueSum:whole\t3\nDoubleValueSum:tenths\t0.1\nDoubleValueSum:tenths\t\
      0.2\nDoubleValueSum:big\t9999999\nDoubleValueSum:big\t1\nDoubleValueSum:below\t9999999.5\nDoubleValueSum:small\t\
      0.0005\nDoubleValueSum:milli\t1e-3\nDoubleValueSum:neg\t-1.25e10\nDoubleValueSum:inf\tInfinity\n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "below\t9999999.5\nbig\t1.0E7\ninf\tInfinity\nmilli\t0.001\nneg\t-1.25E10\nsmall\t5.0E-4\ntenths\t\
        0.30000000000000004\nwhole\t5.0\n"
    counters:
      Map-Reduce Framework:
        Map input records: 11
        Map output records: 11
        Reduce input groups: 8
        Reduce output records: 8
aggregate-histogram:
  about: ValueHistogram reports the count, minimum, median, maximum, mean and deviation of value frequencies.
  args: -input in.txt -output out -mapper cat -reducer aggregate
  files:
    in.txt: "ValueHistogram:colour\tred\nValueHistogram:colour\tblue\nValueHistogram:colour\tred\nValueHistogram:colour\t\
      green\t5\nValueHistogram:colour\tred\nValueHistogram:colour\tgrey\nValueHistogram:colour\tblue\nValueHistogram:single\t\
      x\n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "colour\t4\t1\t3\t5\t2.75\t1.479019945774904\nsingle\t1\t1\t1\t1\t1.0\t0.0\n"
    counters:
      Map-Reduce Framework:
        Map input records: 8
        Map output records: 8
        Reduce input groups: 2
        Reduce output records: 2
aggregate-long:
  about: The long aggregators sum with 64-bit overflow, and their names ignore case.
  args: -input in.txt -output out -mapper cat -reducer aggregate
  files:
    in.txt: "LongValueSum:n\t4\nLongValueMax:n\t-7\nLongValueSum:n\t-1\nLongValueMin:n\t+3\nLongValueMax:n\t-2\n\
      LongValueMin:n\t08\nlongvaluesum:a:b\t5\nLongValueSum:wrap\t9223372036854775807\nLongValueSum:wrap\t1\n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "n\t-2\nn\t3\nn\t3\nwrap\t-9223372036854775808\na:b\t5\n"
    counters:
      Map-Reduce Framework:
        Map input records: 9
        Map output records: 9
        Reduce input groups: 5
        Reduce output records: 5
aggregate-strings:
  about: The string and unique-count aggregators compare text, and the prefix takes part in partitioning.
  args: -input in.txt -output out -mapper cat -reducer aggregate -numReduceTasks 2
  files:
    in.txt: "StringValueMax:num\t9\nStringValueMax:num\t10\nStringValueMax:num\t9\nStringValueMax:word\tpear\nStringValueMax:word\t\
      Zoo\nStringValueMax:word\tapple\nStringValueMax:word\tpear\nStringValueMax:wide\t～\nStringValueMax:wide\t\U0001F600\
      \nStringValueMin:num\t9\nStringValueMin:num\t10\nStringValueMin:num\t9\nStringValueMin:word\tpear\nStringValueMin:word\t\
      Zoo\nStringValueMin:word\tapple\nStringValueMin:word\tpear\nStringValueMin:wide\t～\nStringValueMin:wide\t\U0001F600\
      \nUniqValueCount:num\t9\nUniqValueCount:num\t10\nUniqValueCount:num\t9\nUniqValueCount:word\tpear\nUniqValueCount:word\t\
      Zoo\nUniqValueCount:word\tapple\nUniqValueCount:word\tpear\nUniqValueCount:wide\t～\nUniqValueCount:wide\t\U0001F600\
      \n"
  counters:
  - Map input records
  - Map output records
  - Reduce input groups
  - Reduce output records
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "wide\t～\nwide\t\U0001F600\nnum\t2\nword\t3\n"
      part-00001: "num\t9\nword\tpear\nnum\t10\nword\tZoo\nwide\t2\n"
    counters:
      Map-Reduce Framework:
        Map input records: 27
        Map output records: 27
        Reduce input groups: 9
        Reduce output records: 9
