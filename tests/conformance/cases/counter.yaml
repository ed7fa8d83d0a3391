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
counter-at-the-limit:
  about: The most counters that a job can have.
  args: -input in.txt -output out -mapper "sh -c 'seq -f reporter:counter:g,%g,1 118 >&2'" -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 0
      g:
        '1': 1
        '10': 1
        '100': 1
        '101': 1
        '102': 1
        '103': 1
        '104': 1
        '105': 1
        '106': 1
        '107': 1
        '108': 1
        '109': 1
        '11': 1
        '110': 1
        '111': 1
        '112': 1
        '113': 1
        '114': 1
        '115': 1
        '116': 1
        '117': 1
        '118': 1
        '12': 1
        '13': 1
        '14': 1
        '15': 1
        '16': 1
        '17': 1
        '18': 1
        '19': 1
        '2': 1
        '20': 1
        '21': 1
        '22': 1
        '23': 1
        '24': 1
        '25': 1
        '26': 1
        '27': 1
        '28': 1
        '29': 1
        '3': 1
        '30': 1
        '31': 1
        '32': 1
        '33': 1
        '34': 1
        '35': 1
        '36': 1
        '37': 1
        '38': 1
        '39': 1
        '4': 1
        '40': 1
        '41': 1
        '42': 1
        '43': 1
        '44': 1
        '45': 1
        '46': 1
        '47': 1
        '48': 1
        '49': 1
        '5': 1
        '50': 1
        '51': 1
        '52': 1
        '53': 1
        '54': 1
        '55': 1
        '56': 1
        '57': 1
        '58': 1
        '59': 1
        '6': 1
        '60': 1
        '61': 1
        '62': 1
        '63': 1
        '64': 1
        '65': 1
        '66': 1
        '67': 1
        '68': 1
        '69': 1
        '7': 1
        '70': 1
        '71': 1
        '72': 1
        '73': 1
        '74': 1
        '75': 1
        '76': 1
        '77': 1
        '78': 1
        '79': 1
        '8': 1
        '80': 1
        '81': 1
        '82': 1
        '83': 1
        '84': 1
        '85': 1
        '86': 1
        '87': 1
        '88': 1
        '89': 1
        '9': 1
        '90': 1
        '91': 1
        '92': 1
        '93': 1
        '94': 1
        '95': 1
        '96': 1
        '97': 1
        '98': 1
        '99': 1
counter-past-the-limit:
  about: One counter more fails the job.
  args: -input in.txt -output out -mapper "sh -c 'seq -f reporter:counter:g,%g,1 119 >&2'" -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    status: 1
counter-limit-with-reducers:
  about: Hadoop's six shuffle counters count towards the limit.
  args: -input in.txt -output out -mapper "sh -c 'seq -f reporter:counter:g,%g,1 113 >&2'"
  files:
    in.txt: "x\n"
  expected:
    status: 1
counter-under-limit-with-reducers:
  about: So a job with reducers has room for 112.
  args: -input in.txt -output out -mapper "sh -c 'seq -f reporter:counter:g,%g,1 112 >&2'"
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 0
        Reduce input groups: 0
        Reduce input records: 0
        Reduce output records: 0
      g:
        '1': 1
        '10': 1
        '100': 1
        '101': 1
        '102': 1
        '103': 1
        '104': 1
        '105': 1
        '106': 1
        '107': 1
        '108': 1
        '109': 1
        '11': 1
        '110': 1
        '111': 1
        '112': 1
        '12': 1
        '13': 1
        '14': 1
        '15': 1
        '16': 1
        '17': 1
        '18': 1
        '19': 1
        '2': 1
        '20': 1
        '21': 1
        '22': 1
        '23': 1
        '24': 1
        '25': 1
        '26': 1
        '27': 1
        '28': 1
        '29': 1
        '3': 1
        '30': 1
        '31': 1
        '32': 1
        '33': 1
        '34': 1
        '35': 1
        '36': 1
        '37': 1
        '38': 1
        '39': 1
        '4': 1
        '40': 1
        '41': 1
        '42': 1
        '43': 1
        '44': 1
        '45': 1
        '46': 1
        '47': 1
        '48': 1
        '49': 1
        '5': 1
        '50': 1
        '51': 1
        '52': 1
        '53': 1
        '54': 1
        '55': 1
        '56': 1
        '57': 1
        '58': 1
        '59': 1
        '6': 1
        '60': 1
        '61': 1
        '62': 1
        '63': 1
        '64': 1
        '65': 1
        '66': 1
        '67': 1
        '68': 1
        '69': 1
        '7': 1
        '70': 1
        '71': 1
        '72': 1
        '73': 1
        '74': 1
        '75': 1
        '76': 1
        '77': 1
        '78': 1
        '79': 1
        '8': 1
        '80': 1
        '81': 1
        '82': 1
        '83': 1
        '84': 1
        '85': 1
        '86': 1
        '87': 1
        '88': 1
        '89': 1
        '9': 1
        '90': 1
        '91': 1
        '92': 1
        '93': 1
        '94': 1
        '95': 1
        '96': 1
        '97': 1
        '98': 1
        '99': 1
counter-wraps:
  about: A counter wraps at 64 bits.
  args: -input in.txt -output out -mapper "sh -c 'cat >&2'" -numReduceTasks 0
  files:
    in.txt: "reporter:counter:g,n,9223372036854775807\nreporter:counter:g,n,2\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: ''
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 0
      g:
        n: -9223372036854775807
