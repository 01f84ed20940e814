import numpy as np
import pytest

from tests.support.table_helpers import read_content


@pytest.mark.parametrize("name", ["Max", "Min", "Count", "Total", "Mean"])
@pytest.mark.parametrize("position", [0, 4])
def test_person_named_like_a_summary_is_kept(name, position):
    rows = ["Ann,f,3,22,0", "Bo,m,1,38,1", "Cy,m,3,26,0", "Di,f,1,35,1"]
    rows.insert(position, f"{name},m,3,38,1")
    assert len(read_content("\n".join(["name,sex,class,age,siblings", *rows]))) == 5


@pytest.mark.parametrize("seed", range(20))
def test_category_named_total_is_kept(seed):
    rng = np.random.RandomState(seed)
    rows = [f"{rng.choice(['total hip', 'partial', 'other'])},{rng.randint(4)}\n" for _ in range(60)]
    assert len(read_content("".join(["procedure,pain\n", *rows]))) == 60


def test_subtotals_are_skipped():
    blocks = [f"{name},1.5,2\n{name},2.5,3\n{name},3.25,5\n{name} total,7.25,10\n" for name in "abc"]
    assert len(read_content("".join(["kind,x,y\n", *blocks, "Grand total,21.75,30\n"]))) == 9
