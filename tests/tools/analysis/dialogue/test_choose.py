from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.screenplays import SCREENPLAYS, feature, read, screenplay

from beat_trailer.messages.dialogue import SpokenLine
from beat_trailer.tools.analysis.dialogue.choose import choose_lines, without_weakest
from beat_trailer.tools.analysis.dialogue.payoffs import find_payoffs, grouped

PREMISE = "The harbour closes for good on Friday."
QUESTION, ANSWER = "Why did you come back here?", "To bury my brother."


def line(start_s, text, length_s=2.5, clarity_db=25, **fields):
    end_s = start_s + length_s
    return SpokenLine(start_s=start_s, end_s=end_s, text=text, clarity_db=clarity_db, **fields)


def texts(lines, count, budget_s=30):
    return [chosen.text for chosen in choose_lines(lines, count, budget_s)]


def test_a_whole_clear_line_beats_earlier_ones_that_are_not():
    lines = [
        line(0, "So..."),
        line(5, "And that is the reason for the delay."),
        line(10, "Thank you so much for the coffee."),
        line(15, "The ferry sank before the winter.", clarity_db=8),
        line(20, "The fairy sang before the winner.", confidence=0.08),
        line(25, "The thing about my father is..."),
        line(30, PREMISE),
    ]
    assert texts(lines, 1) == [PREMISE]


def test_a_question_comes_with_its_answer():
    lines = [line(0, PREMISE), line(10, QUESTION), line(13, ANSWER, question_s=10)]
    assert texts(lines, 2) == [QUESTION, ANSWER]
    assert texts(lines, 1) == [PREMISE]
    assert texts([lines[0], lines[2]], 2) == [PREMISE]


def test_no_line_is_better_than_a_poor_or_repeated_one():
    lines = [line(0, PREMISE), line(5, "Yeah."), line(9, "Oh, hello."), line(20, PREMISE)]
    assert texts(lines, 4) == [PREMISE]


def test_other_languages_are_judged_by_length_and_punctuation():
    lines = [line(0, "はい。"), line(5, "あの日のことは…"), line(9, "この町はもうすぐ海に沈む。")]
    assert texts(lines, 1) == [lines[2].text]


def paid(script):
    return {line.text: payoff.text for line, payoff in find_payoffs(script).items()}


@pytest.mark.parametrize("name", SCREENPLAYS)
@pytest.mark.parametrize("length_s", [15, 30, 60, 90])
def test_any_genre_at_any_length_tells_its_premise_and_keeps_its_payoffs(name, length_s):
    script = screenplay(name)
    chosen = choose_lines(script.lines, round(length_s / 15), 0.27 * length_s, by_exchange=True)
    said = [line.text for line in chosen]
    assert script.filler.isdisjoint(said)
    assert 2 * len(script.premise.intersection(said)) > len(said)
    assert all(script.payoffs.get(text, after) == after for text, after in pairwise([*said, None]))


@pytest.mark.parametrize("name", ["heist", "romantic comedy", "horror"])
def test_the_premise_is_found_all_through_a_thousand_lines_of_small_talk(name):
    script = feature(name)
    chosen = choose_lines(script.lines, 6, 24, by_exchange=True)
    assert {x.text for x in chosen} <= {x.text for x in screenplay(name).lines}
    assert sum(x.text in script.premise for x in chosen) >= 4
    assert chosen[-1].start_s - chosen[0].start_s > 1800


@pytest.mark.parametrize("stop", ["?", "."])
def test_guesses_are_passed_over_even_if_their_question_marks_were_not_heard(stop):
    rows = f"I came to meet somebody.\nSomebody rich{stop}\nAn old flame{stop}\nMy father."
    assert paid(read(rows).lines)["I came to meet somebody."] == "My father."


@pytest.mark.parametrize(
    "rows",
    [
        "Where is the van?\nWho wants to know?\nFrank.",
        "I saw someone.\nThe landlord?\nYes.",
        "I found something.\n@30\nThe train leaves at six.",
    ],
)
def test_the_answer_to_something_else_is_no_payoff(rows):
    assert rows.splitlines()[0] not in paid(read(rows).lines)


def test_a_line_whose_payoff_cannot_be_used_is_not_chosen():
    script = read("I have a plan.\nWe rob the same bank again.\nNobody can open that vault.").lines
    assert choose_lines(script, 3, 30, usable=[script[0], script[2]]) == [script[2]]


def test_the_leads_own_line_wins_a_tie():
    script = read("The harbour froze in the night.\n@30\nThe ferry sank before the winter.").lines
    assert choose_lines(script, 1, 30) == script[:1]
    assert choose_lines(script, 1, 30, leads=script[1:]) == script[1:]


def test_a_choice_loses_only_whole_exchanges():
    script = read(f"{PREMISE}\n@30\n{QUESTION}\n{ANSWER}").lines
    premise, question, answer = script
    lines = [question, answer, premise]
    assert grouped(lines) == [(question, answer), (premise,)]
    assert without_weakest(lines) == [question, answer]
    assert without_weakest([question, answer]) == []


@given(
    st.lists(st.tuples(st.floats(0.7, 6), st.booleans()), max_size=15),
    st.integers(0, 9),
    st.floats(0, 40),
)
def test_limits_and_order_hold(shapes, count, budget_s):
    lines = []
    for i, (length_s, asks) in enumerate(shapes):
        text = f"north{i} south{i} east{i} west{i}{'?' if asks else '.'}"
        question_s = lines[-1].start_s if i and shapes[i - 1][1] else None
        lines.append(line(7 * i, text, length_s, question_s=question_s))
    chosen = choose_lines(lines, count, budget_s)
    assert len(chosen) <= count
    assert sum(one.length_s for one in chosen) <= budget_s + 1e-9
    assert all(first.end_s <= second.start_s for first, second in pairwise(chosen))
    answers = [one for one in chosen if one.text.endswith(".")]
    assert {one.question_s for one in answers} <= {None, *(one.start_s for one in chosen)}
