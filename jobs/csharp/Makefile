# Needs the C# compiler of Mono: on Debian, the packages mono-mcs and mono-runtime.
all: Map.exe Reduce.exe

%.exe: %.cs Chatty.dll
	mcs -reference:Chatty.dll -out:$@ $<

Chatty.dll: Chatty.cs
	mcs -target:library -out:$@ $<
