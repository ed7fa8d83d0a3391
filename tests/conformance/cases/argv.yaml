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
argv-double-quoted-value:
  about: A pair of double quotes around a whole value is dropped before the command is split.
  args: -D '"my.a=quoted"' -input in.txt -output out -mapper '"printenv my_a"' -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "quoted\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
argv-option-with-equals:
  about: A streaming option does not take its value after an equals sign.
  args: -input=in.txt -output out -mapper cat
  files:
    in.txt: "x\n"
  expected:
    status: 1
argv-generic-option-with-equals:
  about: A generic option does take its value after an equals sign.
  args: -files=in.txt#side -D=my.a=b -input in.txt -output out -mapper 'sh -c "cat side; printenv my_a"' -numReduceTasks
    0
  files:
    in.txt: "x\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "x\t\nb\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 2
argv-script-without-first-line:
  about: A program with no interpreter line is run by the shell.
  args: -files bin/m -input in.txt -output out -mapper m -numReduceTasks 0
  files:
    in.txt: "x\n"
    bin/m: "tr x y\n"
  expected:
    parts:
      _SUCCESS: ''
      part-00000: "y\t\n"
    counters:
      Map-Reduce Framework:
        Map input records: 1
        Map output records: 1
argv-define-with-two-words:
  about: A define cannot have its name and value as separate words.
  args: -D my.a b -input in.txt -output out -mapper cat -numReduceTasks 0
  files:
    in.txt: "x\n"
  expected:
    status: 1
argv-two-cmdenv-values:
  about: Each variable needs a -cmdenv of its own.
  args: -input in.txt -output out -mapper cat -cmdenv A=1 B=2
  files:
    in.txt: "x\n"
  expected:
    status: 1
