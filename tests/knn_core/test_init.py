import subprocess
import sys

from tests.support.paths import ROOT


def test_table_reader_is_imported_lazily():
    modules = {"knn_core.tables", "knn_core.by_hand", "openpyxl", "chardet", "streamlit", "plotly"}
    code = f"import sys, knn_core; print(*{modules} & set(sys.modules)); print(knn_core.prepare.__name__)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=ROOT).split() == ["prepare"]
