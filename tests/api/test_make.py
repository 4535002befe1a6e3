import shutil

import av
import pytest
from PIL import Image
from support.films import convert
from support.trailers import clips, sources

from beat_trailer import api
from beat_trailer.errors import InputError
from beat_trailer.messages.base import Span
from beat_trailer.settings import load_settings


def test_a_trailer_is_exact_and_keeps_every_rule(make):
    result = make()
    with av.open(str(result.video)) as container:
        assert sum(1 for _ in container.decode(video=0)) == 20 * 24
    critique = result.version.best.critique
    assert [rule for rule in critique.measurements if not rule.holds] == []
    assert [card.text for card in result.version.best.cut.cards] == ["First Light"]
    assert result.version.scorer == "the training-free scorer"
    assert result.timeline.exists()
    assert max(span.end_s for span in sources(result)) <= 0.75 * 102.5


def test_the_same_inputs_give_the_same_cut_from_an_empty_cache(make, tmp_path):
    first = make("first.mp4")
    second = make("second.mp4", settings=load_settings(home=tmp_path / "other home"))
    assert first.cut_file.read_text() == second.cut_file.read_text()


def test_the_cut_file_renders_to_the_same_trailer(make, tmp_path):
    result = make()
    settings = load_settings(home=tmp_path / "other home")
    again = api.render(result.cut_file, tmp_path / "again.mp4", settings=settings)
    assert again.read_bytes() == result.video.read_bytes()


def test_a_render_and_an_export_keep_the_cuts_loudness(make, tmp_path):
    result = make(loudness="ebu")
    for video in (
        api.render(result.cut_file, tmp_path / "again.mp4"),
        *api.export(["mp4"], result.run, tmp_path / "out.mp4"),
    ):
        assert video.read_bytes() == result.video.read_bytes()
    with pytest.raises(InputError, match="no format aaf"):
        api.export(["aaf"], result.run)


def test_no_file_of_the_users_is_written_over(make, tmp_path):
    own = {suffix: f"My own {suffix}" for suffix in ("mp4", "otio", "edl", "music.wav")}
    for suffix, text in own.items():
        (tmp_path / f"trailer.{suffix}").write_text(text)
    for _ in range(2):
        api.export(["edl", "stems"], make().run)
    assert sorted(path.read_text() for path in tmp_path.glob("*.edited-*")) == sorted(own.values())


def test_odd_file_names_get_a_sentence(sample_track):
    with pytest.raises(InputError, match=r"no file at .*~final\.mov"):
        api.make("~final.mov", sample_track)
    with pytest.raises(InputError, match="not UTF-8"):
        api.make("caf\udce9.mp4", sample_track)


def test_every_public_name_can_be_had():
    assert all(callable(getattr(api, name)) for name in api.__all__)


def test_an_export_loses_no_edit_and_no_subtitles(make, tmp_path):
    result, own = make(), "1\n00:00:01,000 --> 00:00:02,000\nThe film's own.\n"
    (tmp_path / "trailer.srt").write_text(own)
    for _ in range(2):
        api.export(["srt"], result.run)
    assert [path.read_text() for path in tmp_path.glob("*.edited-*")] == [own]
    result.cut_file.write_text(result.cut_file.read_text().replace("First Light", "By hand"))
    with pytest.raises(InputError, match="has been edited"):
        api.export(["mp4"], result.run)


def test_pins_bans_and_exclusions_are_obeyed(make):
    banned = next(span for span in sources(make()) if span.end_s < 15 or span.start_s > 22)
    result = make(pin=[17.0], ban=[banned.start_s + 0.1], exclude=[(40, 55)])
    shown = sources(result)
    assert any(span.start_s <= 17 < span.end_s for span in shown)
    assert not any(span.overlaps(banned) for span in shown)
    assert not any(span.overlaps(Span(start_s=40, end_s=55)) for span in shown)


def test_variants_share_few_shots(sample_film, sample_track, tmp_path):
    one, two = api.make_variants(
        sample_film, sample_track, tmp_path / "t.mp4", count=2, length_s=12
    )
    assert (one.video.name, two.video.name) == ("t-1.mp4", "t-2.mp4")
    shared = [span for span in sources(two) if any(span.overlaps(each) for each in sources(one))]
    assert len(shared) <= len(clips(two)) / 4


def test_with_no_title_the_last_shot_rides_the_decay(make):
    cut = make(title="").version.best.cut
    assert (cut.cards, cut.clips[-1].end_frame) == ([], cut.frames)


def test_the_users_own_cards_are_shown_in_order(make):
    cut = make(taglines=["One small step", "No way back"], slate="In cinemas").version.best.cut
    assert [card.text for card in cut.cards] == [
        "One small step",
        "No way back",
        "First Light",
        "In cinemas",
    ]


def test_a_title_and_a_length_are_chosen_when_none_is_given(make):
    result = make(title=None, length_s=None, taglines=[])
    assert result.cut.title.text == "First Light"
    assert 25 <= result.cut.length_s <= 40
    assert any("from the file's name" in note for note in result.version.notes)


def test_a_shortage_is_refused_and_never_filled_from_excluded_shots(make, tmp_path):
    earlier = make().video.read_bytes()
    with pytest.raises(InputError, match="too little for a 20 s trailer"):
        make(exclude=[(8, 100)])
    assert (tmp_path / "trailer.mp4").read_bytes() == earlier


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length_s": 5}, "from 10 to 180 s"),
        ({"length_s": 60}, "too little for a trailer of 60 s"),
        ({"instruction": "make it 100 seconds"}, "outside the spoiler zone"),
        ({"length_s": float("nan")}, "length_s cannot be used"),
        ({"subtitles": "nowhere.srt"}, "no file at .*nowhere.srt"),
        ({"card_style": "baroque"}, "no card style"),
        ({"exclude": [(9, 3)]}, "must end after it begins"),
        ({"name": "trailer.avi"}, "must end in .mp4"),
        ({"name": "missing/trailer.mp4"}, "no folder"),
    ],
)
def test_bad_input_is_refused_before_the_film_is_analysed(make, tmp_path, options, message):
    home = tmp_path / "home"
    with pytest.raises(InputError, match=message):
        make(**options, settings=load_settings(home=home))
    assert not (home / "runs").exists()


def test_an_input_is_never_overwritten(sample_film, sample_track, tmp_path):
    film = shutil.copy(sample_film, tmp_path / "film.mp4")
    (tmp_path / "link.mp4").symlink_to(film)
    with pytest.raises(InputError, match="is an input"):
        api.make(film, sample_track, tmp_path / "link.mp4")
    assert film.read_bytes() == sample_film.read_bytes()


def test_a_moved_film_can_be_named_again_and_a_changed_one_is_refused(
    sample_film, sample_track, tmp_path
):
    (tmp_path / "old").mkdir()
    film = shutil.copy(sample_film, tmp_path / "old/film.mp4")
    Image.new("RGB", (40, 40), "red").save(logo := tmp_path / "old/logo.png")
    first = api.make(film, sample_track, tmp_path / "t.mp4", length_s=20, title="T", logo=logo)
    moved = film.parent.rename(tmp_path / "new") / "film.mp4"
    with pytest.raises(InputError, match="no longer at"):
        api.revise("faster", first.run)
    assert clips(api.revise(run=first.run, film=moved)) == clips(first)
    assert api.undo(first.run).version.best.cut.film == str(moved)
    convert("-i", sample_film, "-t", 90, "-c", "copy", moved)
    with pytest.raises(InputError, match="has changed since"):
        api.revise("faster", first.run)


def test_subtitles_that_go_unused_are_reported(make, tmp_path):
    subtitles = tmp_path / "film.srt"
    subtitles.write_text("1\n00:00:05,000 --> 00:00:07,000\nWho goes there?\n")
    result = make(subtitles=subtitles, instruction="no dialogue")
    assert any("subtitles are not used" in note for note in result.version.notes)
