"""The fast exact search and its error bounds. A first reading can skip this package.

A search has two stages. An index (`candidates`) proposes some rows for each query, with a lower bound on the distance
to every other row. `neighbors.py` then measures and sorts those candidates. A query is complete once the bound exceeds
its k-th distance by more than rounding error (`error_bounds`); otherwise `exact_search` retries it with more
candidates. The choice of index (`algorithm_selection`) therefore changes only the time taken.
"""
