"""The jobs that a config calls for. Each gets only the settings that can change its output."""

import json
from collections.abc import Iterable
from typing import Any

from distpick.replication.config import OWN, Config
from distpick.replication.digest import code_digest
from distpick.replication.experiments.measure import module_of
from distpick.replication.experiments.problems import Problem
from distpick.replication.files import slug


class Plan:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.race_tables = config.races | {OWN: config.problems}
        self._problems = {
            slug(name): (name, problem)
            for problems in self.race_tables.values()
            for name, problem in problems.items()
        }
        self.studies = [name for name in config.studies if name in (config.only or config.studies)]
        chosen = [config.studies[name] for name in self.studies]
        self.own = list(config.problems) if OWN in (config.only or [OWN]) else []
        self.paper_tables = _distinct(study.tables for study in chosen)
        self.tables = self.paper_tables + [OWN] * bool(self.own)
        self.paper_figures = _distinct(study.figures for study in chosen)
        self.figures = self.paper_figures + [f"{OWN}/{slug(name)}" for name in self.own]

    def blocks(self, table: str) -> list[str]:
        return [
            path
            for name, problem in self.race_tables[table].items()
            for path in problem.blocks(name)
        ]

    def race_job(self, key: str, first: str, last: str) -> str:
        name, problem = self._problems[key]
        # A block hears of no later runs, so asking for more leaves it current.
        fields = _fields(problem, "runs", "block") | {
            "runs_of": problem.runs_by_method(int(last) + 1)
        }
        return _json(name=name, problem=fields, seed=self.config.seed, first=int(first))

    def race_code(self, key: str) -> str:
        return _digest("races", [self._problems[key][1]])

    def summary_job(self, table: str) -> str:
        problems = {name: _fields(problem) for name, problem in self.race_tables[table].items()}
        return _json(table=table, problems=problems)

    def summary_code(self, table: str) -> str:
        return _digest("summaries", list(self.race_tables[table].values()))

    def measure_job(self, table: str) -> str:
        settings = self.config.measurements[table].model_dump(exclude_none=True)
        return _json(seed=self.config.seed, **settings)

    def measure_code(self, table: str) -> str:
        experiment = self.config.measurements[table].experiment
        return code_digest(module_of("measure"), module_of(experiment))

    def report_job(self) -> str:
        settings = self.config.model_dump(exclude_unset=True, exclude={"changed"})
        return _json(studies=self.studies, own=self.own, settings=settings)

    def require_publishable(self) -> None:
        if changed := self.config.changed:
            raise ValueError(
                f"publish takes the full preset as shipped, but {', '.join(sorted(changed))} "
                "differs: edit config/ to change what is published"
            )


def _digest(experiment: str, problems: list[Problem]) -> str:
    """Data files count by content, since a replaced file can be older than its results."""
    modules = _distinct(problem.modules() for problem in problems)
    files = _distinct(problem.files() for problem in problems)
    return code_digest(module_of(experiment), *modules, files=files)


def _distinct(lists: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(item for items in lists for item in items))


def _fields(problem: Problem, *without: str) -> dict[str, Any]:
    return problem.model_dump(exclude=set(without), exclude_none=True)


def _json(**fields: Any) -> str:
    return json.dumps(fields)
