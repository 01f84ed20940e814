from pages.export.book.markdown_renderer import render_blocks, render_inline


def test_display_formula_becomes_block_mathml():
    assert 'display="block"' in render_blocks("Before.\n$$x^2$$\nAfter.")


def test_route_becomes_book_url():
    assert (
        render_inline("[a](voting/tally) [b](voting)")
        == '<a href="voting.html#tally">a</a> <a href="voting.html">b</a>'
    )


def test_html_is_escaped():
    assert render_inline("<b>") == "&lt;b&gt;"
