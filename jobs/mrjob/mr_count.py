import re

from mrjob.job import MRJob


class WordCount(MRJob):
    FILES = ("stop_words.txt",)

    def configure_args(self):
        super().configure_args()
        self.add_passthru_arg("--min-length", type=int, default=1, help="leave out shorter words")

    def mapper_init(self):
        with open("stop_words.txt", encoding="utf-8") as stream:
            self.stop_words = set(stream.read().split())

    def mapper(self, _, line):
        for word in re.findall(r"\w+", line.lower()):
            if len(word) < self.options.min_length or word in self.stop_words:
                self.increment_counter("words", "left out")
            else:
                yield word, 1

    def combiner(self, word, counts):
        yield word, sum(counts)

    def reducer(self, word, counts):
        yield word, sum(counts)


if __name__ == "__main__":
    WordCount.run()
