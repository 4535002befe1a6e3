"""A campaign from one approved cut."""

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from beat_trailer import api
from beat_trailer.cli import application
from beat_trailer.errors import InputError
from beat_trailer.store.cut_file import read_cut, write_cut
from beat_trailer.tools.media.probe import probe_film


def test_cut_downs_crops_and_thumbnails_leave_the_approved_version_as_it_is(make, tmp_path):
    approved = make()
    before = [path.read_bytes() for path in (approved.video, approved.cut_file)]

    asked = ["export", approved.run, "--length", "15,0:10", "--draft"]
    assert CliRunner().invoke(application(), asked, catch_exceptions=False).exit_code == 0
    for seconds in (15, 10):
        cut = read_cut(tmp_path / f"trailer-{seconds}s.json")
        video = probe_film(tmp_path / f"trailer-{seconds}s.draft.mp4")
        assert cut.length_s == seconds == pytest.approx(video.duration_s, abs=0.05)
        assert cut.title.text == "First Light" and cut.clips[0].id == approved.cut.clips[0].id
    assert len(api.versions(approved.run)) == 1
    assert api.present(approved.run).cut == approved.cut
    assert [path.read_bytes() for path in (approved.video, approved.cut_file)] == before
    *_, from_file = api.export(["srt"], approved.cut_file, tmp_path / "own", lengths_s=[10])
    assert read_cut(from_file).clips == cut.clips

    first, second = cut.clips[:2]
    clips = [first.model_copy(update={"focus": 1.0}), second]
    write_cut(cut.model_copy(update={"clips": clips}), two := tmp_path / "two.json")
    own, found = api.crops(two, "square")
    assert (own.own, found.own, found.clip) == (True, False, second.id)
    assert own.at(0.3).left + own.start.width == pytest.approx(1)
    assert api.crops(two, "square", clips=[second.id]) == [found]

    files = api.export(["thumbnail"], two)
    names = ["thumbnail", "thumbnail.titled", "thumbnail-2", "thumbnail-2.titled"]
    assert [file.name for file in files] == [f"two.{name}.jpg" for name in names]
    best, titled, other, _ = (np.asarray(Image.open(file), float) for file in files)
    assert best.shape == (720, 1280, 3) and np.abs(best - other).mean() > 10
    assert 0.002 < (titled - best > 60).any(axis=2).mean() < 0.1

    for kinds, options, message in [
        (["mp4"], {"lengths_s": [30]}, "since the cut lasts 20 s"),
        (["mp4"], {"lengths_s": [2]}, "lasts from 10"),
        (["mp4"], {"lengths_s": [10, 15], "output": tmp_path / "a.mp4"}, "Several lengths"),
        (["edl"], {"captions": True}, "Only a video"),
        (["mp4"], {"start_timecode": "01:00:00:00"}, "Only a timeline"),
        (["mp4", "edl"], {"start_timecode": "01:00:00:24"}, "no timecode 01:00:00:24"),
        (["package"], {"handles_s": float("nan")}, "Handles last"),
    ]:
        with pytest.raises(InputError, match=message):
            api.export(kinds, approved.run, **options)
