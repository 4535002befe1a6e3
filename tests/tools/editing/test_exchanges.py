from itertools import pairwise

import pytest
from support.screenplays import read, screenplay
from support.synthetic import first_cut, synthetic_material

from beat_trailer.messages.brief import Brief
from beat_trailer.messages.cut import Line, Placed
from beat_trailer.tools.analysis.dialogue.choose import choose_lines
from beat_trailer.tools.analysis.dialogue.payoffs import grouped
from beat_trailer.tools.editing.checks.payoffs import check_payoffs
from beat_trailer.tools.editing.exchanges import best_first, exchanges, key_line, shortened
from beat_trailer.tools.editing.first_cut import blank_cut
from beat_trailer.tools.editing.items import with_rules, without
from beat_trailer.tools.editing.planning.placing import place_words
from beat_trailer.tools.editing.voice_over import voices_over

TALK = """
    The ferry sank before the winter.
    @40
    Why did you come back here?
    I have a secret.
    A fortune?
    A daughter.
    @90
    Who told you that?
    The priest did.
"""


def blank(cache, length_s, track="steady"):
    material = synthetic_material(cache, track=track)
    brief = Brief(film=material.facts.film.path, music=material.facts.music.path)
    return blank_cut(material, brief, length_s, "Ember", [])


def speaking(cut, lines):
    heard = [
        Line(
            at_sample=cut.rate.sample(slot.at_frame),
            samples=round(48_000 * line.length_s),
            source_sample=round(48_000 * line.start_s),
            text=line.text,
        )
        for line, slot in place_words(cut, lines, [])
    ]
    return cut.model_copy(update={"lines": heard})


def test_the_key_line_is_the_payoff_of_the_exchange_that_a_cut_down_keeps(cache):
    cut = blank(cache, 60)
    assert key_line(cut) is None
    cut = speaking(cut, [line for line in read(TALK).lines if line.text != "A fortune?"])
    assert [len(exchange) for exchange in exchanges(cut)] == [1, 3, 2]
    assert key_line(cut).text == "A daughter."
    kept = shortened(best_first(exchanges(cut))[0], 1)
    assert [line.text for line in kept] == ["I have a secret.", "A daughter."]


@pytest.mark.parametrize("track", ["steady", "drifting"])
@pytest.mark.parametrize("length_s", [15, 30, 60, 90])
def test_an_exchange_stays_close_and_leaves_the_first_image_and_the_climax(cache, track, length_s):
    cut, script = blank(cache, length_s, track), screenplay("heist").lines
    lines = choose_lines(script, round(length_s / 15), length_s / 4, by_exchange=True)
    slots = dict(place_words(cut, lines, [], {line: line.start_s / 520 for line in lines}))
    for last, line in (pair for exchange in grouped(lines) for pair in pairwise(exchange)):
        assert 0 <= (slots[line].at_frame - slots[last].at_frame) / 24 - last.length_s < 1.7
    assert slots[lines[0]].at_frame >= 24 * min(2.5, length_s / 12)
    climax = next(act.at_frame for act in cut.acts if act.name == "climax")
    assert slots[lines[-1]].end_frame - 24 <= max(climax, 0.76 * cut.hit_frame)


def test_words_lie_where_their_scenes_fall_in_the_story(cache):
    cut, (line,) = blank(cache, 60), read("The ferry sank before the winter.").lines
    early, late = (
        dict(place_words(cut, [line], ["Out at sea"], {line: share, "Out at sea": 0.5}))
        for share in (0.1, 0.9)
    )
    assert early[line].end_frame + 36 <= early["Out at sea"].at_frame
    assert late["Out at sea"].end_frame + 36 <= late[line].at_frame


def test_the_critic_finds_a_question_that_lost_its_answer_unless_the_user_took_it_out(cache):
    material = synthetic_material(cache)
    cut = first_cut(material)
    question, answer = next(x for x in pairwise(cut.lines) if x[0].text.endswith("?"))

    def faulted(cut):
        return any(f'"{question.text}" is' in x.text for x in check_payoffs(material, cut).faults)

    assert not faulted(cut)
    assert faulted(without(cut, answer))
    assert not faulted(with_rules(without(cut, answer), banned_lines=[answer.source]))


def test_a_line_far_from_its_scenes_place_or_with_no_face_is_a_voice_over(cache):
    material, cut = synthetic_material(cache), blank(cache, 60)
    blade, _, question, answer = material.services.lines[:4]
    faceless = blade.model_copy(update={"start_s": 0.5, "end_s": 2.5})

    def unseen(other, at_frame):
        starts = {question: 20, answer: 100, other: at_frame}
        placed = [(line, Placed(at_frame=at, frames=72)) for line, at in starts.items()]
        return voices_over(material, cut, placed, dict.fromkeys(starts, 0.1))

    assert unseen(blade, 200) == set()
    assert unseen(blade, 700) == {blade}
    assert unseen(faceless, 200) == {faceless}
