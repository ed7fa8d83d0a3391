env-cmdenv:
  about: Values given with -cmdenv may hold equals signs, end at the first space, and override job settings.
  args: -D mapreduce.job.maps=1 -D my.key=setting -files env.py -input in.txt -output out -mapper 'python3 env.py
    PLAIN EQUALS SPACED EXTRA EMPTY my_key' -numReduceTasks 0 -cmdenv PLAIN=1 -cmdenv EQUALS=a=b -cmdenv 'SPACED=one
    two EXTRA=three' -cmdenv EMPTY= -cmdenv my_key=cmdenv
  files:
    env.py: "\"\"\"Print the environment variables named on the command line.\"\"\"\nimport os\nimport sys\n\nsys.stdin.buffer.read()\n\
      for name in sys.argv[1:]:\n    print(f\"{name}\\t[{os.environ.get(name, 'unset')}]\")\n"
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "PLAIN\t[1]\nEQUALS\t[a=b]\nSPACED\t[one]\nEXTRA\t[three]\nEMPTY\t[]\nmy_key\t[cmdenv]\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 6
env-job-settings:
  about: Job settings become variables, with other characters than letters and digits turned into underscores.
  args: -D mapreduce.job.maps=1 -D my.app.Mode=fast -D my-odd/key.2=a=b -D 'my.spaced= two words ' -D 'my.derived=${my.app.Mode}-er'
    -D 'my.unresolved=${no.such.key}' -D my.empty= -files env.py -input in.txt -output out -mapper 'python3 env.py
    my_app_Mode my_odd_key_2 my_spaced my_derived my_unresolved my_empty' -numReduceTasks 0
  files:
    env.py: "\"\"\"Print the environment variables named on the command line.\"\"\"\nimport os\nimport sys\n\nsys.stdin.buffer.read()\n\
      for name in sys.argv[1:]:\n    print(f\"{name}\\t[{os.environ.get(name, 'unset')}]\")\n"
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "my_app_Mode\t[fast]\nmy_odd_key_2\t[a=b]\nmy_spaced\t[ two words ]\nmy_derived\t[fast-er]\nmy_unresolved\t\
        [${no.such.key}]\nmy_empty\t[unset]\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 6
env-map-task:
  about: A map task learns its input file, split and task number from the environment, under new and old names.
  args: -D mapreduce.job.maps=1 -files m.sh -input in -output out -mapper 'sh m.sh' -numReduceTasks 0
  files:
    in/large.txt: "xxxx\nyyyy\n"
    in/small.txt: "x\n"
    m.sh: "cat >/dev/null\necho \"file ${mapreduce_map_input_file##*/} ${map_input_file##*/}\"\necho \"split $mapreduce_map_input_start\
      \ $mapreduce_map_input_length $map_input_start $map_input_length\"\necho \"task $mapreduce_task_partition\
      \ $mapred_task_partition $mapreduce_task_ismap $mapred_task_is_map\"\necho \"job $mapreduce_job_maps $mapreduce_job_reduces\"\
      \necho \"ids m_${mapreduce_task_id##*_m_} m_${mapreduce_task_attempt_id##*_m_}\"\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "file large.txt large.txt\t\nsplit 0 10 0 10\t\ntask 0 0 true true\t\njob 2 0\t\nids m_000000\
        \ m_000000_0\t\n"
      part-00001: "file small.txt small.txt\t\nsplit 0 2 0 2\t\ntask 1 1 true true\t\njob 2 0\t\nids m_000001 m_000001_0\t\
        \n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 10
env-reduce-task:
  about: A reduce task learns its partition and the number of reducers, and has no input file.
  args: -files env.py -input in.txt -output out -mapper cat -reducer 'python3 env.py mapreduce_task_partition mapreduce_job_reduces
    mapreduce_task_ismap mapreduce_map_input_file' -numReduceTasks 3
  files:
    env.py: "\"\"\"Print the environment variables named on the command line.\"\"\"\nimport os\nimport sys\n\nsys.stdin.buffer.read()\n\
      for name in sys.argv[1:]:\n    print(f\"{name}\\t[{os.environ.get(name, 'unset')}]\")\n"
    in.txt: "a\nb\nc\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "mapreduce_task_partition\t[0]\nmapreduce_job_reduces\t[3]\nmapreduce_task_ismap\t[false]\nmapreduce_map_input_file\t\
        [unset]\n"
      part-00001: "mapreduce_task_partition\t[1]\nmapreduce_job_reduces\t[3]\nmapreduce_task_ismap\t[false]\nmapreduce_map_input_file\t\
        [unset]\n"
      part-00002: "mapreduce_task_partition\t[2]\nmapreduce_job_reduces\t[3]\nmapreduce_task_ismap\t[false]\nmapreduce_map_input_file\t\
        [unset]\n"
    counters:
      Map-Reduce Framework:
        Map input records: 3
        Map output records: 3
        Reduce input groups: 3
        Reduce input records: 3
        Reduce output records: 12
