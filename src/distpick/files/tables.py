"""A table of any format. Every cell stays text until it is asked for."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from distpick.base.arguments import MOST_SAMPLES, Counts, Floats
from distpick.files.formats import CSV, Dialect, Source, fold, header_place

_SCORES = {"true": 1.0, "false": 0.0}


def read_column(path: str | PathLike[str], column: str) -> Floats:
    """The numbers of one column, in file order. Empty cells are skipped."""
    try:
        table = Table(Source(Path(path), Dialect()), landmark=column)
        values = table.numbers(table.find(column))
        if np.isnan(values).all():
            raise ValueError(f"column {column!r} has no values")
    except UnicodeError:
        raise ValueError(f"{path}: it is not UTF-8 text: save it as CSV in UTF-8") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return values[~np.isnan(values)]


def listed(names: Iterable[object], most: int = 20) -> str:
    shown = [repr(name) if len(repr(name)) < 80 else f"{name!r:.76}…" for name in names]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more or "none"


class Table:
    """The rows under a header, but for empty ones. Columns are positions in `names`.

    `header_row` is the header's number in the file, or 0.
    """

    def __init__(self, source: Source, landmark: str) -> None:
        self._grid = grid = source.grid(landmark)
        self._is_csv = source.format == CSV
        self._decimal = source.dialect.decimal if self._is_csv else None
        # A mask of the file's rows. The cells themselves never change.
        self._kept: Any = np.any([cells != "" for cells in grid.columns], axis=0)
        if not self._kept.any():
            raise ValueError("it has no header and no rows")
        self.names, self.header_row, self.remarks = grid.names or [], 0, [*grid.remarks]
        if grid.names is None:
            self._take_header(landmark)

    def __len__(self) -> int:
        return int(self._kept.sum())

    @property
    def rows(self) -> Counts:
        """Each row's number in the file."""
        return np.flatnonzero(self._kept) + 1

    def has(self, name: str) -> bool:
        return bool(self._matches(name))

    def find(self, name: str) -> int:
        """The column of this name, in another letter case if there is none in this one."""
        matches = self._matches(name)
        if len(matches) != 1:
            problem = "more than one column" if matches else "no column"
            raise ValueError(f"there is {problem} {name!r}. The columns are {listed(self.names)}")
        return matches[0]

    def is_empty(self, column: int) -> bool:
        return not self._first(self._grid.columns[column] != "")

    def texts(self, column: int) -> list[str]:
        return sorted({*self._cells(column)} - {""})

    def short_row(self) -> int | None:
        """The first row of CSV that has fewer cells than the header."""
        return self._first(self._grid.widths < len(self.names)) if self._is_csv else None

    def broken_row(self, *exempt: int) -> int | None:
        """The first row of CSV that has a line break in a cell, as two stray quotes would give."""
        others = (cells for at, cells in enumerate(self._grid.columns) if at not in exempt)
        rows = (self._first(np.strings.find(cells, "\n") >= 0) for cells in others)
        return min(filter(None, rows), default=None) if self._grid.has_breaks else None

    def keep(self, column: int, text: str) -> None:
        """Leave out the rows that hold anything else in `column`."""
        if not self._first(matches := self._grid.columns[column] == text):
            found = listed(self.texts(column))
            raise ValueError(f"no row has {text!r} in {self._title(column)}, only {found}")
        self._kept &= matches

    def drop_header(self, categories: Mapping[str, float] | None) -> None:
        """Take the first row for values, if it is a lone value."""
        name, *others = self.names
        is_value = name in (categories or ()) or math.isfinite(self._number(name))
        if self.header_row and is_value and not others:
            self._kept[self.header_row - 1] = True
            self.remarks.append(f"There is no header, so {name} is the first value.")
            self.names, self.header_row = ["value"], 0

    def numbers(self, column: int, categories: Mapping[str, float] | None = None) -> Floats:
        """Finite numbers, and NaN for each empty cell. `categories` gives them for texts."""
        cells = self._grid.columns[column]
        filled = cells != ""
        cells, filled = cells[filled & self._kept], filled[self._kept]
        values = np.full(len(filled), np.nan)
        if categories is not None:
            values[filled] = [categories.get(text, np.nan) for text in cells]
        else:
            values[filled] = self._numbers(cells)
        if not (bad := filled & ~np.isfinite(values)).any():
            return values
        place, text = self._cell(bad, column)
        if categories is not None:
            raise ValueError(
                f"{place} holds {listed([text])}, which is not among {listed(categories)}: "
                "list it in --target, with the share 0 if it is not wanted"
            )
        raise ValueError(f"{place} holds {listed([text])}, not a finite number: {self._cure(text)}")

    def counts(self, column: int, needed: Any) -> Counts:
        """Whole numbers, in the rows that the mask `needed` marks."""
        counts = np.where(needed, self.numbers(column), 0)
        if (bad := ~((counts >= 0) & (counts <= MOST_SAMPLES) & (counts % 1 == 0))).any():
            place, text = self._cell(bad, column)
            raise ValueError(f"{place} holds {text!r}, not a count from 0 to {MOST_SAMPLES:g}")
        return counts.astype(np.int64)

    def labels(self, column: int, needed: Any, kind: str) -> tuple[list[str], Counts]:
        """The distinct texts in order, and each row's place among them, or -1 if it is empty."""
        seen: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(seen.__getitem__, self._cells(column)), np.int64, len(self))
        distinct = sorted(seen.keys() - {""})
        places = {text: place for place, text in enumerate(["", *distinct], -1)}
        codes = np.array([places[text] for text in seen], np.int64)[codes]
        if (unnamed := needed & (codes < 0)).any():
            place, _ = self._cell(unnamed, column)
            raise ValueError(f"{place} is empty, so its value belongs to no {kind}")
        return distinct, codes

    def _take_header(self, landmark: str) -> None:
        place, titles = header_place(zip(*self._grid.columns, strict=True), landmark)
        if place is None:
            raise ValueError("it has no header and no rows")
        self.names = [cells[place].strip() for cells in self._grid.columns]
        self.header_row = place + 1
        self._kept[: self.header_row] = False
        self.remarks += [f"Rows skipped above the header: {titles}."] if titles else []
        while not self.names[-1]:
            self.names.pop()
            if row := self._first(self._grid.columns[len(self.names)] != ""):
                raise ValueError(
                    f"row {row} has more cells than the header, which is "
                    f"{listed(filter(None, self.names))}. Delete any title row above the header, "
                    "and quote text that has a comma, such as numbers with decimal commas"
                )

    def _numbers(self, cells: Any) -> Floats:
        with suppress(ValueError), np.errstate(over="ignore"):
            if self._decimal != ",":
                return cells.astype(float)
        return np.fromiter(map(self._number, cells), float, len(cells))

    def _number(self, text: str) -> float:
        if self._decimal == ",":
            # A point could only separate thousands, or be a slip.
            text = "" if "." in text else text.replace(",", ".")
        try:
            return _SCORES[word] if (word := text.lower()) in _SCORES else float(text)
        except ValueError:
            return math.nan

    def _cure(self, text: str) -> str:
        if self._decimal == "," and "." in text:
            return "with --decimal , a number has no point, and no thousands separator"
        if "," in text and self._decimal == ".":
            return "for decimal commas, give --decimal , and write no thousands separator"
        return "write the number alone, and for a failure one as bad. An empty cell is skipped"

    def _matches(self, name: str) -> list[int]:
        alike = [i for i, found in enumerate(self.names) if fold(found) == fold(name)]
        return [i for i in alike if self.names[i] == name] or alike

    def _cells(self, column: int) -> Any:
        return self._grid.columns[column][self._kept]

    def _first(self, marked: Any) -> int | None:
        """The number of the first kept row, of those that a mask of the whole file marks."""
        return int(found.argmax()) + 1 if (found := marked & self._kept).any() else None

    def _cell(self, marked: Any, column: int) -> tuple[str, str]:
        """Where the first cell is that a mask of the kept rows marks, and its text."""
        row = self.rows[marked.argmax()]
        return f"row {row}, {self._title(column)},", self._grid.columns[column][row - 1]

    def _title(self, column: int) -> str:
        return f"column {self.names[column] or column + 1!r}"
