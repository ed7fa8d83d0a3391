#!/usr/bin/env bash
# install.sh DIR: set up Apache Hadoop's local mode in DIR, at the newest version whose jars all resolve.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
for tool in java mvn; do
    command -v $tool >/dev/null || { echo "make hadoop needs $tool: install Java 17 and Maven" >&2; exit 1; }
done
mkdir -p "$1"/{bin,etc}
home=$(cd "$1" && pwd)

for version in ${HADOOP_VERSIONS:-3.5.0 3.4.3 3.4.2 3.4.1 3.3.6}; do
    rm -rf "$home/lib"
    if mvn --batch-mode --file "$here/pom.xml" dependency:copy-dependencies -DincludeScope=runtime \
        -Dhadoop.version="$version" -DoutputDirectory="$home/lib" >"$home/maven.log" 2>&1; then
        # `hadoop fs` does not start without this file.
        echo '<configuration/>' >"$home/etc/core-site.xml"
        cat >"$home/etc/log4j.properties" <<'END'
log4j.rootLogger=INFO,stderr
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.target=System.err
log4j.appender.stderr.layout=org.apache.log4j.PatternLayout
log4j.appender.stderr.layout.ConversionPattern=%d{ISO8601} %p %c{2}: %m%n
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
END
        install -m 755 "$here/hadoop" "$home/bin/hadoop"
        install -m 644 "$home/lib/hadoop-streaming-$version.jar" "$home/hadoop-streaming.jar"
        rm "$home/lib/hadoop-streaming-$version.jar"
        echo "Hadoop $version is in $1"
        exit 0
    fi
    echo "Hadoop $version does not resolve" >&2
done
echo "No version resolved; see $1/maven.log" >&2
exit 1
