argv-no-shell:
  about: Pipes, redirections, variables, globs and backslashes in a command are plain text.
  args: "-D mapreduce.job.maps=1 -files args.py -input in.txt -output out -mapper 'python3 args.py | sort > file\
    \ $HOME * a\\ b ; #c ~ tab\there' -numReduceTasks 0"
  files:
    args.py: "\"\"\"Print each command-line argument in brackets.\"\"\"\nimport sys\n\nsys.stdin.buffer.read()\n\
      for arg in sys.argv[1:]:\n    print(f\"[{arg}]\")\n"
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "[|]\t\n[sort]\t\n[>]\t\n[file]\t\n[$HOME]\t\n[*]\t\n[a\\]\t\n[b]\t\n[;]\t\n[#c]\t\n[~]\t\n[tab\t\
        here]\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 12
argv-quotes:
  about: Quotes group words, but every quote also ends a word and empty words vanish.
  args: -D mapreduce.job.maps=1 -files args.py -input in.txt -output out -mapper 'python3 args.py one  '"'"'two
    words'"'"' "it'"'"'s" '"'"'say "hi"'"'"' --name="a b"c '"'"''"'"' last' -numReduceTasks 0
  files:
    args.py: "\"\"\"Print each command-line argument in brackets.\"\"\"\nimport sys\n\nsys.stdin.buffer.read()\n\
      for arg in sys.argv[1:]:\n    print(f\"[{arg}]\")\n"
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "[one]\t\n[two words]\t\n[it's]\t\n[say \"hi\"]\t\n[--name=]\t\n[a b]\t\n[c]\t\n[last]\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 8
argv-shell-pipeline:
  about: A pipeline works when the command starts a shell itself.
  args: -input in.txt -output out -mapper 'sh -c "cut -d'"'"' '"'"' -f1 | tr a-z A-Z"' -reducer cat
  files:
    in.txt: "b x\na y\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "A\t\nB\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 2
        Map output records: 2
        Reduce input groups: 2
        Reduce input records: 2
        Reduce output records: 2
