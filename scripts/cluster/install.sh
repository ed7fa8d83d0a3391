#!/usr/bin/env bash
# install.sh HOME VERSION STREAMING_JAR: lay out Apache's daemons and commands in HOME, as its tarball does.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
home=$1 version=$2
rm -rf "$home"
mkdir -p "$home"/{bin,share/hadoop/tools/lib}

# The test jars hold *-site.xml files, which would hide ours.
mvn --batch-mode --file "$here/pom.xml" dependency:copy-dependencies -DincludeScope=runtime -DexcludeTypes=test-jar \
    -Dhadoop.version="$version" -DoutputDirectory="$home/lib" >"$home/maven.log" 2>&1 ||
    { echo "The daemons of Hadoop $version do not resolve; see $home/maven.log" >&2; exit 1; }
for name in hadoop hdfs mapred yarn; do
    ln -s "$here/hadoop" "$home/bin/$name"
done
cp "$3" "$home/share/hadoop/tools/lib/hadoop-streaming-$version.jar"
