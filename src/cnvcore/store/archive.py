"""The file: a zip archive with an index, `result.json`, and a member for each column.

Numbers are `.npy` members, and text is a JSON list.
"""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from cnvcore.runtime import File, InputError
from cnvcore.store import format1
from cnvcore.store.schema import FORMAT, TABLES, Stored, conformed

FILE_NAME = "result.cnvcore"
INDEX = "result.json"
_VALUES_AT_ONCE = 1 << 17
LONGEST_FIXED_TEXT = 256
"""Text that runs longer, such as a list of genes, is held as objects: a fixed width would waste memory."""


def write_archive(stored: Stored, path: Path) -> None:
    members: dict[str, dict[str, str]] = {}
    with zipfile.ZipFile(path, "w") as archive:
        for table, columns in conformed(stored).tables.items():
            # Members are numbered, because a column's name may be the user's text.
            members[table] = {
                name: _write_column(archive, f"{table}/{number}", values, name in TABLES[table].required)
                for number, (name, values) in enumerate(columns.items())
            }
        index = {"format": FORMAT, "facts": stored.facts, "tables": members}
        archive.writestr(zipfile.ZipInfo(INDEX), json.dumps(index, default=lambda item: item.tolist()))


def _write_column(archive: zipfile.ZipFile, stem: str, values: NDArray[Any], is_typed: bool) -> str:
    """Whole numbers whose type the schema gives are stored in as few bytes as hold them."""
    if values.dtype.kind in "OTU":
        archive.writestr(zipfile.ZipInfo(f"{stem}.json"), json.dumps(values.tolist()))
        return f"{stem}.json"
    stored = values.dtype
    if is_typed and stored.kind == "i" and values.size and values.min() >= 0:
        stored = np.min_scalar_type(values.max())
    with archive.open(zipfile.ZipInfo(f"{stem}.npy"), "w", force_zip64=True) as member:
        npy.write_array_header_1_0(member, {"descr": stored.str, "fortran_order": False, "shape": values.shape})
        flat = values.ravel()
        for first in range(0, len(flat), _VALUES_AT_ONCE):
            member.write(flat[first : first + _VALUES_AT_ONCE].astype(stored, copy=False).data)
    return f"{stem}.npy"


def read_archive(source: File) -> Stored:
    """The contents of a scan's output folder or stored file, migrated to the present format."""
    path = Path(source) if Path(source).is_file() else Path(source, FILE_NAME)
    if not path.is_file():
        raise InputError(f"is not the output folder of a scan: it has no {FILE_NAME}", source)
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                index = json.loads(archive.read(INDEX))
                if index["format"] == 1:
                    return conformed(format1.migrate(index, archive))
                if index["format"] == FORMAT:
                    return conformed(_read_tables(index, archive))
        except MemoryError:
            raise
        except Exception as error:  # which type zipfile raises depends on the byte that is damaged
            raise InputError(f"is not an intact {FILE_NAME}; give a scan's output folder ({error})", path) from error
    raise InputError(f"has format {index['format']}, and this version reads up to {FORMAT}; upgrade cnvcore", path)


def _read_tables(index: dict[str, Any], archive: zipfile.ZipFile) -> Stored:
    tables = {
        table: {name: _read_column(archive, member) for name, member in members.items()}
        for table, members in index["tables"].items()
    }
    return Stored(index["facts"], tables)


def _read_column(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    if name.endswith(".json"):
        texts = json.loads(archive.read(name))
        return np.array(texts, object if max(map(len, texts), default=0) > LONGEST_FIXED_TEXT else str)
    with archive.open(name) as member:
        values = npy.read_array(member, allow_pickle=False)
        member.read()  # the checksum is compared only at the end
    return values
