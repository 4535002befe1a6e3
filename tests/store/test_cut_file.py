import json

import pytest
from support.cuts import CLIPS

from beat_trailer.errors import InputError
from beat_trailer.messages.base import Rate
from beat_trailer.messages.cut import Card, Cut, Line
from beat_trailer.messages.music import MusicPart
from beat_trailer.store.cut_file import MAX_BYTES, read_cut, write_cut


@pytest.fixture
def cut(tmp_path):
    return Cut(
        film=str(tmp_path / "film.mov"),
        music=str(tmp_path / "music.wav"),
        rate=Rate(num=24000, den=1001),
        frames=120,
        clips=CLIPS,
        cards=[Card(at_frame=90, frames=30, text='千尋\n"two"', role="title")],
        music_parts=[MusicPart(at_sample=0, source_sample=5, samples=240_240, rings_out=False)],
        lines=[Line(at_sample=n * 48_000, source_sample=0, samples=40_000) for n in (1, 2)],
    )


@pytest.fixture
def path(cut, tmp_path):
    write_cut(cut, tmp_path / "cut.json")
    return tmp_path / "cut.json"


def test_a_cut_comes_back_the_same_and_has_one_clip_a_line(cut, path):
    assert read_cut(path) == cut
    rows = [row for row in path.read_text("utf-8").splitlines() if "source_frame" in row]
    assert [json.loads(row.rstrip(","))["at_frame"] for row in rows] == [0, 20, 41, 42, 54, 70]


def test_a_file_saved_by_notepad_is_read(cut, path):
    path.write_text(path.read_text("utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_cut(path) == cut


def test_relative_paths_start_at_the_files_folder(cut, path, tmp_path):
    card = cut.cards[0].model_copy(update={"image": "art/title.png"})
    write_cut(cut.model_copy(update={"film": "film.mov", "logo": "l.png", "cards": [card]}), path)
    found = read_cut(path)
    assert (found.film, found.logo) == (cut.film, str(tmp_path / "l.png"))
    assert found.cards[0].image == str(tmp_path / "art" / "title.png")
    assert found.font is None


@pytest.mark.parametrize(
    ("where", "change", "message"),
    [
        (None, {"version": 3, "new": 1}, "version 3 cut file; upgrade"),
        (None, {"frames": 80}, "clip 6 ends at frame 90, past the end"),
        (None, {"frames": 10**9}, "longer than the 30 minutes"),
        (None, {"music_parts": []}, "no music part"),
        (None, {"picture": {"left": 0.5}}, "outside the frame"),
        (None, {"acts": [{"name": "title", "at_frame": 999}]}, "act 1 starts past the end"),
        (("clips", 2), {"frames": 2}, "clip 4 starts at frame 42, before clip 3 ends at frame 43"),
        (("clips", 2), {"frames": 0}, "clip 3, frames: input should be greater than 0"),
        (("clips", 2), {"frmes": 2}, "clip 3, frmes: there is no such field"),
        (("clips", 2), {"opens_with": "flash"}, "clip 3 opens with a flash but has no transition"),
        (("clips", 3), {"fade_out_frames": 13}, "transitions of clip 4 take 13 frames"),
        (("clips", 0), {"transition_frames": 18}, "transitions of clip 1 take 21 frames"),
        (("clips", 1), {"source_frame": 2}, "dissolve into clip 2 needs frames from before"),
        (("clips", 5), {"opens_with": "dissolve"}, "clip 6 dissolves from black"),
        (("cards", 0), {"frames": 31}, "card 1 ends at frame 121"),
        (("lines", 0), {"samples": 50_000}, "line 2 starts at sample 96000, before line 1 ends"),
        (("music_parts", 0), {"samples": "long"}, "music part 1, samples"),
    ],
)
def test_a_bad_edit_is_named(path, where, change, message):
    fields = json.loads(path.read_bytes())
    (fields[where[0]][where[1]] if where else fields).update(change)
    path.write_text(json.dumps(fields))
    with pytest.raises(InputError, match=message) as caught:
        read_cut(path)
    assert str(path) in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"frames": 1,,\n}', "not valid JSON.*line 2"),
        (b"\x80\x81\x82\x83", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "not a cut file"),
        (b" " * (MAX_BYTES + 1), "too large"),
        (None, "no cut file"),
    ],
    ids=["comma", "binary", "deep", "list", "large", "missing"],
)
def test_another_kind_of_file_is_refused(tmp_path, content, message):
    if content:
        (tmp_path / "cut.json").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_cut(tmp_path / "cut.json")
