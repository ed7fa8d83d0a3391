"""The test cluster's configuration: one node, tuned for tiny jobs on two cores."""

import shutil
from pathlib import Path
from xml.sax.saxutils import escape

# Most of these JVMs live for a second or two, so start-up is all that counts.
JVM_OPTIONS = """\
-XX:TieredStopAtLevel=1
-XX:+UseSerialGC
-XX:-UsePerfData
-Xms128m
-Xlog:disable
-Djava.net.preferIPv4Stack=true
--add-opens=java.base/java.lang=ALL-UNNAMED
"""


def configure(state: Path, home: Path) -> None:
    """Write the configuration folder, state/etc."""
    etc = state / "etc"
    # The HDFS daemons insist on folders for their web pages, which are in no jar. WebHDFS needs none of the pages.
    for name in ("hdfs", "datanode", "static"):
        (etc / "webapps" / name).mkdir(parents=True)
    shutil.copy(home.parent / "etc/log4j.properties", etc)  # that of local mode
    set_jvm_options(state, f"-XX:SharedArchiveFile={home}/classes.jsa")
    for name, settings in _sites(state, home).items():
        properties = "".join(
            f"  <property><name>{key}</name><value>{escape(str(value))}</value></property>\n"
            for key, value in settings.items()
        )
        (etc / f"{name}.xml").write_text(f"<configuration>\n{properties}</configuration>\n")


def set_jvm_options(state: Path, extra: str) -> None:
    """Every JVM started from now on reads these: daemons, clients and containers."""
    (state / "etc/jvm.options").write_text(f"{JVM_OPTIONS}{extra}\n")


def _sites(state: Path, home: Path) -> dict[str, dict[str, object]]:
    # YARN starts a container's class path with its working folder, which would rule out the class data archive.
    container = f"@{state}/etc/jvm.options -cp {home}/lib/*:$CLASSPATH"
    return {
        "core-site": {
            "fs.defaultFS": "hdfs://localhost:8020",
            "hadoop.tmp.dir": state / "data",
            "ipc.client.connect.retry.interval": 100,
        },
        "hdfs-site": {
            "dfs.namenode.http-address": "localhost:9870",
            "dfs.datanode.hostname": "localhost",
            "dfs.replication": 1,
            "dfs.heartbeat.interval": 1,
            "dfs.namenode.safemode.extension": 0,
            "dfs.namenode.fs-limits.min-block-size": 512,
            "dfs.namenode.edits.noeditlogchannelflush": "true",
            # Closing a file waits this long whenever the DataNode's report is a moment behind.
            "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 10,
            "dfs.client.block.write.locateFollowingBlock.retries": 10,
        },
        "yarn-site": {
            "yarn.resourcemanager.hostname": "localhost",
            "yarn.resourcemanager.connect.max-wait.ms": 30_000,
            "yarn.resourcemanager.connect.retry-interval.ms": 250,
            "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms": 100,
            "yarn.client.application-client-protocol.poll-interval-ms": 50,
            "yarn.scheduler.minimum-allocation-mb": 128,
            "yarn.node-attribute.fs-store.root-dir": (state / "data/node-attributes").as_uri(),
            "yarn.nodemanager.hostname": "localhost",
            "yarn.nodemanager.address": "localhost:8041",
            "yarn.nodemanager.aux-services": "mapreduce_shuffle",
            "yarn.nodemanager.aux-services.mapreduce_shuffle.class": "org.apache.hadoop.mapred.ShuffleHandler",
            "yarn.nodemanager.resource.memory-mb": 6144,
            "yarn.nodemanager.pmem-check-enabled": "false",
            "yarn.nodemanager.vmem-check-enabled": "false",
            "yarn.nodemanager.container-monitor.enabled": "false",
            "yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage": 100,
            "yarn.nodemanager.log-dirs": state / "logs/containers",
            "yarn.nodemanager.log-container-debug-info.enabled": "false",
            "yarn.log-aggregation-enable": "true",
            "yarn.log.server.url": "http://localhost:19888/jobhistory/logs",
        },
        "capacity-scheduler": {
            "yarn.scheduler.capacity.root.queues": "default,other",
            "yarn.scheduler.capacity.root.default.capacity": 75,
            "yarn.scheduler.capacity.root.default.user-limit-factor": 2,
            "yarn.scheduler.capacity.root.other.capacity": 25,
            "yarn.scheduler.capacity.root.other.user-limit-factor": 4,
            "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,
            "yarn.scheduler.capacity.node-locality-delay": -1,
        },
        "mapred-site": {
            "mapreduce.framework.name": "yarn",
            "mapreduce.application.classpath": state / "etc",
            "mapreduce.jobhistory.address": "localhost:10020",
            "mapreduce.jobhistory.webapp.address": "localhost:19888",
            "mapreduce.client.completion.pollinterval": 100,
            "mapreduce.client.progressmonitor.pollinterval": 100,
            "mapreduce.client.submit.file.replication": 1,
            "mapreduce.job.reduce.slowstart.completedmaps": 0,
            "mapreduce.task.io.sort.mb": 16,
            "mapreduce.map.memory.mb": 512,
            "mapreduce.reduce.memory.mb": 512,
            "mapreduce.admin.map.child.java.opts": container,
            "mapreduce.admin.reduce.child.java.opts": container,
            "yarn.app.mapreduce.am.admin-command-opts": container,
            "yarn.app.mapreduce.am.command-opts": "-Xmx400m",
            "yarn.app.mapreduce.am.resource.mb": 512,
            "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 100,
        },
    }
