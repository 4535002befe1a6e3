import pytest

from beat_trailer.errors import InputError
from beat_trailer.messages import operations as ops
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.operations.apply import apply


def test_a_crop_is_fixed_and_freed_and_the_answer_says_so(material, cut):
    clip = cut.clips[2]
    fixed = apply(cut, [ops.SetCrop(id=clip.id, centre=0.3)], material)
    assert [each.focus for each in fixed.clips if each.focus] == [fixed.clips[2].focus] == [0.3]
    assert describe_changes(cut, fixed)[0] == (
        "Clip 3 has its vertical and square crop fixed at 30% of the way across."
    )
    freed = apply(fixed, [ops.SetCrop(id=clip.id, centre=None)], material)
    assert freed.clips == cut.clips
    assert "follows its subject again" in describe_changes(fixed, freed)[0]
    with pytest.raises(InputError, match="can be done to a clip"):
        apply(cut, [ops.SetCrop(id=cut.title.id, centre=0.5)], material)
