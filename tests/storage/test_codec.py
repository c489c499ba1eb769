import json
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from scipy import sparse

from tpc_gui.core.features import Features
from tpc_gui.storage.project import codec


def round_trip(value):
    plain = json.dumps(codec.encode(value, lambda array: array.tobytes().hex()))
    return codec.decode(json.loads(plain), bytearray.fromhex)


@given(
    st.recursive(
        st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
        lambda inner: st.lists(inner).map(tuple) | st.dictionaries(st.text(), inner),
        max_leaves=8,
    )
)
def test_plain_values(value):
    assert repr(round_trip(value)) == repr(value)


@given(
    arrays.arrays(
        st.sampled_from(["?", "u1", "<i4", ">i8", "<f4", "<f8", "<U3"]),
        arrays.array_shapes(min_dims=0, min_side=0),
    )
)
def test_arrays_in_any_layout(array):
    for value in (array, array.T, np.atleast_1d(array)[::2], array[()]):
        back = round_trip(value)
        assert (type(back), back.dtype, back.shape) == (type(value), value.dtype, value.shape)
        np.testing.assert_array_equal(back, value)


def test_a_dataclass_with_a_sparse_array():
    links = sparse.random_array((5, 5), density=0.4, format="csr", rng=0)
    back = round_trip(Features(None, links, np.arange(5), ("x",)))
    assert (type(back), back.points, back.origins) == (Features, None, ("x",))
    np.testing.assert_array_equal(back.similarity.toarray(), links.toarray())


@dataclass
class Foreign:
    value: int


@pytest.mark.parametrize("value", [Foreign(1), [1], {1: 2}, np.array([None]), print])
def test_what_is_not_storable_is_a_fault_of_the_program(value):
    with pytest.raises(TypeError):
        round_trip(value)


@pytest.mark.parametrize(
    "plain",
    [
        ["dataclass", "fractions", "Fraction", {}],
        ["dataclass", "tpc_gui.core.features", "dataclass", {}],
        ["dataclass", "tpc_gui.core.errors", "InputError", {}],
        ["dataclass", "tpc_gui.core.renamed", "Features", {}],
        ["dataclass", "tpc_gui.core.features", "Features", {"points": None}],
        ["array", "|O", [1], "C", "00" * 8],
        ["array", "<f8", [2], "C", "00" * 8],
        ["something new"],
    ],
)
def test_only_this_releases_own_dataclasses_are_built(plain):
    with pytest.raises(codec.Unfit):
        codec.decode(plain, bytearray.fromhex)


def test_sparse_indices_out_of_range_are_refused():
    links = sparse.eye_array(3, format="csr")
    links.indices[0] = 50
    with pytest.raises(codec.Unfit):
        round_trip(links)
