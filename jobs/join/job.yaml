# Each order with its customer's name and town: a join of two inputs on the reduce side.
name: join
input: [data/customers.tsv, data/orders-*.tsv]
output: out/
steps:
  - mapper: join_map.py
    reducer: join_reduce.py
    reducers: 2
    sort:
      # A customer comes before the orders, so these need not be held in memory. They come by number, so that
      # the output's lines have one order wherever the job runs.
      then: [ascending, ascending]
tests:
  - input: [data/customers.tsv, data/orders-*.tsv]
    expected: expected/joined.tsv
    counters:
      orders without a customer: 1
