"""The formats of table files. One library reads each, and all give columns of text."""

import csv
import glob
import gzip
import io
import json
import re
import sys
import warnings
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from itertools import chain, islice, repeat, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

MOST_BYTES = 10**9
# A document is parsed whole, into about ten times its size.
MOST_JSON_BYTES = 2 * 10**8
MOST_CELLS = 10**8
MOST_COLUMNS = 1_000
MOST_TITLE_ROWS = 20

STDIN = Path("-")
CSV, JSON, JSON_LINES, PARQUET, XLSX = "CSV", "JSON", "JSON Lines", "Parquet", "xlsx"
CONVERSIONS = (
    "For the JSON of pytest-benchmark, Google Benchmark, JMH or pyperf, "
    'see "Other tools" in docs/files.md'
)

_ENDINGS = {
    ".json": JSON,
    ".jsonl": JSON_LINES,
    ".ndjson": JSON_LINES,
    ".parquet": PARQUET,
    ".pq": PARQUET,
    ".xlsx": XLSX,
    ".xlsm": XLSX,
}
# Numbers stay as they were typed, so that the name 1.10 is not 1.1.
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
_FILLED = re.compile(r"\S")
_TEXT = np.dtypes.StringDType()
# So few that the garbage collector never finds the rows still alive.
_ROWS_AT_ONCE = 256
# Unicode's spaces. A tab or a line break may be part of a name.
_SPACES = " \u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))

Row = Sequence[str]


class Dialect(NamedTuple):
    """What a file does not say of itself."""

    encoding: str = "utf-8"
    decimal: str = "."
    sheet: str | None = None


class Grid(NamedTuple):
    """Each column's cells without outer spaces, and how many cells each row had."""

    columns: list[Any]
    widths: Any
    # None if the header is among the rows.
    names: list[str] | None = None
    remarks: Sequence[str] = ()
    # Whether a quoted cell of CSV runs over several lines.
    has_breaks: bool = False


class Source:
    """A file, a pipe or standard input, unpacked if its name ends in .gz."""

    def __init__(self, path: Path, dialect: Dialect) -> None:
        self.path, self.dialect = path, dialect
        self._data: bytes | None = None
        is_packed = path.suffix.lower() == ".gz"
        name = Path(path.stem) if is_packed else path
        self.format = _ENDINGS.get(name.suffix.lower(), CSV)
        if path == STDIN or path.is_fifo():
            with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as stream:
                self._data = _drained(stream)
            if re.match(rb"\s*(\[\s*)?\{\s*\"", self._data):
                self.format = JSON
        elif not path.is_file():
            raise ValueError("it is not a plain file" if path.exists() else "there is no such file")
        else:
            _check_size(path.stat().st_size)
        if is_packed:
            try:
                with self.open() as packed, gzip.open(packed) as unpacked:
                    self._data = _drained(unpacked)
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise ValueError(f"it is not a whole gzip file: {error}") from None

    def open(self) -> IO[bytes]:
        return self.path.open("rb") if self._data is None else io.BytesIO(self._data)

    def read_bytes(self) -> bytes:
        return self.path.read_bytes() if self._data is None else self._data

    def text(self) -> IO[str]:
        is_utf8 = self.dialect.encoding.lower() in ("utf-8", "utf8")
        return io.TextIOWrapper(self.open(), "utf-8-sig" if is_utf8 else self.dialect.encoding)

    def grid(self, landmark: str) -> Grid:
        """`landmark` is a name that the header is likely to hold."""
        if self.format == CSV:
            return _csv(self, landmark)
        return {XLSX: _xlsx, PARQUET: _parquet}.get(self.format, _json)(self)

    def documents(self) -> Iterator[Any]:
        """Each of the JSON values that follow one another. Their numbers are text."""
        with self.text() as file:
            texts = file if self.format == JSON_LINES else [file.read(MOST_JSON_BYTES + 1)]
            for line, text in enumerate(texts):
                if len(text) > MOST_JSON_BYTES:
                    raise ValueError(
                        f"it is JSON of more than the limit of {MOST_JSON_BYTES / 1e6:g} MB: "
                        "write a record per line, to a .jsonl file"
                    )
                end = 0
                while start := _FILLED.search(text, end):
                    try:
                        document, end = _DECODER.raw_decode(text, start.start())
                    except json.JSONDecodeError as error:
                        place = line + (1 if self.format == JSON_LINES else error.lineno)
                        raise ValueError(f"line {place} is not JSON: {error.msg}") from None
                    yield document


def fold(name: str) -> str:
    return name.strip().casefold()


def header_place(top: Iterable[Row], landmark: str) -> tuple[int | None, int]:
    """Where the header is, and how many title rows are above it.

    It is the first row that holds `landmark`, or else the first that holds anything.
    """
    filled = ((place, row) for place, row in enumerate(top) if any(map(str.strip, row)))
    first = None
    for titles, (place, row) in enumerate(islice(filled, MOST_TITLE_ROWS + 1)):
        if fold(landmark) in map(fold, row):
            return place, titles
        first = place if first is None else first
    return first, 0


def _csv(source: Source, landmark: str) -> Grid:
    # pandas is no faster once imported, and cannot tell a short row from empty cells.
    csv.field_size_limit(MOST_BYTES)
    with source.text() as file:
        top = list(islice(filter(str.strip, file), 200))
        separator = _separator(top, landmark, source.dialect.decimal)
        file.seek(0)
        # With one more line, a quote that is open at the end also makes a cell of several lines.
        reader = csv.reader(chain(file, [""]), delimiter=separator, skipinitialspace=True)
        grid = _grid(reader)
        if reader.line_num == len(grid.widths):
            return grid
        # Only such a cell can hide rows. Elsewhere a space may follow a quote.
        file.seek(0)
        row = 1
        try:
            for _ in csv.reader(file, reader.dialect, strict=True):
                row += 1
        except csv.Error:
            raise ValueError(f"it is not CSV with closed quotes: see row {row}") from None
        return grid._replace(has_breaks=True)


def _separator(lines: list[str], landmark: str, decimal: str) -> str:
    """The one that splits the header, and the most rows into as many cells."""

    def fit(separator: str) -> tuple[bool, bool, int, bool]:
        top = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        place, _ = header_place(top, landmark)
        if place is None or len(header := top[place]) < 2:
            return False, False, 0, separator == "," != decimal
        even = sum(len(row) == len(header) for row in top[place:])
        return True, fold(landmark) in map(fold, header), even, False

    is_bare_number = decimal == "," and re.fullmatch(r"[-+\d,\s]+", "".join(lines[:1]))
    return max("\t;|" if is_bare_number else "\t;|,", key=fit)


def _json(source: Source) -> Grid:
    names: dict[str, str] = {}

    def row(record: Any) -> Row:
        if not isinstance(record, dict):
            raise ValueError(
                f'it must hold records such as {{"arm": "a", "value": 1}}, not {record!r:.40}'
            )
        names.update(cells := dict(_flat(record)))
        return [cells.get(name, "") for name in names]

    lists = (one if isinstance(one, list) else [one] for one in source.documents())
    return _grid(map(row, chain.from_iterable(lists)))._replace(names=list(names))


def _flat(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        elif isinstance(value, str):
            yield prefix + key, value
        else:
            yield prefix + key, "" if value is None else json.dumps(value)


def _parquet(source: Source) -> Grid:
    import duckdb

    path = [glob.escape(str(source.path.absolute()))]
    file = "read_parquet(?, hive_partitioning = false)"
    try:
        with duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1}) as db:
            # DuckDB renames columns that differ only in case. A flat schema has the true names.
            _, *schema = db.execute("SELECT name FROM parquet_schema(?)", path).fetchall()
            db.execute(f"SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM {file}", path)
            columns = schema if len(schema) == len(db.description) else db.description
            rows = chain.from_iterable(iter(lambda: db.fetchmany(_ROWS_AT_ONCE), []))
            return _grid(rows)._replace(names=[column[0] for column in columns])
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
    except duckdb.Error as error:
        raise ValueError(f"it is not Parquet: {str(error).splitlines()[0]}") from None


def _xlsx(source: Source) -> Grid:
    # pandas would read an error such as #DIV/0! as a missing value.
    from xml.etree.ElementTree import ParseError
    from zipfile import BadZipFile

    import openpyxl

    # They are about styles and extensions, which hold no values.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
    try:
        with (
            source.open() as file,
            closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            title = source.dialect.sheet or next(iter(sheets), "")
            if title not in sheets:
                raise ValueError(f"there is no sheet {title!r}. The sheets are {list(sheets)}")
            # Some programs declare too small a range.
            sheets[title].reset_dimensions()
            rows = sheets[title].values
            grid = _grid(["" if cell is None else str(cell) for cell in row] for row in rows)
    except (BadZipFile, KeyError, ParseError, zlib.error) as error:
        raise ValueError(f"it is not an .xlsx workbook: {error}") from None
    remark = f"Sheet {title!r} was read. --sheet chooses from {[*sheets]}."
    return grid if source.dialect.sheet or len(sheets) == 1 else grid._replace(remarks=[remark])


def _grid(rows: Iterator[Row]) -> Grid:
    columns: list[list[Any]] = []
    widths = array("h")
    while block := list(islice(rows, _ROWS_AT_ONCE)):
        lengths = list(map(len, block))
        width = max(1, len(columns), *lengths)
        if width > MOST_COLUMNS:
            raise ValueError(f"it has more columns than the limit of {MOST_COLUMNS:,}")
        if (len(widths) + len(block)) * width > MOST_CELLS:
            raise ValueError(f"it has more cells than the limit of {MOST_CELLS:,}")
        columns += [[np.zeros(len(widths), _TEXT)] for _ in range(width - len(columns))]
        found = chain(zip_longest(*block, fillvalue=""), repeat(("",) * len(block)))
        for pieces, cells in zip(columns, found, strict=False):
            pieces.append(np.array(list(map(str.strip, cells, repeat(_SPACES))), _TEXT))
        widths.fromlist(lengths)
    # One at a time, so that the table is never held twice.
    return Grid([np.concatenate(columns.pop(0)) for _ in range(len(columns))], np.array(widths))


def _drained(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    data = io.BytesIO()
    while data.write(stream.read(2**20)):
        _check_size(data.tell())
    return data.getvalue()


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"the file is larger than the limit of {MOST_BYTES / 1e9:g} GB")
