import pytest
from projects import Project


@pytest.fixture
def project(tmp_path):
    return Project.copied_to(tmp_path / "a project's folder")


@pytest.fixture(scope="session")
def coins_tables(tmp_path_factory):
    """The tables of the plainest run of COINS: one core, one job for all runs."""
    plain = Project.copied_to(tmp_path_factory.mktemp("plain") / "project")
    plain.configure_coins(block=4)
    plain.run("--cores", "1", "--until", "summarise")
    assert plain.tables().keys() == {"own.csv"}
    return plain.tables()
