"""How findings add up to a verdict."""

from typing import Literal, NamedTuple

Outcome = Literal["holds", "false", "inconclusive"]
Verdict = Literal["holds", "conditional", "false", "inconclusive"]

# Whose fault a failure is. These are three different things, and the report keeps them apart.
ERROR = "an error of the paper"
UNSTATED = "an unstated condition"
RECONSTRUCTION = "a consequence of our reconstruction"


class Finding(NamedTuple):
    outcome: Outcome
    text: str


class Claim(NamedTuple):
    id: str
    verdict: Verdict
    statement: str
    evidence: str
    kind: str = ""
    correction: str = ""


class Amendment(NamedTuple):
    """What to write if the statement fails as printed."""

    verdict: Literal["conditional", "false"]
    kind: str
    correction: str
    # What to call the two forms, where the failing one is not in the paper's text.
    labels: tuple[str, str] = ("As printed", "Corrected")


def worst(*outcomes: Outcome) -> Outcome:
    """No outcome at all is inconclusive: an empty table confirms nothing."""
    if "false" in outcomes:
        return "false"
    return "holds" if set(outcomes) == {"holds"} else "inconclusive"


def together(*findings: Finding) -> Finding:
    marks = {"holds": "", "false": " (fails)", "inconclusive": " (inconclusive)"}
    text = "; ".join(
        finding.text.removesuffix(marks[finding.outcome]) + marks[finding.outcome]
        for finding in findings
    )
    return Finding(worst(*(finding.outcome for finding in findings)), text)


def judge(id: str, statement: str, *findings: Finding) -> Claim:
    found = together(*findings)
    return Claim(id, found.outcome, statement, _sentence(found.text))


def judge_amended(
    id: str, statement: str, amendment: Amendment, printed: Finding, *corrected: Finding
) -> Claim:
    """The amendment stands only if the printed form fails and the corrected form passes."""
    repaired = together(*corrected)
    before, after = amendment.labels
    evidence = f"{before}: {together(printed).text}. {after}: {repaired.text}."
    outcomes = printed.outcome, repaired.outcome
    if outcomes == ("false", "holds"):
        return Claim(
            id, amendment.verdict, statement, evidence, amendment.kind, amendment.correction
        )
    # A correction that fails is no reason to blame a printed form that did not.
    return Claim(
        id, printed.outcome if len(set(outcomes)) == 1 else "inconclusive", statement, evidence
    )


def _sentence(text: str) -> str:
    return f"{text[:1].upper() if text[:1].isascii() else text[:1]}{text[1:]}."
