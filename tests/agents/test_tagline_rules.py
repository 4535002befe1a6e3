import pytest

from beat_trailer.agents.tagline_rules import echoes, invention

KNOWN = "We had 40 days. In cinemas soon. See ember.example"


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("One blade. One promise.", None),
        ("Une quête... sans retour", None),
        ("Only 40 days remain", None),
        ("In cinemas", None),
        ("EMBER.EXAMPLE", None),
        ("Based on a true story", "a claim"),
        ("The award-winning adventure", "a claim"),
        ("The year is 2049", "a number"),
        ("Go to other.example", "an address"),
    ],
)
def test_a_card_may_state_only_the_facts_that_were_given(text, what):
    assert invention(text, KNOWN) == what


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        ("Nobody leaves the harbour", True),
        ("Then came the wolves and the giant", True),
        ("Deep in the forest", False),
        ("What would you give?", False),
    ],
)
def test_a_card_neither_repeats_a_line_nor_gives_away_a_payoff(text, repeats):
    assert echoes(text, ["Nobody leaves this town.", "I saw something.", "A giant."]) == repeats
