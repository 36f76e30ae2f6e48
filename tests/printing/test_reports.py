from xml.etree import ElementTree

import numpy as np

from eigenpca._printing import reports
from eigenpca._printing.blocks import Line, Matrix, Printed, Vector


class Report(Printed):
    def __init__(self, blocks):
        self.blocks = blocks

    def _blocks(self):
        return self.blocks


class CountedLabels:
    reads = 0

    def __getitem__(self, position):
        self.reads += 1
        return f"v{position}"


def html_cells(report):
    rows = ElementTree.fromstring(report._repr_html_()).iter("tr")
    return [[cell.text or "" for cell in row] for row in rows]


def test_a_huge_result_shows_its_corner_and_says_what_is_left_out():
    rotation = np.broadcast_to(0.5, (1_000_000, 3000))
    variables = CountedLabels()
    report = Report(reports.prcomp_report(np.ones(3000), rotation, variables, CountedLabels()))
    lines = repr(report).split("\n")
    assert variables.reads == 20
    assert len(lines) < 30
    assert " [ 2,950 more entries not shown ]" in lines
    assert lines[-1] == " [ 999,980 more rows and 2,990 more columns not shown ]"
    assert "999,980 more rows" in report._repr_html_()


def test_a_table_at_the_limit_is_whole():
    assert len(Matrix(np.ones((500, 1))).lines()) == 501
    assert Matrix(np.ones((501, 11))).lines()[-1].endswith("and 1 more column not shown ]")


def test_html_shows_the_same_cells_with_labels_as_plain_text():
    label = "<script>a & b\\</script>"
    blocks = [
        Line(label),
        Vector(np.array([1.5]), [label]),
        Matrix(np.eye(1) / 3, [label], [label]),
    ]
    report = Report(blocks)
    assert "<script>" not in report._repr_html_()
    assert html_cells(report) == [[label], ["1.5"], ["", label], [label, "0.3333333"]]


def test_one_unlabelled_column_of_loadings_has_no_cumulative_row():
    loadings = np.array([[0.5], [0.05], [-0.7], [1e-5]])
    assert repr(Report(reports.loadings_report(loadings, None, None))).split("\n") == [
        "",
        "Loadings:",
        "     [,1] ",
        "[1,]  0.50",
        "[2,]      ",
        "[3,] -0.70",
        "[4,]      ",
        "",
        "                [,1]",
        "SS loadings    0.743",
        "Proportion Var 0.186",
    ]


def test_a_listing_lines_up_its_descriptions():
    entries = [(".coord", "coordinates"), (".cos2", "quality")]
    assert repr(Report(reports.listing_report("Variables", entries))).split("\n") == [
        "Variables",
        "          Holds      ",
        "  .coord  coordinates",
        "  .cos2   quality    ",
    ]


def test_equal_shares_print_alike_on_a_rounding_tie():
    orthonormal = np.linalg.qr(np.random.default_rng(0).normal(size=(16, 8)))[0]
    lines = repr(Report(reports.loadings_report(orthonormal, None, None))).split("\n")
    assert lines[-2] == "Proportion Var" + " 0.062" * 8
