# A C# word count whose dependency, Chatty.dll, prints to stdout. Build it first: make -C jobs/csharp
name: csharp
input: data/
output: out/
files: Chatty.dll
env:
  MONO_PATH: .  # Hadoop may keep each shipped file in a folder of its own, which parts the DLL from the program
steps:
  - mapper: {command: mono Map.exe, prefix: "@@"}
    reducer: {command: mono Reduce.exe, records: descriptor}
    reducers: 2
tests:
  - input: data/
    expected: expected/counts.tsv
