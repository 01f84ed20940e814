from tests.support.lab_helpers import TREES, get_notices, open_upload, set_widget


def test_only_automatic_exclusions_are_noted():
    app = open_upload(TREES.drop(columns="Year").assign(constant=1).iloc[:, [0, 1, 3, 2]])
    notices = get_notices(set_widget(app, "Features", ["width"]))
    assert "Column 'constant' is left out" in notices
    assert "'height'" not in notices
