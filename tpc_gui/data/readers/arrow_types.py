"""Arrow's many types, as the few that columns are read from."""

import json
import uuid

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def plain(array: pa.Array, field: pa.Field | None = None) -> pa.Array:
    """Where Arrow does not know an extension type, only the `field` names it."""
    kind, types = array.type, pa.types
    if isinstance(kind, pa.BaseExtensionType):
        details = kind.__arrow_ext_serialize__() if isinstance(kind, pa.ExtensionType) else b""
        return _extended(array.storage, kind.extension_name, details)
    if field and field.metadata and (name := field.metadata.get(b"ARROW:extension:name")):
        return _extended(array, name.decode(), field.metadata.get(b"ARROW:extension:metadata"))
    if types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(
            array.indices, plain(array.dictionary), ordered=kind.ordered
        )
    if types.is_run_end_encoded(kind):
        return plain(pc.run_end_decode(array))
    if types.is_string_view(kind):
        return array.cast(pa.string())
    if types.is_binary_view(kind):
        return array.cast(pa.binary())
    if types.is_list_view(kind) or types.is_large_list_view(kind):
        return pa.array(array.to_pylist(), pa.list_(kind.value_type))
    if types.is_float16(kind):
        return array.cast(pa.float32())
    if types.is_interval(kind):
        return _texts([cell and str(cell) for cell in array.to_pylist()])
    return array


def _extended(stored: pa.Array, name: str, details: bytes) -> pa.Array:
    if name == "arrow.uuid":
        return _texts([cell and str(uuid.UUID(bytes=cell)) for cell in stored.to_pylist()])
    if name == "arrow.bool8":
        return stored.cast(pa.bool_())
    if name == "pandas.interval":
        closed = json.loads(details)["closed"]
        opening, closing = "(["[closed in ("left", "both")], ")]"[closed in ("right", "both")]
        return _texts(
            [c and f"{opening}{c['left']}, {c['right']}{closing}" for c in stored.to_pylist()]
        )
    if name == "pandas.period":
        import pandas as pd

        ordinals = stored.fill_null(np.iinfo(np.int64).min).to_numpy()
        periods = pd.PeriodIndex.from_ordinals(ordinals, freq=json.loads(details)["freq"])
        return pa.array(periods.to_timestamp())
    return plain(stored)


def _texts(cells: list[str | None]) -> pa.Array:
    return pa.array(cells, pa.string())
