"""The rule that a question, or a statement that holds something back, keeps its payoff."""

from beat_trailer.messages.cut import Cut
from beat_trailer.tools.analysis.dialogue.payoffs import find_payoffs
from beat_trailer.tools.editing.checks import Fault, Verdict
from beat_trailer.tools.editing.exchanges import exchanges
from beat_trailer.tools.editing.guard import story_script
from beat_trailer.tools.editing.material import Material

RULE = "a question keeps its payoff"


def check_payoffs(material: Material, cut: Cut) -> Verdict:
    """Each line that the film pays off must be paid off later in its own exchange.

    A question that the film leaves open, or whose answer the user took out, may stand alone.
    """
    script = story_script(material, cut.rules).lines if cut.lines else []
    payoffs = find_payoffs(script)
    waiting = [
        (line, payoff, exchange[index + 1 :])
        for exchange in exchanges(cut)
        for index, line in enumerate(exchange)
        for opening, payoff in payoffs.items()
        if opening.is_among([line.source]) and not payoff.is_among(cut.rules.banned_lines)
    ]
    faults = [
        Fault(line.placed(cut.rate).at_frame, f'"{line.text}" is not followed by "{payoff.text}"')
        for line, payoff, later in waiting
        if not payoff.is_among([each.source for each in later])
    ]
    return Verdict(RULE, f"{len(waiting) - len(faults)} of {len(waiting)} paid off", faults)
