import pyarrow as pa
import pyarrow.compute as pc

from streamkit import task


def words(block):
    counts = pc.ascii_split_whitespace(pa.array([block.strip()], pa.string())).flatten().value_counts()
    return zip(counts.field("values").to_pylist(), counts.field("counts").to_pylist())


if __name__ == "__main__":
    task.run_mapper(words, takes="block", combiner=sum)
