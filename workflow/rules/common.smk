import os
import sys
import time
from pathlib import Path

from snakemake.exceptions import WorkflowError

SOURCES = Path(workflow.basedir)
ENVIRONMENT = str(SOURCES / "envs" / "environment.yaml")
STARTED = time.time()


def prepend(variable, folder):
    os.environ[variable] = os.pathsep.join(
        filter(None, [str(folder), os.getenv(variable)])
    )


# Jobs run this Python, activated or not, and a checkout runs its own library, installed or not.
prepend("PATH", Path(sys.executable).parent)
if (SOURCES / "src").is_dir():
    prepend("PYTHONPATH", SOURCES / "src")
    sys.path.insert(0, str(SOURCES / "src"))
# A user's own methods live in the working folder.
sys.path.append(os.getcwd())

from distpick.replication.config import load_config
from distpick.replication.digest import code_digest
from distpick.replication.plan import Plan

try:
    PLAN = Plan(load_config(SOURCES / "config", config))
except ValueError as error:
    raise WorkflowError(str(error)) from None

RESULTS = f"results/{PLAN.config.preset}"
# A folder that has been published to has its own data/.
PUBLISHED = Path("data") if Path("data/claims.csv").exists() else SOURCES / "data"


def tables(names):
    return [f"{RESULTS}/tables/{name}.csv" for name in names]


def announce_fresh_report():
    summary = Path(RESULTS, "summary.txt")
    if summary.exists() and summary.stat().st_mtime >= STARTED:
        print(summary.read_text(encoding="utf-8"))
        print(f"Open {Path(RESULTS, 'report.html').resolve()}")


wildcard_constraints:
    problem="[^/]+",
    study="[^/.]+",
    first=r"\d+",
    last=r"\d+",
