"""Copy a full run to data/, and write the docs' verdict table from it."""

import sys
from pathlib import Path

import pandas as pd

from distpick.replication.files import read_table, write_text
from distpick.replication.pages import render


def verdicts_page(claims: pd.DataFrame) -> str:
    return render("verdicts.md", claims=claims.to_dict("records"))


def publish(files: list[Path]) -> None:
    data = Path("data")
    for path in files:
        write_text(path.read_text(encoding="utf-8"), data / path.name)
    write_text(verdicts_page(read_table(data / "claims.csv")), "docs/verdicts.md")


if __name__ == "__main__":
    publish([Path(argument) for argument in sys.argv[1:]])
