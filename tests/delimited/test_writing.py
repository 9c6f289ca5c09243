import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import tables as twin

from cnvcore._core import tables
from cnvcore.delimited.writing import format_line, format_rows, safe_text, write_matrix, write_table
from cnvcore.model.table import Coded, Table


def cells(values, **options):
    return format_rows(Table({"x": values}), **options).decode().splitlines()


@pytest.mark.kernel
@pytest.mark.parametrize("decimals", range(10))
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_fixed_decimals_equal_the_twin(decimals, dtype):
    random = np.random.default_rng(decimals)
    edges = [0, -0.0, -1e-12, 0.5, 9.9985, 9.99949, 9.9996, -9.99996, 10, np.nan]
    values = np.r_[random.normal(size=500) * 10.0 ** random.integers(-5, 5, 500), edges].astype(dtype)
    assert cells(values, decimals=decimals) == [twin.fixed(value, decimals) for value in values.tolist()]


@pytest.mark.kernel
@given(st.lists(st.floats(), min_size=1), st.integers(1, 17))
def test_significant_digits_equal_the_twin(values, digits):
    assert cells(values, digits=digits) == [twin.significant(value, digits) for value in values]
    np.testing.assert_array_equal(np.array(cells(values, digits=None, missing="nan"), float), values)
    np.testing.assert_allclose(np.array(cells(values, decimals=9, missing="nan"), float), values, atol=1e-9)


@pytest.mark.kernel
@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.uint32, np.int32, np.int64])
def test_integers(dtype):
    values = np.array([np.iinfo(dtype).min, 0, 9, 10, np.iinfo(dtype).max], dtype)
    assert cells(values) == list(map(str, values.tolist()))


@pytest.mark.kernel
def test_the_kernel_refuses_what_it_cannot_write():
    codes = np.array([[1]])
    for edges in ([0, 1], [0, 1, 9], [1, 0, 2], [-1, 0, 1]):
        with pytest.raises(ValueError):
            tables.format_rows(((codes, -1, 0, np.array(edges), b"ab"),), 1, "NA")
    with pytest.raises(ValueError):
        cells(Coded(np.array([-1]), ["a"]))
    with pytest.raises(ValueError):
        cells([1.0], decimals=10)
    with pytest.raises(TypeError):
        tables.format_rows(([codes],), 1, "NA")


@pytest.mark.parametrize("text", ["TCGA-05", "-1", "-0.5e-3", "+", "-", "", "a=b", "Müller 3'", "1p36.33"])
def test_ordinary_text_is_untouched(text):
    assert safe_text(text) == text


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1"])
def test_a_formula_stays_text(text):
    assert format_rows(Table({"x": [text]})) == f"'{text}\n".encode()


@given(st.lists(st.text(st.sampled_from('a1 \t\r\n"=-\u2028\x00é')), min_size=1))
def test_text_never_breaks_a_row(names):
    file = io.BytesIO()
    write_table(Table({names[0]: names, "row": range(len(names))}), file)
    rows = list(csv.reader(file.getvalue().decode().splitlines(), delimiter="\t"))
    assert [row[1:] for row in rows] == [["row"], *([str(row)] for row in range(len(names)))]
    assert not any(row[0].lstrip().startswith("=") for row in rows)


def test_blocks_share_one_header(tmp_path):
    table = Table({"s": Coded(np.array([1, 0]), ["a", "b"]), "p": [0.5, np.nan], "q": [1e-300, 1], "ok": [True, False]})
    write_table([table.take([]), table.take([0]), table.take([1])], tmp_path / "t", decimals={"p": 2})
    assert (tmp_path / "t").read_text() == "s\tp\tq\tok\nb\t0.50\t1e-300\ttrue\na\tNA\t1\tfalse\n"


def test_a_matrix_is_the_same_in_blocks_on_threads_and_transposed(tmp_path):
    values = np.random.default_rng(0).normal(size=(900, 300))
    labels, names = Table({"gene": [f"g{row}" for row in range(900)]}), [f"s{column}" for column in range(300)]
    write_matrix(labels, names, values, tmp_path / "whole")
    write_matrix(labels, names, np.array_split(np.asfortranarray(values), 2), tmp_path / "blocks", threads=2)
    assert (tmp_path / "whole").read_bytes() == (tmp_path / "blocks").read_bytes()
    np.testing.assert_array_equal(np.loadtxt(tmp_path / "whole", skiprows=1, usecols=range(1, 301)), values.round(3))
    for wrong in (values[1:], np.r_[values, values], values[:, 1:]):
        with pytest.raises(ValueError):
            write_matrix(labels, names, wrong, tmp_path / "wrong")


@given(st.lists(st.text(' |=-+@a1\t"', max_size=4), min_size=1, max_size=4))
def test_cells_made_safe_together_equal_those_made_safe_alone(cells):
    assert format_line(cells) == "\t".join(map(safe_text, cells)).encode() + b"\n"
