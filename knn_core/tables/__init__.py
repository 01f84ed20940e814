"""Read a table as people really save it, and prepare it for a model. None of this is k-NN itself.

`read_table` runs these stages:

1. delimited_reader, xlsx_reader or arff_reader turns the file into a cell_grid.
2. header_detection and summary_rows find the header and the data rows.
3. column_extraction gives named columns of text, and column_parsing converts them to numbers where it can.

`prepare` then uses feature_encoding, label_encoding, leakage, table_split and split_question.
"""

from knn_core.tables.preparation import prepare
from knn_core.tables.reader import read_table

__all__ = ["prepare", "read_table"]
