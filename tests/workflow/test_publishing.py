from projects import ROOT

from distpick.replication.files import read_table
from distpick.replication.publish import verdicts_page


def test_figures_are_redrawn_to_the_same_bytes_and_follow_the_style(project):
    def redraw():
        project.run("--config", "only=problem1", "--", "figures")
        return {path.name: path.read_bytes() for path in (project / "figures").iterdir()}

    first = redraw()
    assert first.keys() == {"figure1.png", "figure1.pdf", "figure2.png", "figure2.pdf"}
    assert redraw() == first
    assert not (project / "results/full").exists()
    project.append("src/distpick/replication/figures/style.py", "_SETTINGS['axes.grid'] = False\n")
    assert all(picture != first[name] for name, picture in redraw().items())


def test_check_fails_on_an_altered_verdict_or_number(project):
    project.configure(preset="quick", only="theorem1")
    assert "All agree" in project.run("check")

    claims = project / "data/claims.csv"
    claims.write_text(claims.read_text().replace("theorem1,holds", "theorem1,false"))
    finite = read_table(project / "data/finite.csv")
    finite.loc[finite["delta"] == 1e-16, "mean_samples"] *= 1.5
    finite.to_csv(project / "data/finite.csv", index=False)
    output = project.run("check", succeeds=False)
    assert "theorem1: holds here, false published" in output
    assert "delta 1e-16), mean_samples" in output


def test_only_the_full_preset_can_be_published(project):
    project.configure(preset="quick")
    assert "publish takes the full preset" in project.run("publish", succeeds=False)
    assert not (project / "results").exists()


def test_the_docs_show_the_published_verdicts():
    page = (ROOT / "docs/verdicts.md").read_text(encoding="utf-8")
    assert page == verdicts_page(read_table(ROOT / "data/claims.csv"))
